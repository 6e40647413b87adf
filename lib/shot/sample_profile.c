#include "shot/sample_profile.h"

#include "analysis/complete_parameters.h"
#include "analysis/detect.h"
#include "analysis/detect_depth_encoding.h"
#include "analysis/merge_profile.h"
#include "gbuffer/decode_frame.h"
#include "input/retained_chunks.h"
#include "shot/sibling_frames.h"

/* From the first frame on disk. They do not depend on the shot's length, so that appending frames keeps them. */
static const int FRAME_OFFSETS[] = {0, 2, 8, 32, 128};
/* Formats other than EXR cannot be read in part, and a video must be decoded from a keyframe. */
constexpr int MAX_OFFSET_IF_EXPENSIVE = 8;
/* If those frames leave a doubt, the shot is searched in this many equal steps. */
constexpr int SEARCH_STEP_COUNT = 16;

typedef struct {
    const HwShot *shot;
    HwPassBindings bindings; /* borrows from the shot, but for the sources of a still's siblings */
    const GArray *frames;    /* int: those on disk; null for a still without siblings */
    bool is_exr, has_video;
    GArray *analyses; /* HwFrameAnalysis */
    bool has_conclusive_frame;
} Sampler;

static bool analyze_frame(const HwShot *shot, const HwFrame *frame, bool is_coarse, HwFrameAnalysis *analysis,
                          GError **error) {
    HwDetectionInput input;
    hw_init_detection_input(shot, frame, &input);
    /* A shot file need have only the cameras of the requested frames. */
    if (!hw_get_user_camera(&shot->settings, frame->number, &input.user_camera, error))
        return false;
    g_autoptr(HwSampleGrid) grid = hw_sample_frame(&input, is_coarse, shot->thread_count, error);
    if (!grid)
        return false;
    *analysis = (HwFrameAnalysis){.number = frame->number, .is_color_mapped = hw_is_depth_color_mapped(grid)};
    hw_detect_conventions(&input, grid, &analysis->detection);
    HwDecodeParameters parameters =
        hw_complete_decode_parameters(&analysis->detection, &input, &analysis->detection.camera, false);
    analysis->scene = hw_measure_scene(grid, &parameters);
    return true;
}

static HwFrameAnalysis *get_analysis(const Sampler *sampler, unsigned index) {
    return &g_array_index(sampler->analyses, HwFrameAnalysis, index);
}

static bool add_frame(Sampler *sampler, int number, GError **error) {
    for (unsigned i = 0; i < sampler->analyses->len; i++)
        if (get_analysis(sampler, i)->number == number)
            return true;
    /* A still's own images keep their decoded pixels for the conversion. */
    const HwPassBindings *own_bindings = sampler->shot->bindings;
    bool is_own_still = own_bindings->is_still && number == own_bindings->reference_frame->number;
    g_autoptr(HwFrame) frame = hw_open_frame(is_own_still ? own_bindings : &sampler->bindings, number, error);
    HwFrameAnalysis analysis;
    bool is_coarse = sampler->has_conclusive_frame && sampler->is_exr;
    if (!frame || !analyze_frame(sampler->shot, frame, is_coarse, &analysis, error) ||
        (is_coarse && !hw_is_analysis_conclusive(&analysis) &&
         !analyze_frame(sampler->shot, frame, false, &analysis, error)))
        return false;
    sampler->has_conclusive_frame |= hw_is_analysis_conclusive(&analysis);
    g_array_append_val(sampler->analyses, analysis);
    return true;
}

static void add_frame_at_index(Sampler *sampler, unsigned index) {
    (void)add_frame(sampler, g_array_index(sampler->frames, int, index), nullptr);
}

/* Whether no frame shows geometry, or it recedes from a fitted camera's view so far that other frames may show none. */
static bool needs_search(const Sampler *sampler) {
    constexpr double MAX_RECEDED_RATIO = 0.6;
    double min_fraction = 1, max_fraction = 0;
    bool are_all_fitted = sampler->is_exr;
    for (unsigned i = 0; i < sampler->analyses->len; i++) {
        const HwFrameAnalysis *analysis = get_analysis(sampler, i);
        min_fraction = fmin(min_fraction, analysis->scene.geometry_fraction);
        max_fraction = fmax(max_fraction, analysis->scene.geometry_fraction);
        are_all_fitted &=
            hw_is_analysis_conclusive(analysis) && analysis->detection.camera_source < HW_CAMERA_FROM_HEADER;
    }
    return max_fraction == 0 || (are_all_fitted && min_fraction < MAX_RECEDED_RATIO * max_fraction);
}

static void sample_sequence(Sampler *sampler) {
    const int *numbers = (const int *)(void *)sampler->frames->data;
    unsigned count = sampler->frames->len, index = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FRAME_OFFSETS); i++) {
        while (index < count && numbers[index] - numbers[0] < FRAME_OFFSETS[i])
            index++;
        if (index < count && (sampler->is_exr || FRAME_OFFSETS[i] <= MAX_OFFSET_IF_EXPENSIVE))
            add_frame_at_index(sampler, index);
    }
    if (sampler->is_exr)
        add_frame_at_index(sampler, count / 2);
    if (!sampler->has_video)
        add_frame_at_index(sampler, count - 1);
    for (unsigned step = 1; step < SEARCH_STEP_COUNT && needs_search(sampler); step++)
        add_frame_at_index(sampler, step * count / SEARCH_STEP_COUNT);
}

static int compare_analyses(const void *a, const void *b) {
    return hw_compare_frames(&((const HwFrameAnalysis *)a)->number, &((const HwFrameAnalysis *)b)->number);
}

static bool check_depth_is_gray(const Sampler *sampler, GError **error) {
    const HwPassBindings *bindings = &sampler->bindings;
    for (unsigned i = 0; i < sampler->analyses->len; i++) {
        const HwFrameAnalysis *analysis = get_analysis(sampler, i);
        if (!analysis->is_color_mapped)
            continue;
        g_autofree char *path =
            hw_get_source_path(hw_get_bound_source(bindings, bindings->passes[HW_PASS_DEPTH].source), analysis->number);
        return hw_fail(error, HW_ERROR_INPUT,
                       "%s: the depth is color-mapped, so its values are not distances; save it as gray, with 16 bits "
                       "or as EXR, or pass --depth none",
                       path);
    }
    return true;
}

static void set_still_retention(const HwPassBindings *bindings, bool is_enabled) {
    for (int i = 0; i < bindings->pass_source_count && bindings->is_still; i++)
        hw_set_chunk_retention(hw_get_frame_image(bindings->reference_frame, i), is_enabled);
}

bool hw_sample_shot_profile(HwShot *shot, GError **error) {
    g_autoptr(GPtrArray) siblings = hw_open_sibling_sources(shot->bindings);
    g_autoptr(GArray) analyses = g_array_new(false, false, sizeof(HwFrameAnalysis));
    Sampler sampler = {.shot = shot, .bindings = *shot->bindings, .is_exr = true, .analyses = analyses};
    if (siblings)
        sampler.bindings.sources = siblings;
    const HwFrame *reference = shot->bindings->reference_frame;
    for (int i = 0; i < shot->bindings->pass_source_count; i++) {
        const HwSource *source = hw_get_bound_source(&sampler.bindings, i);
        sampler.frames = sampler.frames || source->still ? sampler.frames : source->frames;
        sampler.is_exr &= hw_get_frame_image(reference, i)->is_exr;
        sampler.has_video |= source->video != nullptr;
    }
    set_still_retention(shot->bindings, true);
    if (sampler.frames)
        sample_sequence(&sampler);
    bool has_analysis = analyses->len > 0 || add_frame(&sampler, reference->number, error);
    set_still_retention(shot->bindings, false);
    if (!has_analysis || !check_depth_is_gray(&sampler, error))
        return false;

    g_array_sort(analyses, compare_analyses);
    for (unsigned i = 0; i < analyses->len; i++)
        g_array_append_val(shot->sampled_frames, get_analysis(&sampler, i)->number);
    HwDetectionInput input;
    hw_init_detection_input(shot, reference, &input);
    shot->profile = hw_merge_frame_analyses(get_analysis(&sampler, 0), (int)analyses->len, &input);
    return true;
}
