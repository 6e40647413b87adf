#include "job/follower.h"

#include "core/clock.h"
#include "core/digest.h"
#include "core/frame_range.h"
#include "core/progress.h"
#include "formats/exr_reader.h"
#include "input/image_loader.h"
#include "input/source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr gulong POLL_INTERVAL_MICROSECONDS = 150'000;
/* A file that stays unreadable for this long is more likely corrupt than incomplete. */
constexpr double CORRUPTION_WARNING_SECONDS = 30;

typedef struct {
    bool is_returned;
    uint64_t version;   /* of the frame's files at the last poll; 0 if one is missing or empty */
    double change_time; /* when `version` changed */
    char *read_error;   /* why that version is unreadable; null if it has not been checked */
} FrameState;

struct HwFollower {
    HwFollowerSpec spec;
    GPtrArray *patterns; /* the paths, as the user wrote them */
    FrameState *states;  /* one per frame */
    unsigned file_count; /* of all patterns, at the last poll */
    double activity_time;
};

static bool is_frame_pattern(const char *path) {
    g_autoptr(HwFramePattern) pattern = hw_parse_frame_pattern(path);
    return pattern && hw_has_image_extension(path) && !g_file_test(path, G_FILE_TEST_EXISTS);
}

HwFollower *hw_create_follower(const HwFollowerSpec *spec, GError **error) {
    g_autoptr(HwFollower) follower = g_new(HwFollower, 1);
    *follower = (HwFollower){*spec, g_ptr_array_new(), g_new0(FrameState, spec->frames->len)};
    const char *input = spec->shot->input;
    if (input && is_frame_pattern(input))
        g_ptr_array_add(follower->patterns, (void *)input);
    for (const HwShotOptionValue *option = spec->shot->option_list; option && option->key; option++)
        if (is_frame_pattern(option->value))
            g_ptr_array_add(follower->patterns, (void *)option->value);
    if (follower->patterns->len > 0 && (!input || is_frame_pattern(input)))
        return g_steal_pointer(&follower);
    hw_fail(error, HW_ERROR_USAGE,
            "--follow needs a sequence pattern such as 'shot.####.exr' as the input, or for each pass with --normal, "
            "--depth and so on");
    return nullptr;
}

/* Returns an HwSource per pattern, or null if one matches no file. Listing a directory also refreshes NFS's cache of
 * missing names. */
static GPtrArray *list_sources(HwFollower *follower) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_source);
    unsigned file_count = 0;
    for (unsigned i = 0; i < follower->patterns->len; i++) {
        HwSource *source = hw_open_source(follower->patterns->pdata[i], nullptr);
        if (source) {
            g_ptr_array_add(sources, source);
            file_count += source->frames->len;
        }
    }
    if (file_count > follower->file_count)
        follower->activity_time = hw_get_monotonic_seconds();
    follower->file_count = file_count;
    return sources->len == follower->patterns->len ? g_steal_pointer(&sources) : nullptr;
}

/* Unlike stat, opening a file makes an NFS client fetch its attributes from the server. */
static uint64_t read_frame_version(const GPtrArray *sources, int frame) {
    uint64_t version = 0;
    for (unsigned i = 0; sources && i < sources->len; i++) {
        const HwSource *source = sources->pdata[i];
        if (!g_array_binary_search(source->frames, &frame, hw_compare_frames, nullptr))
            return 0;
        g_autofree char *path = hw_get_source_path(source, frame);
        struct stat status = {};
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd >= 0) {
            fstat(fd, &status);
            close(fd);
        }
        if (status.st_size == 0)
            return 0;
        const int64_t fields[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                  status.st_mtim.tv_nsec};
        version = hw_digest_bytes(version, fields, sizeof fields);
    }
    return version;
}

/* Creating an EXR reader checks the file's last chunk. Other formats have to be decoded. */
static bool check_complete_file(const char *path, GError **error) {
    g_autoptr(HwImageFile) file = hw_open_image_file(path, error);
    if (!file)
        return false;
    if (!file->is_exr) {
        g_autoptr(HwImage) image = hw_read_image(path, HW_IMAGE_RGBA8, error);
        return image != nullptr;
    }
    HwExrReader *reader = hw_create_exr_reader(file, error);
    if (reader)
        hw_free_exr_reader(reader);
    else
        g_prefix_error(error, "%s: ", path);
    return reader != nullptr;
}

/* A frame is complete if its files are readable, and have not changed since the previous poll. */
static bool poll_frame(HwFollower *follower, const GPtrArray *sources, unsigned index) {
    FrameState *state = &follower->states[index];
    int frame = g_array_index(follower->spec.frames, int, index);
    uint64_t version = read_frame_version(sources, frame);
    if (version != state->version) {
        g_free(state->read_error);
        follower->activity_time = hw_get_monotonic_seconds();
        *state = (FrameState){.version = version, .change_time = follower->activity_time};
        return false;
    }
    for (unsigned i = 0; version && !state->read_error && i < sources->len; i++) {
        g_autofree char *path = hw_get_source_path(sources->pdata[i], frame);
        g_autoptr(GError) error = nullptr;
        if (!check_complete_file(path, &error))
            state->read_error = g_strdup(error->message);
    }
    if (state->read_error && hw_get_monotonic_seconds() - state->change_time > CORRUPTION_WARNING_SECONDS)
        hw_warn(follower->spec.shot->warnings, "still waiting for frame %d: %s", frame, state->read_error);
    return version && !state->read_error;
}

static void poll_frames(HwFollower *follower, const GPtrArray *sources, unsigned max_count, GArray *indices) {
    bool is_blocked = false;
    for (unsigned i = 0; i < follower->spec.frames->len && indices->len < max_count; i++) {
        FrameState *state = &follower->states[i];
        /* Behind a missing frame, the later ones are polled once, which lets them be returned together with it. */
        if (state->is_returned || (is_blocked && state->version))
            continue;
        state->is_returned = poll_frame(follower, sources, i) && !is_blocked;
        if (state->is_returned)
            g_array_append_val(indices, i);
        else
            is_blocked = follower->spec.in_order;
    }
}

static void fail_timeout(HwFollower *follower, const GPtrArray *sources, GError **error) {
    g_autoptr(GArray) missing = g_array_new(false, false, sizeof(int));
    const char *read_error = nullptr;
    for (unsigned i = 0; i < follower->spec.frames->len; i++) {
        if (follower->states[i].is_returned || poll_frame(follower, sources, i))
            continue;
        g_array_append_val(missing, g_array_index(follower->spec.frames, int, i));
        read_error = read_error ? read_error : follower->states[i].read_error;
    }
    g_autofree char *frames = hw_format_frames(missing);
    bool is_plural = missing->len > 1;
    hw_fail(error, HW_ERROR_INPUT, "%s: %s %s %s missing or incomplete after --follow-timeout %g%s%s",
            (char *)follower->patterns->pdata[0], is_plural ? "frames" : "frame", frames, is_plural ? "are" : "is",
            follower->spec.timeout, read_error ? "; " : "", read_error ? read_error : "");
}

GArray *hw_wait_for_frames(HwFollower *follower, unsigned max_count, GError **error) {
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(unsigned));
    follower->activity_time = hw_get_monotonic_seconds();
    while (hw_check_canceled(follower->spec.canceled, error)) {
        double poll_time = hw_get_monotonic_seconds();
        g_autoptr(GPtrArray) sources = list_sources(follower);
        poll_frames(follower, sources, max_count, indices);
        if (indices->len > 0)
            return g_steal_pointer(&indices);
        if (follower->spec.timeout > 0 && poll_time - follower->activity_time >= follower->spec.timeout) {
            fail_timeout(follower, sources, error);
            break;
        }
        g_usleep(POLL_INTERVAL_MICROSECONDS);
    }
    return nullptr;
}

void hw_free_follower(HwFollower *follower) {
    for (unsigned i = 0; i < follower->spec.frames->len; i++)
        g_free(follower->states[i].read_error);
    g_free(follower->states);
    g_ptr_array_unref(follower->patterns);
    g_free(follower);
}
