#include "analysis/merge_profile.h"

#include "analysis/axes.h"
#include "analysis/detect.h"
#include "analysis/rounding.h"

#include <float.h>

/* With less geometry than this fraction of the image, a neighboring frame may have none. */
constexpr double MIN_DENSE_FRACTION = 0.05;
constexpr unsigned GEOMETRY_PASSES = 1U << HW_PASS_NORMAL | 1U << HW_PASS_DEPTH | 1U << HW_PASS_POSITION;

typedef struct {
    const HwFrameAnalysis *begin, *end;
    const HwFrameAnalysis *primary; /* the frame that supplies the conventions and the lens */
} Sample;

static bool has_geometry(const HwFrameAnalysis *frame) {
    return frame->scene.geometry_fraction > 0;
}

static bool is_dense(const HwFrameAnalysis *frame) {
    return frame->scene.geometry_fraction >= MIN_DENSE_FRACTION;
}

bool hw_is_analysis_conclusive(const HwFrameAnalysis *analysis) {
    return is_dense(analysis) && analysis->detection.is_well_conditioned &&
           hw_is_convention_confirmed(&analysis->detection, HW_CONVENTION_DEPTH_KIND);
}

/* Only the frames of the highest rank vote. */
static int rank_evidence(const HwFrameAnalysis *frame) {
    const HwDetectionResult *detection = &frame->detection;
    if (!has_geometry(frame))
        return -1;
    return (detection->camera_source >= HW_CAMERA_FROM_POSITION) << 2 | detection->is_well_conditioned << 1 |
           is_dense(frame);
}

/* Whether two frames decode the geometry alike. The up axis is decided separately. */
static bool have_same_hypothesis(const HwDetectionResult *a, const HwDetectionResult *b) {
    for (HwConventionKey key = 0; key < HW_CONVENTION_COUNT; key++)
        if (key != HW_CONVENTION_UP_AXIS && key != HW_CONVENTION_LIGHT_KIND &&
            a->conventions.values[key] != b->conventions.values[key])
            return false;
    return a->camera_source == b->camera_source && a->mist_exponent == b->mist_exponent &&
           ((a->parameters.passes ^ b->parameters.passes) & GEOMETRY_PASSES) == 0;
}

static bool agrees_with(const HwFrameAnalysis *frame, const HwFrameAnalysis *other) {
    return rank_evidence(frame) == rank_evidence(other) && have_same_hypothesis(&frame->detection, &other->detection);
}

static const HwFrameAnalysis *select_primary_frame(const Sample *sample) {
    const HwFrameAnalysis *best = sample->begin;
    int best_votes = 0;
    for (const HwFrameAnalysis *candidate = sample->begin; candidate < sample->end; candidate++) {
        int votes = 0;
        for (const HwFrameAnalysis *voter = sample->begin; voter < sample->end; voter++)
            votes += agrees_with(voter, candidate) ? 1 + __builtin_popcount(voter->detection.confirmed) : 0;
        int advantage = rank_evidence(candidate) - rank_evidence(best);
        if (advantage > 0 || (advantage == 0 && votes > best_votes)) {
            best = candidate;
            best_votes = votes;
        }
    }
    return best;
}

static HwUpAxis select_up_axis(const Sample *sample, const HwDetectionInput *input) {
    const HwDetectionResult *primary = &sample->primary->detection;
    if (!primary->up_axis_is_inferred)
        return primary->conventions.up_axis;
    g_autoptr(GArray) axes = g_array_new(false, false, sizeof(HwMatrix));
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++)
        if (agrees_with(frame, sample->primary))
            g_array_append_val(axes, frame->detection.camera.axes);
    return hw_infer_up_axis_from_cameras(&g_array_index(axes, HwMatrix, 0), (int)axes->len,
                                         hw_get_default_up_axis(input),
                                         input->bindings->renderer == HW_RENDERER_BLENDER);
}

/* What one frame shows holds for all: a color that is black in a fade, a blur that comes and goes, a background that
 * enters the view. */
static void merge_switches(const Sample *sample, HwDetectionResult *merged) {
    HwDecodeParameters *parameters = &merged->parameters;
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++) {
        const HwDetectionResult *detection = &frame->detection;
        const HwDecodeParameters *other = &detection->parameters;
        merged->position_contradicts_camera |= detection->position_contradicts_camera;
        if (!has_geometry(frame))
            continue;
        parameters->passes |= other->passes & ~GEOMETRY_PASSES;
        parameters->use_alpha |= other->use_alpha;
        if (!merged->conventions.light_kind)
            merged->conventions.light_kind = detection->conventions.light_kind;
        if (detection->conventions.depth_kind != merged->conventions.depth_kind ||
            ((other->passes ^ parameters->passes) & GEOMETRY_PASSES) != 0)
            continue;
        parameters->depth_is_noisy |= other->depth_is_noisy;
        parameters->depth_is_soft |= other->depth_is_soft;
        parameters->background_has_normals |= other->background_has_normals;
        parameters->infinite_depth_is_invalid &= other->infinite_depth_is_invalid;
        parameters->flip_back_faces |= other->flip_back_faces && agrees_with(frame, sample->primary);
        if (isnan(merged->conventions.background) && !isnan(detection->conventions.background)) {
            merged->conventions.background = detection->conventions.background;
            parameters->background = other->background;
            parameters->geometry_is_premultiplied = other->geometry_is_premultiplied;
        }
    }
    parameters->background_has_normals &= !parameters->depth_is_noisy;
}

static bool is_zoom(const Sample *sample) {
    constexpr double MIN_ZOOM_RATIO = 1.1; /* above the error of a fit to an imprecise depth */
    double min_scale = INFINITY, max_scale = 0;
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++) {
        if (frame->detection.lens_known && agrees_with(frame, sample->primary)) {
            min_scale = fmin(min_scale, frame->detection.camera.scale);
            max_scale = fmax(max_scale, frame->detection.camera.scale);
        }
    }
    return max_scale > MIN_ZOOM_RATIO * min_scale;
}

static void round_lens(HwCamera *camera, int digit_count) {
    constexpr double SENSOR_WIDTH = 36; /* mm: focal lengths are round numbers in this unit */
    double unit = camera->orthographic ? 1 : SENSOR_WIDTH;
    camera->scale = hw_round_to_digits(hw_round_to_digits(camera->scale * unit, digit_count) / unit, HW_PROFILE_DIGITS);
    for (int i = 0; i < 2; i++)
        camera->center[i] = hw_round_to_step(camera->center[i], pow(10, -digit_count));
}

static HwVector round_vector(HwVector vector, double step) {
    return (HwVector){hw_round_to_step(vector.x, step), hw_round_to_step(vector.y, step),
                      hw_round_to_step(vector.z, step)};
}

static void round_pose(HwCamera *camera) {
    constexpr double AXIS_STEP = 1e-4;
    constexpr double RELATIVE_EYE_STEP = 1e-3;
    for (int i = 0; i < 3; i++)
        camera->axes.row[i] = round_vector(camera->axes.row[i], AXIS_STEP);
    camera->eye = round_vector(camera->eye, RELATIVE_EYE_STEP * hw_round_to_power(fmax(hw_length(camera->eye), 1), 10));
}

/* With too little geometry in all sampled frames, nothing speaks against the position pass, which the others may show.
 */
static bool should_trust_positions(const Sample *sample, const HwDetectionInput *input) {
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++)
        if (is_dense(frame) || frame->detection.camera_source >= HW_CAMERA_FROM_POSITION)
            return false;
    return input->passes[HW_PASS_POSITION].image && sample->end - sample->begin > 1;
}

static void select_camera_rules(const Sample *sample, const HwDetectionInput *input, HwShotProfile *profile) {
    HwDetectionResult *merged = &profile->detection;
    if (should_trust_positions(sample, input)) {
        merged->camera_source = HW_CAMERA_FROM_POSITION;
        merged->parameters.passes |= !hw_uses_pass(&merged->parameters, HW_PASS_DEPTH) << HW_PASS_POSITION;
    }
    HwCameraSource source = merged->camera_source;
    bool has_world_normals = merged->conventions.normal_space == HW_SPACE_WORLD;
    bool is_pose_fitted = source == HW_CAMERA_FROM_POSITION || (source == HW_CAMERA_FROM_NORMALS && has_world_normals);
    profile->has_pose = source == HW_CAMERA_ASSUMED && has_world_normals;
    if (is_pose_fitted && sample->end - sample->begin > 1) {
        for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++) {
            bool is_fitted = frame->detection.camera_source >= MIN(source, HW_CAMERA_FROM_POSITION);
            profile->has_pose |= !is_fitted;
            profile->scene.fixed_background |= !is_fitted || !frame->detection.is_well_conditioned || !is_dense(frame);
            profile->fixed_heading |= source == HW_CAMERA_FROM_NORMALS && !frame->detection.is_well_conditioned;
        }
    }
    /* A position pass determines the lens as exactly as the pose. */
    bool is_lens_fitted = source == HW_CAMERA_FROM_POSITION || (source != HW_CAMERA_ASSUMED && is_zoom(sample));
    profile->lens_source = merged->has_user_lens       ? HW_LENS_FROM_USER
                           : merged->lens_is_specified ? HW_LENS_FROM_HEADER
                           : is_lens_fitted            ? HW_LENS_FITTED
                                                       : HW_LENS_CONSTANT;
    profile->has_lens = !merged->lens_is_specified && (source != HW_CAMERA_FROM_POSITION || profile->has_pose);
    if (merged->camera.equirectangular) {
        profile->lens_source = HW_LENS_CONSTANT;
        profile->has_lens = false;
    }
    /* A lone still has no other chunk to agree with. */
    bool is_lone_still = input->bindings->is_still && sample->end - sample->begin == 1;
    bool is_imprecise = hw_uses_pass(&merged->parameters, HW_PASS_DEPTH) && hw_has_8_bit_depth(input);
    round_lens(&merged->camera, is_lone_still ? HW_PROFILE_DIGITS : is_imprecise ? 2 : 3);
    round_pose(&merged->camera);
}

/* Returns the first frame after a fade-in, or else the first frame. */
static const HwFrameAnalysis *skip_fade_in(const Sample *sample) {
    constexpr double MIN_RISE = 1; /* stops */
    const HwFrameAnalysis *selected = nullptr;
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++) {
        if (!frame->scene.has_light)
            continue;
        if (selected && selected->scene.suggested_exposure - frame->scene.suggested_exposure < MIN_RISE)
            break;
        selected = frame;
    }
    return selected ? selected : sample->begin;
}

static HwSceneStatistics merge_scene_statistics(const Sample *sample, const HwDetectionResult *merged) {
    const HwFrameAnalysis *lit = skip_fade_in(sample), *background = nullptr;
    HwSceneStatistics statistics = lit->scene.statistics;
    statistics.scale = 0;
    for (const HwFrameAnalysis *frame = sample->begin; frame < sample->end; frame++) {
        if (statistics.scale == 0 && agrees_with(frame, sample->primary) &&
            frame->detection.conventions.up_axis == merged->conventions.up_axis)
            statistics.scale = frame->scene.statistics.scale;
        if (frame->scene.has_background && (!background || background < lit))
            background = frame;
    }
    const HwSceneStatistics *source = &(background ? background : lit)->scene.statistics;
    statistics.background_variation = source->background_variation;
    statistics.has_background_color = source->has_background_color;
    statistics.background_color = source->background_color;
    return statistics;
}

HwShotProfile hw_merge_frame_analyses(const HwFrameAnalysis *frames, int frame_count, const HwDetectionInput *input) {
    Sample sample = {frames, frames + frame_count};
    sample.primary = select_primary_frame(&sample);
    HwShotProfile profile = {.detection = sample.primary->detection};
    HwConventions *conventions = &profile.detection.conventions;
    conventions->up_axis = select_up_axis(&sample, input);
    for (int i = 0; i < 2; i++)
        conventions->depth_range[i] = hw_round_to_digits(conventions->depth_range[i], FLT_DECIMAL_DIG);
    HwDecodeParameters *parameters = &profile.detection.parameters;
    parameters->depth_origin = hw_round_to_digits(parameters->depth_origin, HW_PROFILE_DIGITS);
    merge_switches(&sample, &profile.detection);
    profile.scene = merge_scene_statistics(&sample, &profile.detection);
    select_camera_rules(&sample, input, &profile);
    return profile;
}
