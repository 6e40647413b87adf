#include "passes/file_groups.h"

#include "core/limits.h"

#include <string.h>

/* What precedes a version number: _v, .ver, 010v, shotV or version_, but not the v of uv or env. */
#define VERSION_PREFIX "(?:(?<![A-Za-z])(?i:v|ver|rev|version[._ -]?)|(?<=[a-z])V)"

bool hw_differ_only_in_version(const char *first, const char *second) {
    g_autoptr(GRegex) version = g_regex_new(VERSION_PREFIX "\\d+", G_REGEX_RAW, 0, nullptr);
    g_autofree char *first_rest = g_regex_replace_literal(version, first, -1, 0, "", 0, nullptr);
    g_autofree char *second_rest = g_regex_replace_literal(version, second, -1, 0, "", 0, nullptr);
    return strcmp(first, second) != 0 && strcmp(first_rest, second_rest) == 0;
}

/* Data sets put the frame number first, as in 000042-depth.exr. */
static HwFramePattern *infer_leading_pattern(const char *path, const char *name, int *frame) {
    size_t digit_count = strspn(name, "0123456789");
    if (digit_count == 0 || !strchr("._- ", name[digit_count]))
        return nullptr;
    g_autofree char *numbered_path = g_strndup(path, strlen(path) - strlen(name) + digit_count);
    HwFramePattern *pattern = hw_infer_frame_pattern(numbered_path, frame);
    if (pattern) {
        g_free(pattern->suffix);
        pattern->suffix = g_strdup(name + digit_count);
    }
    return pattern;
}

/* `version_suffix` matches the end of a pattern's prefix if the number is a version. */
static HwFramePattern *infer_pattern(const char *path, const char *name, const GRegex *version_suffix, int *frame) {
    if (hw_has_video_extension(name))
        return nullptr;
    g_autoptr(HwFramePattern) pattern = hw_infer_frame_pattern(path, frame);
    if (pattern && !g_regex_match(version_suffix, pattern->prefix, 0, nullptr))
        return g_steal_pointer(&pattern);
    return infer_leading_pattern(path, name, frame);
}

static void free_group(void *data) {
    HwFileGroup *group = data;
    g_free(group->path);
    hw_free_frame_pattern(group->pattern);
    g_array_unref(group->frames);
    g_free(group);
}

/* Takes ownership of `pattern`, which may be null. */
static void add_file(GTree *groups, const char *path, HwFramePattern *pattern, int frame) {
    g_autofree char *key = pattern ? g_strconcat(pattern->prefix, "/", pattern->suffix, nullptr) : g_strdup(path);
    HwFileGroup *group = g_tree_lookup(groups, key);
    if (!group) {
        group = g_new(HwFileGroup, 1);
        *group = (HwFileGroup){g_strdup(path), pattern, g_array_new(false, false, sizeof(int))};
        g_tree_insert(groups, g_steal_pointer(&key), group);
    } else if (pattern) {
        group->pattern->min_digits = MIN(group->pattern->min_digits, pattern->min_digits);
        hw_free_frame_pattern(pattern);
    }
    g_array_append_val(group->frames, frame);
}

/* Returns a source that can give the paths of a group with a pattern. */
static HwSource *create_sequence_source(const HwFileGroup *group) {
    HwFramePattern *pattern = g_memdup2(group->pattern, sizeof *pattern);
    pattern->prefix = g_strdup(pattern->prefix);
    pattern->suffix = g_strdup(pattern->suffix);
    return hw_create_sequence_source(pattern, g_array_ref(group->frames));
}

static bool is_output_frame(const HwSource *source, unsigned index) {
    g_autofree char *path = hw_get_source_path(source, g_array_index(source->frames, int, index));
    return hw_is_hatchwash_output(path);
}

/* Removes the frames that hatchwash wrote, and updates the group's path. Only the first and the last frame are opened,
 * unless just one of them is an output, as when render2.png was written beside render1.png. */
static void remove_outputs(HwFileGroup *group) {
    GArray *frames = group->frames;
    if (frames->len == 1) {
        g_array_set_size(frames, hw_is_hatchwash_output(group->path) ? 0 : 1);
        return;
    }
    g_autoptr(HwSource) source = create_sequence_source(group);
    int output_count = is_output_frame(source, 0) + is_output_frame(source, frames->len - 1);
    unsigned kept_count = 0;
    for (unsigned i = 0; output_count < 2 && i < frames->len; i++)
        if (output_count == 0 || !is_output_frame(source, i))
            g_array_index(frames, int, kept_count++) = g_array_index(frames, int, i);
    g_array_set_size(frames, kept_count);
    if (kept_count > 0) {
        g_free(group->path);
        group->path = hw_get_source_path(source, g_array_index(frames, int, 0));
    }
}

static int compare_keys(const void *a, const void *b, void *) {
    return strcmp(a, b);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *hw_list_file_groups(const char *directory, GPtrArray *other_names, GError **error) {
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GDir) entries = g_dir_open(directory, 0, &cause);
    if (!entries) {
        hw_fail(error, HW_ERROR_INPUT, "%s", cause->message);
        return nullptr;
    }
    g_autoptr(GRegex) version_suffix = g_regex_new(VERSION_PREFIX "$", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GTree) groups_by_key = g_tree_new_full(compare_keys, nullptr, g_free, nullptr);
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (*name == '.')
            continue;
        if (hw_has_image_extension(name) || hw_has_video_extension(name)) {
            g_autofree char *path = g_build_filename(directory, name, nullptr);
            int frame = 1;
            HwFramePattern *pattern = infer_pattern(path, name, version_suffix, &frame);
            add_file(groups_by_key, path, pattern, frame);
        } else if (other_names) {
            g_ptr_array_add(other_names, g_strdup(name));
        }
    }
    if (other_names)
        g_ptr_array_sort(other_names, compare_names);

    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    for (GTreeNode *node = g_tree_node_first(groups_by_key); node; node = g_tree_node_next(node)) {
        HwFileGroup *group = g_tree_node_value(node);
        g_array_sort(group->frames, hw_compare_frames);
        remove_outputs(group);
        if (group->frames->len > 0)
            g_ptr_array_add(groups, group);
        else
            free_group(group);
    }
    return groups;
}

HwSource *hw_open_file_group(const HwFileGroup *group, GError **error) {
    if (group->frames->len > HW_MAX_FRAMES) {
        hw_fail(error, HW_ERROR_INPUT, "%s: the sequence exceeds the limit of one million frames; split it",
                group->path);
        return nullptr;
    }
    return group->frames->len > 1 ? create_sequence_source(group) : hw_open_source(group->path, error);
}
