#include "formats/exr_reader.h"

#include "formats/exr_stream.hpp"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <openexr.h>

#include <memory>
#include <vector>

struct HwExrReader {
    explicit HwExrReader(const HwImageFile *image) : image(image), stream(image->file) {}
    ~HwExrReader() {
        exr_finish(&core_context);
    }

    const HwImageFile *image;
    HwExrStream stream;
    std::unique_ptr<Imf::MultiPartInputFile> file;

    /* The C++ library returns compressed tiles only in file order, so they are read with OpenEXRCore. */
    exr_context_t core_context = nullptr;
    std::vector<uint8_t> tile_bytes;
};

namespace {

void check_core_result(exr_result_t result) {
    if (result == EXR_ERR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (result != EXR_ERR_SUCCESS)
        throw Iex::InputExc("A tile is missing or truncated.");
}

void open_core_context(HwExrReader *reader) {
    exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
    initializer.error_handler_fn = [](exr_const_context_t, exr_result_t, const char *) {};
    initializer.user_data = reader->image->file;
    initializer.read_fn = [](exr_const_context_t, void *file, void *bytes, uint64_t size, uint64_t offset,
                             exr_stream_error_func_ptr_t) {
        return hw_read_input_file(static_cast<HwInputFile *>(file), bytes, size, static_cast<int64_t>(offset));
    };
    check_core_result(exr_start_read(&reader->core_context, reader->image->path, &initializer));
}

/* A truncated file is an incomplete render, even if the parts that the caller needs are intact. */
void check_last_chunk(HwExrReader *reader) {
    int last_part = reader->file->parts() - 1, size = 0;
    const Imf::Header &header = reader->file->header(last_part);
    const char *bytes = nullptr;
    if (hw_get_part(reader->image, last_part)->tile_width == 0 && !(header.hasType() && Imf::isDeepData(header.type())))
        Imf::InputPart(*reader->file, last_part).rawPixelData(header.dataWindow().max.y, bytes, size);
}

/* The callers' buffers were sized from the first reading of the headers, and an overwrite can preserve the mtime. */
void check_headers_unchanged(const HwExrReader *reader) {
    bool is_unchanged = reader->file->parts() == static_cast<int>(reader->image->parts->len);
    for (int i = 0; is_unchanged && i < reader->file->parts(); i++)
        is_unchanged = reader->file->header(i).dataWindow().size().x + 1 == hw_get_part(reader->image, i)->width;
    if (!is_unchanged)
        throw Iex::InputExc("It was modified while it was read.");
}

Imf::PixelType convert_sample_type(HwSampleType type) {
    return type == HW_SAMPLE_HALF ? Imf::HALF : type == HW_SAMPLE_FLOAT ? Imf::FLOAT : Imf::UINT;
}

} // namespace

HwExrReader *hw_create_exr_reader(const HwImageFile *image, GError **error) {
    try {
        auto reader = std::make_unique<HwExrReader>(image);
        bool is_open = reader->stream.catch_exceptions(error, [&] {
            reader->file = std::make_unique<Imf::MultiPartInputFile>(reader->stream, /*numThreads=*/0);
            check_headers_unchanged(reader.get());
            check_last_chunk(reader.get());
            return true;
        });
        return is_open ? reader.release() : nullptr;
    } catch (const std::bad_alloc &) {
        hw_fail_out_of_memory(error, "decoding the EXR file");
        return nullptr;
    }
}

bool hw_read_exr_chunk(HwExrReader *reader, int part, int row, const uint8_t **bytes, size_t *size, GError **error) {
    return reader->stream.catch_exceptions(error, [&] {
        const char *data = nullptr;
        int data_size = 0, y = reader->file->header(part).dataWindow().min.y + row;
        Imf::InputPart(*reader->file, part).rawPixelData(y, data, data_size);
        *bytes = reinterpret_cast<const uint8_t *>(data);
        *size = data_size;
        return true;
    });
}

bool hw_read_exr_tile(HwExrReader *reader, int part, int tile_x, int tile_y, size_t max_size, const uint8_t **bytes,
                      size_t *size, GError **error) {
    return reader->stream.catch_exceptions(error, [&] {
        if (!reader->core_context)
            open_core_context(reader);
        exr_chunk_info_t chunk;
        check_core_result(exr_read_tile_chunk_info(reader->core_context, part, tile_x, tile_y, 0, 0, &chunk));
        if (chunk.packed_size > max_size)
            throw Iex::InputExc("A tile has an invalid size.");
        reader->tile_bytes.resize(chunk.packed_size);
        check_core_result(exr_read_chunk(reader->core_context, part, &chunk, reader->tile_bytes.data()));
        *bytes = reader->tile_bytes.data();
        *size = reader->tile_bytes.size();
        return true;
    });
}

bool hw_read_exr_band(HwExrReader *reader, const HwExrBand *band, GError **error) {
    return reader->stream.catch_exceptions(error, [&] {
        const Imath::Box2i &window = reader->file->header(band->part).dataWindow();
        Imath::V2i origin(window.min.x, window.min.y + band->first_row);
        Imf::FrameBuffer frame_buffer;
        for (int i = 0; i < band->channel_count; i++) {
            const HwChannel *channel = hw_get_channel(reader->image, band->channels[i]);
            frame_buffer.insert(channel->stored_name,
                                Imf::Slice::Make(convert_sample_type(channel->type), band->pixels + band->offsets[i],
                                                 origin, int64_t{window.size().x} + 1, int64_t{band->row_count},
                                                 hw_get_sample_size(channel->type), band->stride));
        }
        Imf::InputPart part(*reader->file, band->part);
        part.setFrameBuffer(frame_buffer);
        part.readPixels(origin.y, origin.y + band->row_count - 1);
        return true;
    });
}

void hw_free_exr_reader(HwExrReader *reader) {
    delete reader;
}
