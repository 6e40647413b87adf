#include "shader/channels.h"

#include <string.h>

typedef enum : int {
    STORAGE_FLOAT,   /* one number per component */
    STORAGE_INTEGER, /* one word per component */
    STORAGE_FIXED16, /* two numbers per word: see api/packing.glsl */
} Storage;

typedef struct {
    const char *name, *texel_format;
    Storage storage;
    int capacity; /* in numbers or words */
} TargetFormat;

static const TargetFormat FORMATS[] = {
    {"rgba8", "rgba8", STORAGE_FLOAT, 4},        {"rgba16f", "rgba16f", STORAGE_FLOAT, 4},
    {"r32f", "r32f", STORAGE_FLOAT, 1},          {"rg32f", "rg32f", STORAGE_FLOAT, 2},
    {"rgba32f", "rgba32f", STORAGE_FLOAT, 4},    {"r32i", "r32i", STORAGE_INTEGER, 1},
    {"rg32i", "rg32i", STORAGE_INTEGER, 2},      {"rgba32i", "rgba32i", STORAGE_INTEGER, 4},
    {"fixed16x8", "rgba32i", STORAGE_FIXED16, 8}};

typedef struct {
    const char *name;
    bool is_word; /* for STORAGE_INTEGER */
    int size;
    const char *member_type;
    const char *quad_type;     /* of a float channel, with one value for each of 2x2 pixels */
    const char *pack, *unpack; /* GLSL functions, or "" */
} ChannelType;

static const ChannelType CHANNEL_TYPES[] = {{"float", false, 1, "float", "Quad", "", ""},
                                            {"vec2", false, 2, "vec2", "mat2x4", "", ""},
                                            {"vec3", false, 3, "vec3", "ColorQuad", "", ""},
                                            {"vec4", false, 4, "vec4", "mat4", "", ""},
                                            {"Quad", false, 4, "Quad", "mat4", "", ""},
                                            {"int", true, 1, "int", nullptr, "", ""},
                                            {"ivec2", true, 2, "ivec2", nullptr, "", ""},
                                            {"ivec3", true, 3, "ivec3", nullptr, "", ""},
                                            {"ivec4", true, 4, "ivec4", nullptr, "", ""},
                                            {"unorm8x4", true, 1, "vec4", nullptr, "pack_unorm8", "unpack_unorm8"}};

typedef struct {
    const ChannelType *type;
    char *name;
    int offset;
} Channel;

struct HwChannelLayout {
    char *name;
    const TargetFormat *format;
    GArray *channels;
    int size;
};

HwChannelLayout *hw_create_channel_layout(const char *name, const char *format_name, GError **error) {
    for (const TargetFormat *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++) {
        if (!g_str_equal(format->name, format_name))
            continue;
        HwChannelLayout *layout = g_new(HwChannelLayout, 1);
        *layout = (HwChannelLayout){g_strdup(name), format, g_array_new(false, false, sizeof(Channel))};
        return layout;
    }
    hw_fail(error, HW_ERROR_INTERNAL, "unknown target format '%s'", format_name);
    return nullptr;
}

void hw_free_channel_layout(HwChannelLayout *layout) {
    for (unsigned i = 0; i < layout->channels->len; i++)
        g_free(g_array_index(layout->channels, Channel, i).name);
    g_array_unref(layout->channels);
    g_free(layout->name);
    g_free(layout);
}

bool hw_add_channel(HwChannelLayout *layout, const HwPragma *pragma, GError **error) {
    if (pragma->word_count != 3)
        return hw_fail(error, HW_ERROR_INTERNAL, "expected #pragma channel TYPE NAME");
    for (const ChannelType *type = CHANNEL_TYPES; type < CHANNEL_TYPES + G_N_ELEMENTS(CHANNEL_TYPES); type++) {
        if (!g_str_equal(type->name, pragma->words[1]) || type->is_word != (layout->format->storage == STORAGE_INTEGER))
            continue;
        if (layout->size + type->size > layout->format->capacity)
            return hw_fail(error, HW_ERROR_INTERNAL, "the channel does not fit into %s", layout->format->name);
        Channel channel = {type, g_strdup(pragma->words[2]), layout->size};
        g_array_append_val(layout->channels, channel);
        layout->size += type->size;
        return true;
    }
    return hw_fail(error, HW_ERROR_INTERNAL, "%s cannot hold a channel of type '%s'", layout->format->name,
                   pragma->words[1]);
}

const char *hw_get_layout_name(const HwChannelLayout *layout) {
    return layout->name;
}

const char *hw_get_layout_texel_format(const HwChannelLayout *layout) {
    return layout->format->texel_format;
}

static char *convert_to_camel_case(const char *name) {
    GString *text = g_string_new(nullptr);
    for (const char *letter = name; *letter; letter++)
        if (*letter != '_')
            g_string_append_c(text, letter == name || letter[-1] == '_' ? g_ascii_toupper(*letter) : *letter);
    return g_string_free(text, false);
}

/* Appends a struct and the function that fills it: from one texel, or from its values at 2x2 pixels if `per_pixel`. */
static void append_unpack_function(GString *text, const HwChannelLayout *layout, const char *struct_name,
                                   bool per_pixel) {
    const char *suffix = per_pixel ? "Quads" : "";
    const char *raw_type = per_pixel ? "mat4" : layout->format->storage == STORAGE_INTEGER ? "ivec4" : "vec4";
    g_autoptr(GString) arguments = g_string_new(nullptr);
    g_string_append_printf(text, "struct %s%s {", struct_name, suffix);
    for (unsigned i = 0; i < layout->channels->len; i++) {
        const Channel *channel = &g_array_index(layout->channels, Channel, i);
        const ChannelType *type = channel->type;
        const char *member_type = per_pixel ? type->quad_type : type->member_type;
        g_string_append_printf(text, " %s %s;", member_type, channel->name);
        g_string_append_printf(arguments, "%s%s(", i ? ", " : "", *type->unpack ? type->unpack : member_type);
        for (int index = channel->offset; index < channel->offset + type->size; index++)
            g_string_append_printf(arguments, "%s%s[%d]", index > channel->offset ? ", " : "",
                                   index < 4 ? "first" : "second", index % 4);
        g_string_append_c(arguments, ')');
    }
    g_string_append_printf(text, " };\n%s%s unpack_%s(%s first", struct_name, suffix, layout->name, raw_type);
    if (layout->format->storage == STORAGE_FIXED16)
        g_string_append_printf(text, ", %s second", raw_type);
    g_string_append_printf(text, ") { return %s%s(%s); }\n", struct_name, suffix, arguments->str);
}

static void append_pack_function(GString *text, const HwChannelLayout *layout, const char *struct_name) {
    Storage storage = layout->format->storage;
    const char *texel_type = storage == STORAGE_FLOAT ? "vec4" : "ivec4";
    const char *raw_type = storage == STORAGE_INTEGER ? "ivec4" : "vec4";
    g_string_append_printf(text, "%s pack_%s(%s channels) { return %s%s(", texel_type, layout->name, struct_name,
                           storage == STORAGE_FIXED16 ? "pack_fixed16(" : "", raw_type);
    int index = 0;
    for (unsigned i = 0; i < layout->channels->len; i++) {
        const Channel *channel = &g_array_index(layout->channels, Channel, i);
        for (int component = 0; component < channel->type->size; component++, index++) {
            g_string_append(text, index == 0 ? "" : index == 4 ? "), vec4(" : ", ");
            g_string_append_printf(text, "%s(channels.%s)", channel->type->pack, channel->name);
            if (channel->type->size > 1)
                g_string_append_printf(text, "[%d]", component);
        }
    }
    for (; index < MAX(4, layout->format->capacity); index++)
        g_string_append(text, index == 4 ? "), vec4(0" : ", 0");
    g_string_append(text, storage == STORAGE_FIXED16 ? ")); }\n" : "); }\n");
}

void hw_append_channel_accessors(GString *text, const HwChannelLayout *layout) {
    if (layout->channels->len == 0)
        return;
    g_autofree char *struct_name = convert_to_camel_case(layout->name);
    append_unpack_function(text, layout, struct_name, false);
    if (layout->format->storage != STORAGE_INTEGER)
        append_unpack_function(text, layout, struct_name, true);
    if (layout->format->storage == STORAGE_FIXED16)
        g_string_append_printf(text,
                               "%s unpack_%s(ivec4 words) { return unpack_%s(unpack_fixed16(words, 0), "
                               "unpack_fixed16(words, 1)); }\n",
                               struct_name, layout->name, layout->name);
    append_pack_function(text, layout, struct_name);
}
