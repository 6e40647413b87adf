/* A shot: the user's render passes, read as one canonical G-buffer per frame. */
#pragma once

#include "color/color_management.h"
#include "core/warnings.h"
#include "gbuffer/gbuffer.h"

/* An option that selects passes or specifies their meaning, such as {"depth-kind", "planar"}. */
typedef struct {
    const char *key, *value;
} HwShotOptionValue;

typedef struct {
    const char *input;                    /* a file, sequence or directory; null if the options name the passes */
    const GArray *frames;                 /* int: the frames to read; null for the whole range on disk */
    HwWarnings *warnings;                 /* must outlive the shot; may be null */
    const HwShotOptionValue *option_list; /* ends with a null key; may be null. The last value of a key counts. */
    int thread_count;                     /* for sampling the profile; 0 is 1 */
} HwShotSpec;

typedef struct {
    int width, height;           /* of the passes as they are displayed, in square pixels */
    GArray *frames;              /* int, in the requested order. A still has only its own number. */
    int first_frame, last_frame; /* the range on disk */
    bool still;                  /* the same passes serve every frame */
    bool has_keyed_exposure;
    bool has_animated_masks; /* a mask that hw_select_shot_inputs added is a sequence or a video */
    bool equirectangular;    /* the projection */
    bool is_photo;           /* there is no normal, depth or position pass */
    int fps[2];              /* numerator and denominator; zeros if the input has no rate */
    HwPlaneSet planes;       /* those that are available */
    uint64_t name_digest;    /* of the first input's file name, without frame number and extension */
    const HwColorManagement *color;
} HwShotInfo;

typedef struct HwShot HwShot;

/* Finds the files, and samples a few frames for the shot profile (analysis/profile.h). Fails if a frame or a required
 * pass is missing. */
[[nodiscard]] HwShot *hw_open_shot(const HwShotSpec *spec, GError **error);

const HwShotInfo *hw_get_shot_info(const HwShot *shot);

/* Returns the G-buffer size for an output size. The passes are center-cropped to the output's aspect ratio, and
 * downsampled if they are larger than the output. */
void hw_get_gbuffer_size(const HwShot *shot, int output_width, int output_height, int *width, int *height);

/* Selects the planes and masks that are read, and checks that the shot can provide them. No read may be in progress. */
[[nodiscard]] bool hw_select_shot_inputs(HwShot *shot, const HwRequiredInputs *required_inputs, GError **error);

/* Fails if an animated mask lacks any of `frames`. Only a still needs it: its frames are chosen by the caller. */
[[nodiscard]] bool hw_check_mask_frames(const HwShot *shot, const GArray *frames, GError **error);

/* Fills a G-buffer that has the selected inputs and a size from hw_get_gbuffer_size. For a still, `frame` selects only
 * the frame of animated masks. Thread-safe. The result does not depend on `thread_count`. */
[[nodiscard]] bool hw_read_shot_frame(HwShot *shot, int frame, int thread_count, HwGBuffer *gbuffer, GError **error);

/* Also sets `digests` as hw_digest_shot_frame does (see digest.h), from the same open files as the pixels. */
[[nodiscard]] bool hw_read_and_digest_shot_frame(HwShot *shot, int frame, int thread_count, HwGBuffer *gbuffer,
                                                 uint64_t *digests, GError **error);

/* Returns the paths of all inputs of the requested frames, including masks. Free with g_strfreev. */
char **hw_list_shot_files(const HwShot *shot);

void hw_free_shot(HwShot *shot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwShot, hw_free_shot)
