#include "job/output_target.h"

#include "core/frame_pattern.h"
#include "job/path_template.h"
#include "output/stream.h"

static void substitute_names(char **text, const HwOutputTargetSpec *spec) {
    g_autofree char *template = *text;
    *text = hw_expand_path_template(template, spec->preset_name, spec->shot_name);
}

/* The muxers of these containers seek back to complete their headers. */
static bool check_stream_format(const char *path, const HwContainer *container, GError **error) {
    return !g_strv_contains((const char *[]){"mp4", "mov", "webp", nullptr}, container->extension) ||
           hw_fail(error, g_str_equal(path, HW_STANDARD_OUTPUT_PATH) ? HW_ERROR_USAGE : HW_ERROR_OUTPUT,
                   "cannot write %s to '%s': it is not a regular file; use --format y4m, nut, mkv, png or exr",
                   container->extension, path);
}

HwOutputTarget *hw_create_output_target(const HwOutputTargetSpec *spec, GError **error) {
    g_autofree char *literal_path = g_strdup(spec->path);
    substitute_names(&literal_path, spec);
    bool is_stream = hw_is_stream_path(literal_path);
    if (is_stream && !check_stream_format(literal_path, spec->format->container, error))
        return nullptr;
    bool is_single_file = is_stream || spec->format->container->type == HW_FILE_VIDEO;
    unsigned frame_count = spec->frames->len;
    /* The pattern is parsed first, so that a placeholder in a name stays literal. */
    g_autoptr(HwFramePattern) pattern = is_single_file ? nullptr : hw_parse_frame_pattern(spec->path);
    if (pattern && pattern->ambiguous && !spec->is_sequence)
        g_clear_pointer(&pattern, hw_free_frame_pattern);
    if (!is_single_file && !pattern && frame_count > 1) {
        const char *extension = strrchr(spec->path, '.');
        extension = extension ? extension : strchr(spec->path, '\0');
        hw_fail(error, HW_ERROR_USAGE,
                "%u frames would all be written to '%s'; use '%.*s.####%s', or select one frame with --frames",
                frame_count, spec->path, (int)(extension - spec->path), spec->path, extension);
        return nullptr;
    }
    HwOutputTarget *target = g_new(HwOutputTarget, 1);
    *target = (HwOutputTarget){.paths = g_ptr_array_new_with_free_func(g_free),
                               .is_stream = is_stream,
                               .frame_count = frame_count,
                               .up_to_date = g_new0(bool, frame_count)};
    target->name = pattern && frame_count == 1 ? hw_format_frame_path(pattern, g_array_index(spec->frames, int, 0))
                                               : g_strdup(spec->path);
    substitute_names(&target->name, spec);
    if (!pattern) {
        g_ptr_array_add(target->paths, g_strdup(target->name));
        return target;
    }
    substitute_names(&pattern->prefix, spec);
    substitute_names(&pattern->suffix, spec);
    for (unsigned i = 0; i < frame_count; i++)
        g_ptr_array_add(target->paths, hw_format_frame_path(pattern, g_array_index(spec->frames, int, i)));
    return target;
}

void hw_free_output_target(HwOutputTarget *target) {
    g_ptr_array_unref(target->paths);
    g_free(target->up_to_date);
    g_free(target->name);
    g_free(target);
}
