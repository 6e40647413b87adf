#include "job/aovs.h"

#include "core/digest.h"
#include "formats/exr_writer.h"
#include "output/image_encoder.h"
#include "preset/mask_preset.h"

#include <math.h>

#define LAYER_ORDER_ATTRIBUTE "hatchwash/layers"
/* Blender truncates longer names. */
constexpr size_t MAX_NAME_LENGTH = 63;
/* In linear light. Closer to black or white, a difference is rounding noise, and implies no alpha. */
constexpr float MIN_BACKDROP_RANGE = 1e-4F;
constexpr int NO_IMAGE = -1;
/* The first variant has no layer. */
constexpr int PAPER_IMAGE = 0;

/* The members are indices into the variants. */
typedef struct {
    int stack_image; /* all layers up to this one; NO_IMAGE for the last layer, where that is the finished image */
    int solo_image;  /* only this layer; NO_IMAGE if it would add nothing to the stack image */
} LayerImages;

struct HwAovSet {
    GPtrArray *presets;
    GArray *layers;      /* LayerImages, from the bottom */
    GArray *mask_images; /* int */
    GPtrArray *channel_names;
    GString *layer_order;
};

/* Adds a variant that shows layers [first, end). The others become transparent instead of being removed: they still
 * export their masks, and all variants have the same shaders. */
static bool add_layer_range(HwAovSet *set, const HwPreset *preset, const GPtrArray *layers, unsigned first,
                            unsigned end, GError **error) {
    HwPreset *variant = hw_copy_preset(preset);
    variant->ignores_unused_values = true;
    g_ptr_array_add(set->presets, variant);
    for (unsigned i = 0; i < layers->len; i++) {
        HwSection *layer = hw_find_section(variant, ((const HwSection *)layers->pdata[i])->name);
        if ((i < first || i >= end) && !hw_set_value(variant, layer, &(HwAssignment){"opacity", "0"}, error))
            return false;
    }
    return true;
}

/* Compositors split a channel's name at its dots. */
static char *format_aov_name(const char *section_name) {
    return g_strdelimit(g_strdup(section_name), ". \t,", '_');
}

static bool add_channels(HwAovSet *set, const char *section_name, const char *components, GError **error) {
    g_autofree char *name = format_aov_name(section_name);
    for (const char *component = components; *component; component++) {
        char *channel = g_strdup_printf("%s%s%c", name, *name ? "." : "", *component);
        bool is_duplicate = g_ptr_array_find_with_equal_func(set->channel_names, channel, g_str_equal, nullptr);
        g_ptr_array_add(set->channel_names, channel);
        if (is_duplicate || strlen(name) > MAX_NAME_LENGTH)
            return hw_fail(
                error, HW_ERROR_USAGE,
                "--aovs: the EXR layer name '%s' is not unique, or exceeds %zu bytes; rename the section \"%s\"", name,
                MAX_NAME_LENGTH, section_name);
    }
    return true;
}

static bool add_layers(HwAovSet *set, const HwPreset *preset, GError **error) {
    g_autoptr(GPtrArray) layers = hw_list_enabled_layers(preset, nullptr);
    for (unsigned i = layers->len; i-- > 0;)
        if (!hw_find_value(layers->pdata[i], "opacity"))
            g_ptr_array_remove_index(layers, i);
    if (!add_layer_range(set, preset, layers, 0, 0, error) || !add_channels(set, "paper", "RGBA", error))
        return false;
    for (unsigned i = 0; i < layers->len; i++) {
        const HwSection *layer = layers->pdata[i];
        bool has_stack_image = i + 1 < layers->len, has_solo_image = i > 0 && layer->type->stage == HW_STAGE_DRY;
        int next_image = (int)set->presets->len;
        LayerImages images = {has_stack_image ? next_image : NO_IMAGE,
                              has_solo_image ? next_image + has_stack_image : NO_IMAGE};
        g_array_append_val(set->layers, images);
        if ((has_stack_image && !add_layer_range(set, preset, layers, 0, i + 1, error)) ||
            (has_solo_image && !add_layer_range(set, preset, layers, i, i + 1, error)) ||
            !add_channels(set, layer->name, "RGBA", error))
            return false;
        g_autofree char *name = format_aov_name(layer->name);
        g_string_append_printf(set->layer_order, " %s", name);
    }
    return true;
}

static bool add_masks(HwAovSet *set, const HwPreset *preset, GError **error) {
    for (unsigned i = 0; i < preset->sections->len; i++) {
        const HwSection *section = preset->sections->pdata[i];
        if (section->type->stage != HW_STAGE_MASK)
            continue;
        HwPreset *variant = add_channels(set, section->name, "A", error)
                                ? hw_create_mask_preset(preset, section->name, error)
                                : nullptr;
        if (!variant)
            return false;
        g_array_append_vals(set->mask_images, &(int){(int)set->presets->len}, 1);
        g_ptr_array_add(set->presets, variant);
    }
    return true;
}

HwAovSet *hw_create_aov_set(const HwPreset *preset, GError **error) {
    g_autoptr(HwAovSet) set = g_new(HwAovSet, 1);
    *set = (HwAovSet){.presets = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_preset),
                      .layers = g_array_new(false, false, sizeof(LayerImages)),
                      .mask_images = g_array_new(false, false, sizeof(int)),
                      .channel_names = g_ptr_array_new_null_terminated(1, g_free, true),
                      .layer_order = g_string_new("paper")};
    return add_channels(set, "", "RGBA", error) && add_layers(set, preset, error) && add_masks(set, preset, error)
               ? g_steal_pointer(&set)
               : nullptr;
}

const GPtrArray *hw_get_aov_presets(const HwAovSet *set) {
    return set->presets;
}

uint64_t hw_digest_aov_names(const HwAovSet *set, uint64_t digest) {
    for (unsigned i = 0; i < set->channel_names->len; i++)
        digest = hw_digest_string(digest, set->channel_names->pdata[i]);
    return digest;
}

/* Returns the smallest alpha with which a color from 0 to 1, composited over `backdrop`, can give `result`. */
static float compute_min_alpha(const float backdrop[3], const float result[3]) {
    float alpha = 0;
    for (int i = 0; i < 3; i++) {
        float range = result[i] < backdrop[i] ? backdrop[i] : 1 - backdrop[i];
        alpha = MAX(alpha, fabsf(result[i] - backdrop[i]) / MAX(range, MIN_BACKDROP_RANGE));
    }
    return alpha;
}

typedef struct {
    const HwAovSet *set;
    const HwImage *image;
    const GPtrArray *aov_images;
    const HwFormat *format;
    float *rows; /* scratch space for three RGBA rows */
} Separation;

/* The alpha of the layer alone closes the holes where it lies on its own color. */
static void separate_layer(const float *paper, const float *solo, const float *below, const float *stack, int width,
                           float *layer) {
    for (size_t i = 0; i < 4 * (size_t)width; i += 4) {
        float alpha = MAX(compute_min_alpha(below + i, stack + i), compute_min_alpha(paper + i, solo + i));
        for (size_t k = i; k < i + 3; k++)
            layer[k] = MAX(stack[k] - (1 - alpha) * below[k], 0);
        layer[i + 3] = alpha;
    }
}

static void fill_row(int y, float *samples, const void *data) {
    const Separation *separation = data;
    const HwAovSet *set = separation->set;
    void *const *images = separation->aov_images->pdata;
    int width = separation->image->width;
    size_t row_length = 4 * (size_t)width;
    float *finished = samples, *paper = samples + row_length, *output = paper + row_length, *solo = separation->rows;
    hw_convert_row_for_exr(separation->image, y, separation->format, finished);
    hw_convert_row_for_exr(images[PAPER_IMAGE], y, separation->format, paper);
    const float *below = paper;
    for (unsigned i = 0; i < set->layers->len; i++, output += row_length) {
        LayerImages layer = g_array_index(set->layers, LayerImages, i);
        float *stack = layer.stack_image == NO_IMAGE ? finished : separation->rows + (1 + i % 2) * row_length;
        if (layer.stack_image != NO_IMAGE)
            hw_convert_row_for_exr(images[layer.stack_image], y, separation->format, stack);
        if (layer.solo_image != NO_IMAGE)
            hw_convert_row_for_exr(images[layer.solo_image], y, separation->format, solo);
        separate_layer(paper, layer.solo_image == NO_IMAGE ? paper : solo, below, stack, width, output);
        below = stack;
    }
    for (unsigned i = 0; i < set->mask_images->len; i++) {
        const HwImage *mask = images[g_array_index(set->mask_images, int, i)];
        const uint16_t *pixels = (const uint16_t *)(mask->data[0] + (size_t)y * mask->stride[0]);
        for (size_t x = 0; x < (size_t)width; x++)
            *output++ = (float)pixels[4 * x] / UINT16_MAX;
    }
}

GBytes *hw_encode_aovs(const HwAovSet *set, const HwImage *image, const GPtrArray *aov_images, const HwFormat *format,
                       const char *comment, GError **error) {
    g_autofree float *rows = g_new(float, (size_t)image->width * 4 * 3);
    const char *attributes[5] = {LAYER_ORDER_ATTRIBUTE, set->layer_order->str};
    hw_get_color_space_attribute(format, attributes + 2);
    return hw_encode_multilayer_exr(
        &(HwMultilayerExrSpec){.width = image->width,
                               .height = image->height,
                               .channel_names = (const char *const *)set->channel_names->pdata,
                               .rgba_layer_count = 2 + (int)set->layers->len,
                               .fill_row = fill_row,
                               .data = &(Separation){set, image, aov_images, format, rows},
                               .comment = comment,
                               .attributes = attributes},
        error);
}

void hw_free_aov_set(HwAovSet *set) {
    g_ptr_array_unref(set->presets);
    g_array_unref(set->layers);
    g_array_unref(set->mask_images);
    g_ptr_array_unref(set->channel_names);
    g_string_free(set->layer_order, true);
    g_free(set);
}
