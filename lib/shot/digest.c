#include "shot/digest.h"

#include "analysis/decode_sample.h"
#include "analysis/rounding.h"
#include "core/digest.h"
#include "mask/rasterize.h"
#include "shot/convention_options.h"
#include "shot/profile_json.h"
#include "shot/shot_private.h"

#include <string.h>

/* Returns the position of a source among the passes' sources, sorted by file name and then by path. It tells sources
 * apart, and is the same for a copy in another directory. */
static int compute_source_rank(const HwPassBindings *bindings, int source) {
    const char *path = hw_get_bound_source(bindings, source)->path;
    g_autofree char *name = g_path_get_basename(path);
    int rank = 0;
    for (int i = 0; i < bindings->pass_source_count; i++) {
        const char *other_path = hw_get_bound_source(bindings, i)->path;
        g_autofree char *other_name = g_path_get_basename(other_path);
        int order = strcmp(other_name, name);
        rank += (order ? order : strcmp(other_path, path)) < 0;
    }
    return rank;
}

uint64_t hw_digest_shot_settings(const HwShot *shot) {
    const HwPassBindings *bindings = shot->bindings;
    const HwConventions *overrides = &shot->settings.option_conventions;
    const double numbers[] = {overrides->depth_range[0],     overrides->depth_range[1], overrides->background,
                              shot->settings.exposure + 0.0, shot->settings.fov,        bindings->renderer,
                              bindings->pixel_aspect_ratio};
    uint64_t digest =
        hw_digest_exposure_curve(hw_digest_bytes(0, numbers, sizeof numbers), &shot->settings.exposure_curve);
    digest = hw_digest_bytes(digest, overrides->values, sizeof overrides->values);
    digest = hw_digest_bytes(digest, &bindings->color.digest, sizeof bindings->color.digest);
    digest = hw_digest_string(digest, bindings->view_layer);
    digest = hw_digest_string(digest, bindings->stereo_view ? bindings->stereo_view : "");
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++) {
        const HwPassBinding *binding = &bindings->passes[pass];
        if (!binding->layer)
            continue;
        const double properties[] = {pass, compute_source_rank(bindings, binding->source), binding->includes_albedo,
                                     binding->gray_albedo, binding->is_mist};
        digest = hw_digest_string(hw_digest_bytes(digest, properties, sizeof properties), binding->layer);
    }
    return digest;
}

uint64_t hw_digest_shot_profile(const HwShot *shot) {
    /* A depth that is background in every file has no effect, and is detected only where the background is in view. */
    HwConventions conventions = shot->profile.detection.conventions;
    if (conventions.background != 0 && !hw_is_valid_depth(conventions.background))
        conventions.background = NAN;
    json_auto_t *profile = hw_serialize_profile(&shot->profile, shot->bindings);
    json_object_set_new(profile, "conventions", hw_serialize_conventions(&conventions));
    g_autofree char *text = json_dumps(profile, JSON_SORT_KEYS | JSON_REAL_PRECISION(HW_PROFILE_DIGITS));
    return hw_digest_string(0, text);
}

/* `image_digests` has an item for each source of the passes. */
static bool digest_passes(const HwShot *shot, int frame, const uint64_t *image_digests, uint64_t *digest,
                          GError **error) {
    const HwPassBindings *bindings = shot->bindings;
    HwCameraMetadata metadata;
    if (!hw_get_shot_camera(shot, frame, &metadata, error))
        return false;
    metadata.camera.orthographic &= metadata.has_lens; /* the profile has the projection, with or without --shot */
    *digest = hw_digest_bytes(metadata.has_pose | metadata.has_lens << 1, &metadata.camera, sizeof metadata.camera);
    *digest = hw_digest_bytes(*digest, &(double){hw_sample_exposure_curve(&shot->settings.exposure_curve, frame)},
                              sizeof(double));

    uint64_t pass_digests[HW_PASS_COUNT];
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        pass_digests[pass] = hw_has_pass(bindings, pass) ? image_digests[bindings->passes[pass].source] : 0;
    *digest = hw_digest_bytes(*digest, pass_digests, sizeof pass_digests);

    /* A source without a bound pass may still provide the header's camera or a Cryptomatte. */
    for (int source = 0; source < bindings->pass_source_count; source++) {
        bool is_bound = false;
        for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
            is_bound |= hw_has_pass(bindings, pass) && bindings->passes[pass].source == source;
        if (!is_bound)
            *digest = hw_digest_bytes(*digest, &image_digests[source], sizeof *image_digests);
    }
    return true;
}

static bool digest_source_files(const HwShot *shot, int frame, int source_count, uint64_t *image_digests,
                                GError **error) {
    for (int i = 0; i < source_count; i++)
        if (!hw_digest_source_frame(hw_get_bound_source(shot->bindings, i), frame, &image_digests[i], error))
            return false;
    return true;
}

/* Sets all `digests`, but without the masks' Cryptomatte ids. */
static bool combine_digests(const HwShot *shot, int frame, const uint64_t *image_digests, uint64_t *digests,
                            GError **error) {
    for (unsigned i = 0; i < shot->mask_sources->len; i++)
        digests[1 + i] = hw_digest_mask_source(shot->mask_sources->pdata[i], image_digests);
    return digest_passes(shot, frame, image_digests, &digests[0], error);
}

bool hw_digest_open_frame(const HwShot *shot, const HwFrame *frame, const GPtrArray *masks, uint64_t *digests,
                          GError **error) {
    g_autofree uint64_t *image_digests = g_new0(uint64_t, frame->images->len);
    for (int i = 0; i < (int)frame->images->len; i++)
        if (!hw_digest_image_file(hw_get_frame_image(frame, i), &image_digests[i], error))
            return false;
    if (!combine_digests(shot, frame->number, image_digests, digests, error))
        return false;
    for (unsigned i = 0; i < masks->len; i++)
        digests[1 + i] = hw_digest_mask_ids(digests[1 + i], masks->pdata[i]);
    return true;
}

static bool uses_cryptomatte(const HwShot *shot) {
    for (unsigned i = 0; i < shot->mask_sources->len; i++)
        if (((const HwMaskSource *)shot->mask_sources->pdata[i])->cryptomatte_patterns->len > 0)
            return true;
    return false;
}

bool hw_digest_shot_frame(const HwShot *shot, int frame, uint64_t *digests, GError **error) {
    /* Only Cryptomatte ids need the headers. Opening a frame of a video would decode it. */
    if (uses_cryptomatte(shot)) {
        g_autoptr(HwFrame) images = hw_open_frame(shot->bindings, frame, error);
        g_autoptr(GPtrArray) masks = images ? hw_create_frame_masks(shot, images, nullptr, error) : nullptr;
        return masks && hw_digest_open_frame(shot, images, masks, digests, error);
    }
    int source_count = (int)shot->bindings->sources->len;
    g_autofree uint64_t *image_digests = g_new0(uint64_t, source_count);
    return digest_source_files(shot, frame, source_count, image_digests, error) &&
           combine_digests(shot, frame, image_digests, digests, error);
}

bool hw_digest_shot_passes(const HwShot *shot, int frame, uint64_t *digest, GError **error) {
    int source_count = shot->bindings->pass_source_count;
    g_autofree uint64_t *image_digests = g_new0(uint64_t, source_count);
    return digest_source_files(shot, frame, source_count, image_digests, error) &&
           digest_passes(shot, frame, image_digests, digest, error);
}
