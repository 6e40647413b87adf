#include "gbuffer/decode_frame.h"

#include "analysis/complete_parameters.h"
#include "gbuffer/apply_view.h"
#include "gbuffer/convert.h"
#include "gbuffer/sample_passes.h"

static HwPassSize get_pass_size(const HwDetectionInput *input) {
    return (HwPassSize){input->bindings->width, input->bindings->height, input->bindings->pixel_aspect_ratio};
}

static HwSampleGrid *create_grid(HwPassSize size, bool is_coarse) {
    return hw_create_sample_grid(size.width, size.height, size.pixel_aspect_ratio, is_coarse);
}

/* `passes` has bits 1 << HwPass. */
static HwSampleGrid *sample_passes(const HwDetectionInput *input, unsigned passes, bool is_coarse, int thread_count,
                                   GError **error) {
    HwChannelBinding bindings[HW_PASS_COUNT] = {};
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (passes & 1U << pass)
            bindings[pass] = input->passes[pass];
    g_autoptr(HwSampleGrid) grid = create_grid(get_pass_size(input), is_coarse);
    HwConversion conversion = {.passes = bindings, .size = get_pass_size(input), .sample_grid = grid};
    return !passes || hw_fill_sample_grid(&conversion, thread_count, error) ? g_steal_pointer(&grid) : nullptr;
}

HwSampleGrid *hw_sample_frame(const HwDetectionInput *input, bool is_coarse, int thread_count, GError **error) {
    return sample_passes(input, ~0U, is_coarse, thread_count, error);
}

static bool fit_camera(const HwDecodeRequest *request, HwFrameCamera *camera, GError **error) {
    unsigned passes = hw_get_camera_fit_passes(request->profile, request->input);
    g_autoptr(HwSampleGrid) grid = sample_passes(request->input, passes, false, request->thread_count, error);
    if (grid)
        *camera = hw_solve_frame_camera(request->profile, request->input, grid);
    return grid != nullptr;
}

bool hw_decode_frame(const HwDecodeRequest *request, HwGBuffer *gbuffer, HwFrameCamera *camera, GError **error) {
    const HwDetectionInput *input = request->input;
    const HwShotProfile *profile = request->profile;
    HwPassSize size = get_pass_size(input);
    *camera = hw_solve_frame_camera(profile, input, &(HwSampleGrid){});
    HwConversion conversion = {.passes = input->passes,
                               .parameters = &camera->parameters,
                               .mattes = request->mattes,
                               .planes = request->planes,
                               .exposure_gain = (float)exp2(request->exposure),
                               .view = input->bindings->color.view,
                               .size = size,
                               .crop = hw_compute_center_crop(size, gbuffer->width, gbuffer->height)};

    /* Unless the conversion needs the camera, it collects the samples for the fit, so that the file is read once. */
    bool needs_fit = hw_get_camera_fit_passes(profile, input) != 0;
    bool fits_afterward = needs_fit && !profile->fixed_heading && hw_can_sample_while_converting(&conversion) &&
                          !hw_conversion_needs_camera(&camera->parameters, profile->detection.conventions.normal_space);
    g_autoptr(HwSampleGrid) grid = conversion.sample_grid = fits_afterward ? create_grid(size, false) : nullptr;
    if ((needs_fit && !fits_afterward && !fit_camera(request, camera, error)) ||
        !hw_convert_frame(&conversion, request->thread_count, gbuffer, error))
        return false;
    if (fits_afterward) {
        *camera = hw_solve_frame_camera(profile, input, grid);
        conversion.sample_grid = nullptr;
        /* Only a cut to an orthographic camera changes the pixels. */
        if (camera->parameters.camera.orthographic &&
            !hw_convert_frame(&conversion, request->thread_count, gbuffer, error))
            return false;
    }
    gbuffer->camera = hw_crop_camera(&camera->parameters.camera, size, conversion.crop);
    gbuffer->scene = profile->scene;
    gbuffer->scene.exposure = request->exposure;
    if (conversion.view)
        hw_apply_view_to_scene(conversion.view, &gbuffer->scene);
    return true;
}
