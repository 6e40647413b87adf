#include "formats/exr_header.h"

#include "core/limits.h"
#include "formats/exr_stream.hpp"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatVectorAttribute.h>
#include <ImfHeader.h>
#include <ImfIntAttribute.h>
#include <ImfMultiView.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace {

/* Each call into the library has a fixed cost, so short tiles are decoded several tile rows at a time. */
constexpr int MIN_BAND_ROWS = 16;
constexpr int HTJ2K256_COMPRESSION = 10, HTJ2K32_COMPRESSION = 11;

template <typename Value> const Value *get_value_if(const Imf::Attribute &attribute) {
    const auto *typed = dynamic_cast<const Imf::TypedAttribute<Value> *>(&attribute);
    return typed ? &typed->value() : nullptr;
}

/* Skips NaN and infinity, which JSON lacks, so a caller that checks the length rejects such an array. */
template <typename Number> json_t *create_number_array(const Number *numbers, size_t count) {
    json_t *array = json_array();
    for (Number number : std::span(numbers, count))
        json_array_append_new(array, json_real(number));
    return array;
}

/* Returns null unless `attribute` has one of the Imath types `Aggregates`, which are plain arrays of `Number`. */
template <typename Number, typename... Aggregates> json_t *convert_aggregate_to_json(const Imf::Attribute &attribute) {
    json_t *array = nullptr;
    auto convert = [&](const auto *value) {
        if (value)
            array = create_number_array(reinterpret_cast<const Number *>(value), sizeof *value / sizeof(Number));
    };
    (convert(get_value_if<Aggregates>(attribute)), ...);
    return array;
}

/* Returns null for the attributes that describe the storage, such as the channel list. */
json_t *convert_attribute_to_json(const Imf::Attribute &attribute) {
    using namespace Imath;
    if (const auto *text = get_value_if<std::string>(attribute))
        return json_string_nocheck(text->c_str());
    if (const auto *number = get_value_if<int>(attribute))
        return json_integer(*number);
    if (const auto *number = get_value_if<float>(attribute))
        return json_real(*number);
    if (const auto *number = get_value_if<double>(attribute))
        return json_real(*number);
    if (const auto *number = get_value_if<Imf::Rational>(attribute))
        return json_real(*number);
    if (const auto *numbers = get_value_if<Imf::FloatVector>(attribute))
        return create_number_array(numbers->data(), numbers->size());
    if (const auto *time = get_value_if<Imf::TimeCode>(attribute))
        return json_sprintf("%02d:%02d:%02d:%02d", time->hours(), time->minutes(), time->seconds(), time->frame());
    if (const auto *texts = get_value_if<Imf::StringVector>(attribute)) {
        json_t *array = json_array();
        for (const std::string &text : *texts)
            json_array_append_new(array, json_string_nocheck(text.c_str()));
        return array;
    }
    if (json_t *array = convert_aggregate_to_json<float, V2f, V3f, Box2f, M33f, M44f>(attribute))
        return array;
    if (json_t *array = convert_aggregate_to_json<double, V2d, V3d, M33d, M44d>(attribute))
        return array;
    return convert_aggregate_to_json<int, V2i, V3i, Box2i>(attribute);
}

/* Keeps the attributes that `image->header` already has. */
void merge_attributes(HwImageFile *image, const Imf::Header &header) {
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute)
        if (!json_object_get(image->header, attribute.name()))
            json_object_set_new_nocheck(image->header, attribute.name(),
                                        convert_attribute_to_json(attribute.attribute()));
}

/* The library discards the value of an unknown compression, so it is read from the file's first bytes. */
bool fail_unknown_compression(const HwImageFile *image, GError **error) {
    static const char attribute_prefix[] = "compression\0compression\0\1\0\0"; /* name, type and 32-bit size */
    std::vector<char> bytes(1 << 16);
    size_t size = std::max<int64_t>(hw_read_input_file(image->file, bytes.data(), bytes.size() - 1, 0), 0);
    const auto *match =
        static_cast<const uint8_t *>(memmem(bytes.data(), size, attribute_prefix, sizeof attribute_prefix));
    int compression = match ? match[sizeof attribute_prefix] : 0;
    bool is_htj2k = compression == HTJ2K256_COMPRESSION || compression == HTJ2K32_COMPRESSION;
    std::string name = is_htj2k ? "HTJ2K" : "number " + std::to_string(compression);
    return hw_fail(error, HW_ERROR_INPUT, "OpenEXR " OPENEXR_VERSION_STRING " cannot read compression %s; save as ZIP",
                   name.c_str());
}

bool check_window_size(const Imath::Box2i &window, GError **error) {
    return hw_check_size(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1,
                         HW_ERROR_INPUT, error);
}

/* Adds the header's channels to `*channel_count`, the total of all parts. A part counts as at least one. */
bool check_header_limits(const HwImageFile *image, const Imf::Header &header, int *channel_count, GError **error) {
    if (header.compression() >= Imf::NUM_COMPRESSION_METHODS)
        return fail_unknown_compression(image, error);
    int part_channel_count = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        part_channel_count++;
    *channel_count += std::max(part_channel_count, 1);
    if (*channel_count > HW_MAX_CHANNELS)
        return hw_fail(error, HW_ERROR_INPUT, "the file exceeds the limit of %d channels; save fewer passes",
                       HW_MAX_CHANNELS);
    if (header.hasTileDescription() &&
        !hw_check_size(header.tileDescription().xSize, header.tileDescription().ySize, HW_ERROR_INPUT, error))
        return false;
    return check_window_size(header.displayWindow(), error) && check_window_size(header.dataWindow(), error);
}

/* Throws if an attribute of the next header extends past the end of the file. The library allocates an attribute's
 * declared size before reading it, so a damaged size could cost gigabytes. */
void check_attribute_sizes(HwExrStream &stream) {
    uint64_t header_start = stream.tellg();
    std::array<char, Imf::Name::SIZE> name{}, type_name{};
    for (;;) {
        Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name.data());
        if (name[0] == '\0')
            break;
        unsigned size = 0;
        Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, type_name.data());
        Imf::Xdr::read<Imf::StreamIO>(stream, size);
        stream.seekg(stream.tellg() + size);
    }
    stream.seekg(header_start);
}

/* In a multi-part file the version field's tile flag is clear, and each part states its own type. */
bool is_tiled(const Imf::Header &header, int version) {
    if (Imf::isMultiPart(version) || Imf::isNonImage(version))
        return header.hasType() && Imf::isTiled(header.type());
    return Imf::isTiled(version);
}

/* Does not use MultiPartInputFile, which allocates the offset tables before the limits could be checked. */
bool read_part_headers(const HwImageFile *image, HwExrStream &stream, int version, std::vector<Imf::Header> &headers,
                       GError **error) {
    int channel_count = 0;
    do {
        check_attribute_sizes(stream);
        Imf::Header header;
        header.readFrom(stream, version);
        if (header.readsNothing())
            break;
        bool tiled = is_tiled(header, version);
        if (!tiled)
            header.erase("tiles");
        if (!check_header_limits(image, header, &channel_count, error))
            return false;
        header.sanityCheck(tiled, Imf::isMultiPart(version));
        headers.push_back(std::move(header));
    } while (Imf::isMultiPart(version));
    return true;
}

bool has_view(const HwImageFile *image, const char *view) {
    return g_ptr_array_find_with_equal_func(image->views, view, g_str_equal, nullptr);
}

Imf::StringVector get_multi_view_names(const Imf::Header &header) {
    return Imf::hasMultiView(header) ? Imf::multiView(header) : Imf::StringVector();
}

/* A single-part file lists its views in `multiView`; in a multi-part file each part has a `view`. */
void collect_views(HwImageFile *image, const std::vector<Imf::Header> &headers) {
    for (const Imf::Header &header : headers)
        for (const std::string &view :
             header.hasView() ? Imf::StringVector{header.view()} : get_multi_view_names(header))
            if (!view.empty() && image->views->len < HW_MAX_CHANNELS && !has_view(image, view.c_str()))
                g_ptr_array_add(image->views, g_strdup(view.c_str()));
}

bool fail_missing_view(const HwImageFile *image, const char *view, GError **error) {
    std::string names;
    for (unsigned i = 0; i < image->views->len; i++)
        names += (i > 0 ? ", " : "") + std::string(static_cast<const char *>(image->views->pdata[i]));
    return hw_fail(error, HW_ERROR_INPUT, "there is no stereo view '%s'; set --stereo-view to one of: %s", view,
                   names.c_str());
}

bool is_part_in_view(const Imf::Header &header, const std::string &view) {
    return !header.hasView() || header.view().empty() || header.view() == view;
}

/* An uncompressed scan line equals a ZIPS chunk that is stored verbatim, and the library would copy it byte by byte. */
bool is_zip_compressed(const Imf::Header &header) {
    return header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::ZIPS_COMPRESSION ||
           (header.compression() == Imf::NO_COMPRESSION && !header.hasTileDescription());
}

/* Returns a multiple of the compression's scan lines per chunk; if is_zip_compressed(), exactly that number. */
int get_chunk_row_count(const Imf::Header &header) {
    if (header.hasTileDescription())
        return std::max(static_cast<int>(header.tileDescription().ySize),
                        is_zip_compressed(header) ? 1 : MIN_BAND_ROWS);
    switch (header.compression()) {
    case Imf::NO_COMPRESSION:
    case Imf::ZIPS_COMPRESSION:
        return 1;
    case Imf::ZIP_COMPRESSION:
    case Imf::PXR24_COMPRESSION:
        return 16;
    case Imf::DWAB_COMPRESSION:
        return 256;
    default:
        return 32;
    }
}

void apply_color_tags(HwColorSpace *space, const Imf::Header &header) {
    if (const auto *id = header.findTypedAttribute<Imf::StringAttribute>("colorInteropID")) {
        hw_apply_color_interop_id(space, id->value().c_str());
    } else {
        for (const char *key : {"arnold/color_space", "oiio:ColorSpace", "unreal/colorSpace/destination"})
            if (const auto *name = header.findTypedAttribute<Imf::StringAttribute>(key)) {
                hw_apply_color_space_name(space, name->value().c_str());
                break;
            }
    }
    if (Imf::hasChromaticities(header) && Imf::chromaticities(header).white.y > 0) {
        space->is_tagged = true;
        const Imf::Chromaticities &xy = Imf::chromaticities(header);
        space->chromaticities = {
            {xy.red.x, xy.red.y}, {xy.green.x, xy.green.y}, {xy.blue.x, xy.blue.y}, {xy.white.x, xy.white.y}};
    }
}

/* Removes a view suffix, as in "depth.left" or "depth_left", so that a pass has the same name in every view. */
char *get_part_name(const Imf::Header &header) {
    std::string name = header.name();
    if (header.hasView() && (name.ends_with("." + header.view()) || name.ends_with("_" + header.view())))
        name.resize(name.size() - header.view().size() - 1);
    return g_strdup(name.c_str());
}

void add_part(HwImageFile *image, const Imf::Header &header, bool is_multi_part) {
    const Imath::Box2i &data_window = header.dataWindow();
    HwPart part = {
        .name = is_multi_part && header.hasName() ? get_part_name(header) : nullptr,
        .x = data_window.min.x - header.displayWindow().min.x,
        .y = data_window.min.y - header.displayWindow().min.y,
        .width = data_window.size().x + 1,
        .height = data_window.size().y + 1,
        .is_premultiplied = true,
        .chunk_rows = get_chunk_row_count(header),
        .tile_width = header.hasTileDescription() ? static_cast<int>(header.tileDescription().xSize) : 0,
        .is_zip = is_zip_compressed(header),
        .is_dwa = header.compression() == Imf::DWAA_COMPRESSION || header.compression() == Imf::DWAB_COMPRESSION,
    };
    apply_color_tags(&part.color_space, header);
    g_array_append_val(image->parts, part);
}

HwSampleType convert_pixel_type(Imf::PixelType type) {
    return type == Imf::HALF ? HW_SAMPLE_HALF : type == Imf::FLOAT ? HW_SAMPLE_FLOAT : HW_SAMPLE_UINT32;
}

/* Adds the flat channels of the last added part that belong to `view` or to no view. */
bool add_channels(HwImageFile *image, const Imf::Header &header, const std::string &view, GError **error) {
    int part_index = static_cast<int>(image->parts->len) - 1;
    HwPart *part = hw_get_part(image, part_index);
    bool is_readable = is_part_in_view(header, view) && !(header.hasType() && Imf::isDeepData(header.type()));
    Imf::StringVector views = header.hasView() ? Imf::StringVector{header.view()} : get_multi_view_names(header);
    bool has_view_in_names = Imf::hasMultiView(header) && !views.empty();
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        if (entry.channel().xSampling != 1 || entry.channel().ySampling != 1)
            return hw_fail(error, HW_ERROR_INPUT, "channel %s is subsampled; save RGB without chroma subsampling",
                           entry.name());
        HwSampleType type = convert_pixel_type(entry.channel().type);
        std::string channel_view = has_view_in_names ? Imf::viewFromChannelName(entry.name(), views) : "";
        if (is_readable && (channel_view.empty() || channel_view == view)) {
            HwChannel channel = {
                .name = g_strdup(channel_view.empty() ? entry.name() : Imf::removeViewName(entry.name(), view).c_str()),
                .part = part_index,
                .type = type,
                .stored_name = g_strdup(entry.name()),
                .row_offset = part->row_size,
            };
            g_array_append_val(image->channels, channel);
        }
        part->row_size += part->width * hw_get_sample_size(type);
    }
    return true;
}

void read_metadata(HwImageFile *image, const std::vector<Imf::Header> &headers, const std::string &view) {
    /* The view's own attributes, such as its camera, take precedence. Blender stores shared ones in the first part. */
    for (const Imf::Header &header : headers)
        if (is_part_in_view(header, view))
            merge_attributes(image, header);
    for (const Imf::Header &header : headers)
        merge_attributes(image, header);
    hw_set_pixel_aspect_ratio(image, json_number_value(json_object_get(image->header, "pixelAspectRatio")));
    hw_set_image_comment(image, json_string_value(json_object_get(image->header, "comments")));
}

bool read_header(HwImageFile *image, HwExrStream &stream, const char *requested_view, GError **error) {
    int version = 0;
    stream.seekg(sizeof Imf::MAGIC);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    std::vector<Imf::Header> headers;
    if (!read_part_headers(image, stream, version, headers, error))
        return false;

    collect_views(image, headers);
    std::string view = image->views->len > 0 ? static_cast<const char *>(image->views->pdata[0]) : "";
    if (requested_view && image->views->len > 0) {
        if (!has_view(image, requested_view))
            return fail_missing_view(image, requested_view, error);
        view = requested_view;
    }

    for (const Imf::Header &header : headers) {
        image->width = header.displayWindow().size().x + 1;
        image->height = header.displayWindow().size().y + 1;
        add_part(image, header, Imf::isMultiPart(version));
        if (!add_channels(image, header, view, error))
            return false;
    }
    if (image->channels->len == 0)
        return hw_fail(error, HW_ERROR_INPUT, "the file contains %s; save a flat image with passes",
                       Imf::isNonImage(version) ? "only deep data" : "no channels");
    read_metadata(image, headers, view);
    return true;
}

} // namespace

bool hw_read_exr_header(HwImageFile *image, const char *view, GError **error) {
    image->is_exr = true;
    try {
        Imf::staticInitialize();
        HwExrStream stream(image->file);
        return stream.catch_exceptions(error, [&] { return read_header(image, stream, view, error); });
    } catch (const std::bad_alloc &) {
        return hw_fail_out_of_memory(error, "decoding the EXR file");
    }
}
