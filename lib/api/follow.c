/* hatchwash_wait_for_shot. */
#include "context.h"
#include "job/follower.h"
#include "shot.h"

#include <hatchwash/job.h>

static bool wait_for_any_frame(HatchwashContext *context, const HatchwashShotSpec *spec, double timeout, int *frame,
                               GError **error) {
    if (!spec->frames)
        return hw_fail(error, HW_ERROR_USAGE, "--follow needs the frames to wait for; add --frames, such as 1-120");
    g_auto(HwOwnedShotSpec) shot = {};
    if (!hw_convert_shot_spec(spec, context->warnings, &shot, error))
        return false;
    g_autoptr(HwFollower) follower = hw_create_follower(
        &(HwFollowerSpec){
            .shot = &shot.spec, .frames = shot.frames, .timeout = timeout, .canceled = &context->canceled},
        error);
    g_autoptr(GArray) indices = follower ? hw_wait_for_frames(follower, 1, error) : nullptr;
    if (indices)
        *frame = g_array_index(shot.frames, int, g_array_index(indices, unsigned, 0));
    return indices != nullptr;
}

HatchwashStatus hatchwash_wait_for_shot(HatchwashContext *context, const HatchwashShotSpec *spec, double timeout,
                                        HatchwashShot **shot) {
    if (shot)
        *shot = nullptr;
    int frame = 0;
    if (!hw_begin_media_call(context) || !HW_REQUIRE(context, spec) || !HW_REQUIRE(context, shot) ||
        !wait_for_any_frame(context, spec, timeout, &frame, &context->error))
        return hw_get_call_status(context);
    g_autofree char *frames = g_strdup_printf("%d", frame);
    HatchwashShotSpec first_frame = *spec;
    first_frame.frames = frames;
    return hatchwash_open_shot(context, &first_frame, shot);
}
