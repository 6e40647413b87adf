#include "job/output_check.h"

#include "core/frame_pattern.h"
#include "input/source.h"
#include "output/atomic_file.h"

#include <sys/stat.h>

/* Returns a key that is equal for all paths and links to one file, even if it does not exist yet: the device and inode
 * of the nearest existing ancestor, followed by the rest of the path. */
static char *compute_file_key(const char *path) {
    g_autofree char *ancestor = g_strdup(path), *remainder = g_strdup("");
    struct stat status = {};
    while (stat(ancestor, &status) != 0 && !g_str_equal(ancestor, ".") && !g_str_equal(ancestor, "/")) {
        g_autofree char *missing = ancestor, *name = g_path_get_basename(missing), *previous_remainder = remainder;
        remainder = g_build_filename(name, previous_remainder, nullptr);
        ancestor = g_path_get_dirname(missing);
    }
    g_autofree char *canonical = g_canonicalize_filename(remainder, "/");
    return g_strdup_printf("%ju:%ju%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, canonical);
}

/* Returns a key that is equal for all frames of a sequence, or null if the name has no frame number. */
static char *compute_sequence_key(const char *path) {
    int frame;
    g_autoptr(HwFramePattern) pattern = hw_infer_frame_pattern(path, &frame);
    g_autofree char *pattern_path = pattern ? g_strconcat(pattern->prefix, "#", pattern->suffix, nullptr) : nullptr;
    return pattern_path ? compute_file_key(pattern_path) : nullptr;
}

/* Maps the file key and the sequence key of each input to its path. */
static GHashTable *index_inputs(const GPtrArray *paths) {
    GHashTable *inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (unsigned i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i], *sequence_key = compute_sequence_key(path);
        if (sequence_key)
            g_hash_table_insert(inputs, sequence_key, path);
        g_hash_table_insert(inputs, compute_file_key(path), path);
    }
    return inputs;
}

/* Frames of an input sequence outside the job's range also count as inputs, unless hatchwash wrote them. */
static const char *find_overwritten_input(GHashTable *inputs, const char *output_path) {
    if (!g_file_test(output_path, G_FILE_TEST_EXISTS))
        return nullptr;
    g_autofree char *file_key = compute_file_key(output_path), *sequence_key = compute_sequence_key(output_path);
    const char *input_path = g_hash_table_lookup(inputs, file_key);
    if (input_path || !sequence_key || !g_hash_table_contains(inputs, sequence_key))
        return input_path;
    return hw_read_file_fingerprint(output_path, &(HwFingerprint){}) ? nullptr : output_path;
}

bool hw_check_outputs(const GPtrArray *output_paths, const GPtrArray *input_paths, GError **error) {
    g_autoptr(GHashTable) inputs = index_inputs(input_paths);
    g_autoptr(GHashTable) output_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (unsigned i = 0; i < output_paths->len; i++) {
        const char *path = output_paths->pdata[i];
        if (!g_hash_table_add(output_keys, compute_file_key(path)))
            return hw_fail(error, HW_ERROR_USAGE,
                           "two outputs would be written to '%s'; give each its own path, with {preset} for presets",
                           path);
        const char *input_path = find_overwritten_input(inputs, path);
        if (input_path)
            return hw_fail(error, HW_ERROR_USAGE, "the output '%s' would overwrite the input '%s'; choose another path",
                           path, input_path);
        if (!hw_check_output_path(path, error))
            return false;
    }
    return true;
}

/* Returns a key that is equal for all files of a directory. */
static char *compute_directory_key(const char *directory) {
    g_autofree char *wildcard = g_build_filename(directory, "*", nullptr);
    return compute_file_key(wildcard);
}

static char *compute_input_key(const char *input) {
    if (g_file_test(input, G_FILE_TEST_IS_DIR))
        return compute_directory_key(input);
    g_autoptr(HwFramePattern) pattern =
        g_file_test(input, G_FILE_TEST_EXISTS) ? nullptr : hw_parse_frame_pattern(input);
    g_autofree char *path = pattern ? g_strconcat(pattern->prefix, "#", pattern->suffix, nullptr) : g_strdup(input);
    return compute_file_key(path);
}

static bool is_input_in_directory(GHashTable *inputs, const char *path) {
    g_autofree char *directory = g_path_get_dirname(path), *key = compute_directory_key(directory);
    return g_hash_table_contains(inputs, key) && (hw_has_image_extension(path) || hw_has_video_extension(path)) &&
           g_file_test(path, G_FILE_TEST_EXISTS) && !hw_read_file_fingerprint(path, &(HwFingerprint){});
}

bool hw_check_protected_inputs(const GPtrArray *output_paths, const char *const *protected_inputs, GError **error) {
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (const char *const *input = protected_inputs; input && *input; input++)
        g_hash_table_insert(inputs, compute_input_key(*input), (void *)*input);
    for (unsigned i = 0; protected_inputs && i < output_paths->len; i++) {
        const char *path = output_paths->pdata[i];
        if (find_overwritten_input(inputs, path) || is_input_in_directory(inputs, path))
            return hw_fail(error, HW_ERROR_USAGE,
                           "the output '%s' would overwrite an input of another shot; choose another path", path);
    }
    return true;
}

bool hw_prepare_output(const char *output_path, const GPtrArray *input_paths, GError **error) {
    g_autoptr(GPtrArray) output_paths = g_ptr_array_new();
    g_ptr_array_add(output_paths, (void *)output_path);
    if (!hw_check_outputs(output_paths, input_paths, error))
        return false;
    hw_remove_stale_temporary_files(output_paths);
    return true;
}

/* Returns false also if `path` is missing or is not a video. */
static bool has_more_frames_than(const char *path, int frame_count) {
    g_autoptr(HwAvInput) input = hw_open_av_input(path, nullptr);
    g_autoptr(AVPacket) packet = av_packet_alloc();
    while (input && packet && frame_count >= 0 && av_read_frame(input, packet) >= 0) {
        frame_count -= input->streams[packet->stream_index]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        av_packet_unref(packet);
    }
    return frame_count < 0;
}

bool hw_check_video_replacement(const char *path, const HwFingerprint *fingerprint, GError **error) {
    if (fingerprint->frame_step != 0 || !has_more_frames_than(path, fingerprint->frame_count))
        return true;
    return hw_fail(error, HW_ERROR_USAGE,
                   "--frames: %d unevenly spaced frames would replace the longer video '%s', which cannot be patched "
                   "in place; remove --frames to write all frames, or choose another --output. To patch frames, keep "
                   "an image sequence: `hatchwash render ... --frames LIST -o 'frames/####.png'`, then `hatchwash "
                   "join 'frames/####.png' -o VIDEO`",
                   fingerprint->frame_count, path);
}
