#include "shot/sibling_frames.h"

#include "passes/file_groups.h"

static HwSource *open_sequence(const HwFramePattern *pattern, int digit_count) {
    g_autofree char *path = g_strdup_printf("%s%%0%dd%s", pattern->prefix, digit_count, pattern->suffix);
    g_autoptr(HwSource) source = hw_open_source(path, nullptr);
    return source && source->pattern ? g_steal_pointer(&source) : nullptr;
}

/* Returns null if there is no other frame. */
static HwSource *open_siblings(const HwFramePattern *pattern, int number) {
    g_autofree char *path = hw_format_frame_path(pattern, number),
                    *next_path = hw_format_frame_path(pattern, number + 1);
    if (hw_differ_only_in_version(path, next_path))
        return nullptr;
    /* Frame 10 may follow 9 or 09. */
    g_autoptr(HwSource) padded = open_sequence(pattern, pattern->min_digits);
    g_autoptr(HwSource) unpadded = pattern->min_digits > 1 ? open_sequence(pattern, 1) : nullptr;
    bool is_unpadded = padded && unpadded && unpadded->frames->len > padded->frames->len &&
                       g_array_binary_search(unpadded->frames, &number, hw_compare_frames, nullptr);
    if (is_unpadded)
        return g_steal_pointer(&unpadded);
    return padded && padded->frames->len > 1 ? g_steal_pointer(&padded) : nullptr;
}

GPtrArray *hw_open_sibling_sources(const HwPassBindings *bindings) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_source);
    bool has_number = false;
    for (int i = 0, shot_number = 0; i < bindings->pass_source_count && bindings->is_still; i++) {
        const HwSource *still = hw_get_bound_source(bindings, i);
        int number;
        g_autoptr(HwFramePattern) pattern = hw_infer_frame_pattern(still->path, &number);
        if (!pattern) {
            g_ptr_array_add(sources, hw_create_image_source(hw_ref_image_file(still->still)));
            continue;
        }
        g_autoptr(HwSource) sequence = open_siblings(pattern, number);
        if (!sequence || (has_number && number != shot_number) ||
            (still->view && !hw_select_source_view(sequence, still->view, nullptr)))
            return nullptr;
        has_number = true;
        shot_number = number;
        g_ptr_array_add(sources, g_steal_pointer(&sequence));
    }
    return has_number ? g_steal_pointer(&sources) : nullptr;
}
