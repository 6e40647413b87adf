#include "passes/pass_bindings.h"

#include "core/limits.h"

#include <string.h>

HwPassBindings *hw_create_pass_bindings(void) {
    HwPassBindings *bindings = g_new(HwPassBindings, 1);
    *bindings = (HwPassBindings){.sources = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_source),
                                 .named_mask_source = -1,
                                 .view_layer = g_strdup(""),
                                 .pixel_aspect_ratio = 1,
                                 .frames = g_array_new(false, false, sizeof(int))};
    return bindings;
}

static int get_first_frame(const HwSource *source) {
    return g_array_index(source->frames, int, 0);
}

/* Sets the range on disk, and returns a source that is not a still; null if there is none. */
static const HwSource *find_frame_range(HwPassBindings *bindings) {
    const HwSource *sequence = nullptr;
    bindings->first_frame = bindings->last_frame = get_first_frame(hw_get_bound_source(bindings, 0));
    for (int i = 0; i < bindings->pass_source_count; i++) {
        const HwSource *source = hw_get_bound_source(bindings, i);
        if (source->still)
            continue;
        int first = get_first_frame(source), last = g_array_index(source->frames, int, source->frames->len - 1);
        bindings->first_frame = sequence ? MIN(bindings->first_frame, first) : first;
        bindings->last_frame = sequence ? MAX(bindings->last_frame, last) : last;
        sequence = source;
    }
    return sequence;
}

static bool select_frames(HwPassBindings *bindings, const GArray *requested, GError **error) {
    const HwSource *sequence = find_frame_range(bindings);
    bindings->is_still = !sequence;
    if (sequence && requested) {
        g_array_append_vals(bindings->frames, requested->data, requested->len);
    } else if (sequence && (int64_t)bindings->last_frame - bindings->first_frame >= HW_MAX_FRAMES) {
        return hw_fail(error, HW_ERROR_INPUT,
                       "%s: frames %d to %d exceed the limit of one million frames; select a range with --frames",
                       sequence->path, bindings->first_frame, bindings->last_frame);
    } else {
        for (int frame = bindings->first_frame; frame <= bindings->last_frame; frame++)
            g_array_append_val(bindings->frames, frame);
    }
    for (int i = 0; i < bindings->pass_source_count; i++)
        if (!hw_check_source_frames(hw_get_bound_source(bindings, i), bindings->frames, error))
            return false;
    return true;
}

/* Adds image `number` of the next source to `frame`. */
static bool open_next_image(const HwPassBindings *bindings, HwFrame *frame, int number, GError **error) {
    HwImageFile *image = hw_open_source_frame(hw_get_bound_source(bindings, (int)frame->images->len), number, error);
    bool is_mask = (int)frame->images->len >= bindings->pass_source_count;
    return image && hw_add_frame_image(frame, image, is_mask ? nullptr : bindings->reference_frame, error);
}

const GPtrArray *hw_get_stereo_views(const HwPassBindings *bindings) {
    for (int i = 0; i < bindings->pass_source_count; i++) {
        const GPtrArray *views = hw_get_frame_image(bindings->reference_frame, i)->views;
        if (views->len > 1)
            return views;
    }
    return nullptr;
}

bool hw_open_reference_frame(HwPassBindings *bindings, const GArray *frames, const char *stereo_view, GError **error) {
    bindings->pass_source_count = (int)bindings->sources->len;
    if (!select_frames(bindings, frames, error))
        return false;
    HwFrame *frame = bindings->reference_frame = hw_create_frame(g_array_index(bindings->frames, int, 0));
    for (int i = 0; i < bindings->pass_source_count; i++) {
        if ((stereo_view && !hw_select_source_view(hw_get_bound_source(bindings, i), stereo_view, error)) ||
            !open_next_image(bindings, frame, frame->number, error))
            return false;
        /* Some formats cannot store the ratio, so any pass that has one defines it. */
        if (bindings->pixel_aspect_ratio == 1)
            bindings->pixel_aspect_ratio = hw_get_frame_image(frame, i)->pixel_aspect_ratio;
    }
    const HwImageFile *image = hw_get_frame_image(frame, 0);
    bindings->width = image->width;
    bindings->height = image->height;

    const GPtrArray *views = hw_get_stereo_views(bindings);
    if (stereo_view && !views)
        return hw_fail(error, HW_ERROR_INPUT, "%s has no stereo views; remove --stereo-view '%s'", image->path,
                       stereo_view);
    if (views)
        bindings->stereo_view = g_strdup(stereo_view ? stereo_view : views->pdata[0]);
    return true;
}

int hw_add_mask_image(HwPassBindings *bindings, const char *path, GError **error) {
    HwSource *source = hw_open_source(path, error);
    if (!source)
        return -1;
    source->holds_end_frames = true;
    g_ptr_array_add(bindings->sources, source);
    /* A still is rendered for any frame numbers, which are not known here. */
    int number = bindings->is_still ? get_first_frame(source) : bindings->reference_frame->number;
    if ((bindings->stereo_view && !hw_select_source_view(source, bindings->stereo_view, error)) ||
        (!bindings->is_still && !hw_check_source_frames(source, bindings->frames, error)) ||
        !open_next_image(bindings, bindings->reference_frame, number, error))
        return -1;
    return (int)bindings->sources->len - 1;
}

void hw_remove_mask_images(HwPassBindings *bindings) {
    g_ptr_array_set_size(bindings->reference_frame->images, bindings->pass_source_count);
    g_ptr_array_set_size(bindings->reference_frame->layers, bindings->pass_source_count);
    g_ptr_array_set_size(bindings->sources, bindings->pass_source_count);
}

/* Whether `layer` is bound, or could be. Such a layer must be in all frames, or chunks would bind different passes. */
static bool affects_bindings(const HwPassBindings *bindings, int source, const HwChannelGroup *layer) {
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (bindings->passes[pass].source == source && g_strcmp0(bindings->passes[pass].layer, layer->name) == 0)
            return true;
    HwPass pass = hw_match_pass_name(layer->pass, bindings->renderer).pass;
    return strcmp(layer->view_layer, bindings->view_layer) == 0 && pass != HW_PASS_NONE && pass != HW_PASS_MIST;
}

static bool have_same_components(const HwChannelGroup *a, const HwChannelGroup *b) {
    for (int i = 0; i < 3; i++)
        if ((a->channels[i] < 0) != (b->channels[i] < 0) ||
            (a->channels[i] == a->channels[0]) != (b->channels[i] == b->channels[0]))
            return false;
    return true;
}

/* Returns the name of a layer of `frame` that affects the bindings and is absent or different in `other`, or null. */
static const char *find_unmatched_layer(const HwPassBindings *bindings, int source, const HwFrame *frame,
                                        const HwFrame *other) {
    const GPtrArray *layers = hw_get_frame_layers(frame, source);
    for (unsigned i = 0; i < layers->len; i++) {
        const HwChannelGroup *layer = layers->pdata[i];
        if (!affects_bindings(bindings, source, layer))
            continue;
        const HwChannelGroup *match = hw_find_channel_group(hw_get_frame_layers(other, source), nullptr, layer->name);
        if (!match || strcmp(match->name, layer->name) != 0)
            return *layer->name ? layer->name : "RGB";
        /* Bare channels may differ: some encoders save a frame without color as grayscale. */
        if (*layer->name && !have_same_components(layer, match))
            return layer->name;
    }
    return nullptr;
}

HwFrame *hw_open_frame(const HwPassBindings *bindings, int number, GError **error) {
    const HwFrame *reference = bindings->reference_frame;
    g_autoptr(HwFrame) frame = hw_create_frame(number);
    for (int source = 0; source < (int)bindings->sources->len; source++) {
        if (!open_next_image(bindings, frame, number, error))
            return nullptr;
        const char *missing = find_unmatched_layer(bindings, source, reference, frame);
        const char *added = find_unmatched_layer(bindings, source, frame, reference);
        if (missing || added) {
            hw_fail(error, HW_ERROR_INPUT, "%s %s the pass %s, unlike %s; render all frames with the same passes",
                    hw_get_frame_image(frame, source)->path, missing ? "lacks" : "has", missing ? missing : added,
                    hw_get_frame_image(reference, source)->path);
            return nullptr;
        }
    }
    return g_steal_pointer(&frame);
}

HwChannelBinding hw_bind_pass_channels(const HwPassBindings *bindings, const HwFrame *frame, HwPass pass) {
    const HwPassBinding *binding = &bindings->passes[pass];
    HwChannelBinding channels = hw_bind_channels(frame, binding->source, binding->layer);
    if (binding->gray_albedo > 0)
        channels.color_gain = 1 / binding->gray_albedo;
    channels.color_transform = bindings->color.input;
    return channels;
}

char *hw_describe_pass_color_space(const HwPassBindings *bindings, bool *is_assumed) {
    static const HwPass passes[] = {HW_PASS_BEAUTY, HW_PASS_ALBEDO, HW_PASS_LIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        HwChannelBinding binding = hw_bind_pass_channels(bindings, bindings->reference_frame, passes[i]);
        if (!binding.image)
            continue;
        const HwPart *part = hw_get_part(binding.image, hw_get_channel(binding.image, binding.channels[0])->part);
        *is_assumed = !bindings->color.input_space && !part->color_space.is_tagged;
        return bindings->color.input_space ? g_strdup(bindings->color.input_space)
                                           : hw_describe_color_space(&part->color_space);
    }
    return nullptr;
}

void hw_free_pass_bindings(HwPassBindings *bindings) {
    if (!bindings)
        return;
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        g_free(bindings->passes[pass].layer);
    hw_free_frame(bindings->reference_frame);
    g_ptr_array_unref(bindings->sources);
    g_array_unref(bindings->frames);
    g_free(bindings->view_layer);
    g_free(bindings->stereo_view);
    hw_clear_color_management(&bindings->color);
    g_free(bindings);
}
