/* Connects OpenEXR's C++ library to HwInputFile and GError. */
#pragma once

#include "formats/input_file.h"

#include <IexBaseExc.h>
#include <ImfIO.h>

#include <algorithm>
#include <array>
#include <cerrno>

/* One thread's read position in a shared file. */
class HwExrStream : public Imf::IStream {
  public:
    explicit HwExrStream(HwInputFile *file) : Imf::IStream(hw_get_input_file_path(file)), file(file) {}

    bool read(char *bytes, int count) override {
        if (count < 0)
            throw Iex::InputExc("A size is negative.");
        size_t size = count;
        if (size > buffer.size()) {
            check_not_truncated(read_at_position(bytes, size) == size);
        } else {
            if (position < buffer_start || position + size > buffer_end) {
                buffer_start = position;
                buffer_end = position + read_at_position(buffer.data(), buffer.size());
                check_not_truncated(size <= buffer_end - buffer_start);
            }
            std::copy_n(buffer.data() + (position - buffer_start), size, bytes);
        }
        position += size;
        return true;
    }
    uint64_t tellg() override {
        return position;
    }
    void seekg(uint64_t new_position) override {
        position = new_position;
    }

    /* Returns the result of `function`, which reads from this stream, or converts its exception to `error`. */
    template <typename Function> bool catch_exceptions(GError **error, Function function) const {
        errno = 0;
        try {
            return function();
        } catch (const std::exception &exception) {
            /* The library rethrows std::bad_alloc and zlib's Z_MEM_ERROR as I/O errors, but malloc has set errno. */
            if (errno == ENOMEM || dynamic_cast<const std::bad_alloc *>(&exception))
                return hw_fail_out_of_memory(error, "decoding the EXR file");
            if (!hw_check_input_file(file, error))
                return false;
            if (is_truncated)
                return hw_fail(error, HW_ERROR_INPUT, "the file is truncated; copy or render it again");
            return hw_fail(error, HW_ERROR_INPUT, "the file is damaged or incomplete (%s); copy or render it again",
                           exception.what());
        }
    }

  private:
    size_t read_at_position(char *bytes, size_t size) {
        return std::max<int64_t>(hw_read_input_file(file, bytes, size, static_cast<int64_t>(position)), 0);
    }

    void check_not_truncated(bool is_complete) {
        is_truncated |= !is_complete;
        if (!is_complete)
            throw Iex::InputExc("Unexpected end of file.");
    }

    HwInputFile *file;
    bool is_truncated = false;
    uint64_t position = 0, buffer_start = 0, buffer_end = 0;
    std::array<char, 4096> buffer{}; /* the library reads headers a few bytes at a time */
};
