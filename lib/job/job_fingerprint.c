#include "job/job_fingerprint.h"

#include "core/digest.h"
#include "core/frame_range.h"
#include "shot/digest.h"

static bool init_video_fields(const HwJob *job, const HwShotInfo *shot, HwFingerprint *fingerprint, GError **error) {
    if (!shot->still) {
        fingerprint->shot_first_frame = shot->first_frame;
        fingerprint->shot_frame_count = shot->last_frame - shot->first_frame + 1;
    }
    return hw_set_fingerprint_timeline(fingerprint, job->frames, job->spec.frame_step, job->spec.audio_path, error);
}

bool hw_init_target_fingerprints(HwJob *job, GError **error) {
    const HwShot *shot = hw_get_prefetcher_shot(job->spec.prefetcher);
    const HwShotInfo *info = hw_get_shot_info(shot);
    HwFingerprint fingerprint = {.bindings_digest = hw_digest_shot_settings(shot),
                                 .profile_digest = hw_digest_shot_profile(shot),
                                 .encoding_digest = hw_digest_format(job->spec.format),
                                 .frame_rate = job->frame_rate,
                                 .shot_name_digest = info->name_digest};
    if (job->spec.format->container->type != HW_FILE_VIDEO)
        fingerprint.is_default_frame_rate = !job->spec.frame_rate.num && !info->fps[0];
    else if (!init_video_fields(job, info, &fingerprint, error))
        return false;
    for (unsigned i = 0; i < job->targets->len; i++) {
        fingerprint.preset_digest = hw_digest_string(hw_digest_preset(job->renderer, (int)i), HW_VERSION);
        ((HwOutputTarget *)job->targets->pdata[i])->fingerprint = fingerprint;
    }
    return true;
}

/* Returns 0 if the frame is not on disk, or is unreadable. */
static uint64_t digest_passes(const HwJob *job, int64_t frame) {
    uint64_t digest = 0;
    bool found = ABS(frame) <= HW_MAX_FRAME_NUMBER &&
                 hw_digest_shot_passes(hw_get_prefetcher_shot(job->spec.prefetcher), hw_get_held_frame(job, (int)frame),
                                       &digest, nullptr);
    return found ? digest : 0;
}

void hw_digest_adjacent_frames(HwJob *job) {
    const HwFingerprint *range = &((const HwOutputTarget *)job->targets->pdata[0])->fingerprint;
    if (range->frame_step == 0)
        return;
    uint64_t previous_digest = digest_passes(job, (int64_t)range->first_frame - range->frame_step);
    uint64_t next_digest = digest_passes(job, range->first_frame + (int64_t)range->frame_count * range->frame_step);
    for (unsigned i = 0; i < job->targets->len; i++) {
        HwOutputTarget *target = job->targets->pdata[i];
        if (target->skipped_count == 0) {
            target->fingerprint.start.outer_digest = previous_digest;
            target->fingerprint.end.outer_digest = next_digest;
        }
    }
}

uint64_t hw_digest_frame_content(const HwJob *job, unsigned preset_index, unsigned frame_index,
                                 const uint64_t *input_digests) {
    /* Not the frame number, so that the files of a held image are identical and are encoded once. */
    int frame = hw_get_held_frame(job, g_array_index(job->frames, int, frame_index));
    uint64_t time_digest = hw_digest_time_inputs(job->renderer, (int)preset_index, frame);
    uint64_t digest = hw_digest_bytes(input_digests[0], &time_digest, sizeof time_digest);
    const uint64_t *mask_digests = input_digests + 1;
    g_autoptr(GArray) mask_indices = hw_list_preset_masks(job->renderer, (int)preset_index);
    for (unsigned i = 0; i < mask_indices->len; i++)
        digest = hw_digest_bytes(digest, &mask_digests[g_array_index(mask_indices, unsigned, i)], sizeof(uint64_t));
    return digest;
}

HwFingerprint hw_record_rendered_frames(HwJob *job, unsigned preset_index, unsigned first_index, unsigned frame_count,
                                        const uint64_t *input_digests) {
    HwOutputTarget *target = job->targets->pdata[preset_index];
    uint64_t content_digest = hw_digest_frame_content(job, preset_index, first_index, input_digests);
    HwFingerprint fingerprint = target->fingerprint;
    if (job->spec.format->container->type == HW_FILE_VIDEO) {
        for (unsigned index = first_index; index < first_index + frame_count; index++)
            hw_add_frame_content(&fingerprint, g_array_index(job->frames, int, index), content_digest);
        if (first_index == 0)
            fingerprint.start.inner_digest = input_digests[0];
        fingerprint.end.inner_digest = input_digests[0];
    } else {
        fingerprint.content_digest = content_digest;
    }
    if (target->paths->len == 1)
        target->fingerprint = fingerprint;
    return fingerprint;
}
