#include "formats/exr_writer.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr int ZIP_COMPRESSION_LEVEL = 1;

/* Unlike Imf::StdOSStream, it propagates std::bad_alloc and hands over its buffer without a copy. */
class MemoryStream : public Imf::OStream {
  public:
    explicit MemoryStream(std::string &bytes) : Imf::OStream("memory"), bytes(bytes) {}

    void write(const char *data, int size) override {
        bytes.replace(position, size, data, size);
        position += size;
    }
    uint64_t tellp() override {
        return position;
    }
    void seekp(uint64_t new_position) override {
        position = new_position;
    }

  private:
    std::string &bytes;
    uint64_t position = 0;
};

Imf::Header create_header(int width, int height, const char *comment, const char *const *attributes) {
    Imf::Header header(width, height);
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = ZIP_COMPRESSION_LEVEL;
    if (comment)
        Imf::addComments(header, comment);
    for (; *attributes; attributes += 2)
        header.insert(attributes[0], Imf::StringAttribute(attributes[1]));
    return header;
}

void write_file(std::string &bytes, const float *rgba, int width, int height, bool alpha, const char *comment,
                const char *const *attributes) {
    MemoryStream stream(bytes);
    Imf::RgbaOutputFile file(stream, create_header(width, height, comment, attributes),
                             alpha ? Imf::WRITE_RGBA : Imf::WRITE_RGB,
                             /*numThreads=*/0);
    std::vector<Imf::Rgba> row(width);
    file.setFrameBuffer(row.data(), /*xStride=*/1, /*yStride=*/0);
    for (int y = 0; y < height; y++) {
        for (Imf::Rgba &pixel : row) {
            pixel = Imf::Rgba(rgba[0], rgba[1], rgba[2], rgba[3]);
            rgba += 4;
        }
        file.writePixels(1);
    }
}

void write_multilayer_file(std::string &bytes, const HwMultilayerExrSpec &spec) {
    Imf::Header header = create_header(spec.width, spec.height, spec.comment, spec.attributes);
    size_t width = spec.width, channel_count = g_strv_length(const_cast<char **>(spec.channel_names));
    std::vector<float> samples(width * channel_count);
    std::vector<half> row(samples.size());
    Imf::FrameBuffer buffer;
    for (size_t i = 0; i < channel_count; i++) {
        size_t stride = i / 4 < static_cast<size_t>(spec.rgba_layer_count) ? 4 : 1, component = i % stride;
        header.channels().insert(spec.channel_names[i], Imf::Channel(Imf::HALF));
        char *base = reinterpret_cast<char *>(&row[(i - component) * width + component]);
        buffer.insert(spec.channel_names[i], Imf::Slice(Imf::HALF, base, stride * sizeof(half), /*yStride=*/0));
    }
    MemoryStream stream(bytes);
    Imf::OutputFile file(stream, header, /*numThreads=*/0);
    file.setFrameBuffer(buffer);
    for (int y = 0; y < spec.height; y++) {
        spec.fill_row(y, samples.data(), spec.data);
        std::ranges::copy(samples, row.begin());
        file.writePixels(1);
    }
}

void delete_string(void *string) {
    delete static_cast<std::string *>(string);
}

GBytes *encode_file(const auto &write, GError **error) {
    errno = 0;
    try {
        auto bytes = std::make_unique<std::string>();
        write(*bytes);
        std::string *owned_bytes = bytes.release();
        return g_bytes_new_with_free_func(owned_bytes->data(), owned_bytes->size(), delete_string, owned_bytes);
    } catch (const std::exception &exception) {
        /* The library rethrows a compressor's std::bad_alloc as an I/O error, but malloc has set errno. */
        if (errno == ENOMEM || dynamic_cast<const std::bad_alloc *>(&exception))
            hw_fail_out_of_memory(error, "encoding the EXR file");
        else
            hw_fail(error, HW_ERROR_OUTPUT, "OpenEXR cannot encode the image: %s", exception.what());
        return nullptr;
    }
}

} // namespace

GBytes *hw_encode_exr(const float *rgba, int width, int height, bool alpha, const char *comment,
                      const char *const *attributes, GError **error) {
    return encode_file([&](std::string &bytes) { write_file(bytes, rgba, width, height, alpha, comment, attributes); },
                       error);
}

GBytes *hw_encode_multilayer_exr(const HwMultilayerExrSpec *spec, GError **error) {
    return encode_file([&](std::string &bytes) { write_multilayer_file(bytes, *spec); }, error);
}
