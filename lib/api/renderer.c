#include "renderer.h"

#include "context.h"
#include "core/limits.h"
#include "core/progress.h"
#include "device.h"
#include "job/job.h"
#include "memory_shot.h"
#include "output/image_encoder.h"
#include "preset.h"

#include <math.h>

static_assert((HwTransparency)HATCHWASH_OPAQUE == HW_OPAQUE &&
              (HwTransparency)HATCHWASH_TRANSPARENT_PAPER == HW_TRANSPARENT_PAPER &&
              (HwTransparency)HATCHWASH_TRANSPARENT_BACKGROUND == HW_TRANSPARENT_BACKGROUND);

static const int bytes_per_pixel[] = {[HATCHWASH_RGBA8] = 4, [HATCHWASH_RGBA16] = 8, [HATCHWASH_RGBA_FLOAT] = 16};

struct HatchwashRenderer {
    HatchwashDevice *device;
    HwPresetList presets;
    HwRenderSpec spec; /* the sizes, planes and format are those of the last frame */

    /* These three are created for `spec`, and reused while it stays the same. */
    HwRenderer *renderer;
    HwGBuffer *gbuffer;
    HwImage *image;
};

typedef struct {
    const HatchwashContext *context;
    HatchwashRenderer *self;
    const HatchwashPassSet *frame;
    HatchwashImage output; /* with the defaults filled in */
} FrameRequest;

bool hw_check_transparency(HatchwashTransparency transparency, GError **error) {
    return (unsigned)transparency <= HATCHWASH_TRANSPARENT_BACKGROUND ||
           hw_fail(error, HW_ERROR_USAGE, "transparency %d is not a HatchwashTransparency", (int)transparency);
}

bool hw_check_renderer_spec(const HatchwashRendererSpec *spec, GError **error) {
    if (!isfinite(spec->fps) || spec->fps < 0)
        return hw_fail(error, HW_ERROR_USAGE, "fps is %g; expected a positive number, or 0 for the default", spec->fps);
    return hw_check_transparency(spec->transparency, error);
}

HatchwashStatus hatchwash_create_renderer(HatchwashContext *context, HatchwashDevice *device,
                                          const HatchwashRendererSpec *spec, HatchwashRenderer **renderer) {
    if (renderer)
        *renderer = nullptr;
    if (!hw_begin_call(context) || !HW_REQUIRE(context, device) || !HW_REQUIRE(context, spec) ||
        !HW_REQUIRE(context, spec->preset) || !HW_REQUIRE(context, renderer) ||
        !hw_check_renderer_spec(spec, &context->error))
        return hw_get_call_status(context);
    HwPresetList presets = hw_create_preset_list((HatchwashPreset *[]){spec->preset, nullptr});
    *renderer = g_new(HatchwashRenderer, 1);
    **renderer = (HatchwashRenderer){.device = device,
                                     .presets = presets,
                                     .spec = {.presets = presets.presets,
                                              .transparency = (HwTransparency)spec->transparency,
                                              .seed = spec->seed,
                                              .fps = spec->fps > 0 ? spec->fps : HW_DEFAULT_FRAME_RATE}};
    return HATCHWASH_OK;
}

static void free_device_resources(HwAsyncDevice *, void *data, GError **) {
    HatchwashRenderer *self = data;
    g_clear_pointer(&self->renderer, hw_free_renderer);
    g_clear_pointer(&self->gbuffer, hw_free_gbuffer);
    g_clear_pointer(&self->image, hw_free_image);
}

void hatchwash_free_renderer(HatchwashRenderer *renderer) {
    if (!renderer || hw_is_forked_child())
        return;
    hw_run_on_device(renderer->device, free_device_resources, renderer, nullptr);
    hw_clear_preset_list(&renderer->presets);
    g_free(renderer);
}

static bool can_reuse_renderer(const HwRenderSpec *a, const HwRenderSpec *b) {
    return a->width == b->width && a->height == b->height && a->gbuffer_width == b->gbuffer_width &&
           a->gbuffer_height == b->gbuffer_height && a->planes == b->planes && a->format == b->format &&
           a->linear_alpha == b->linear_alpha && a->equirectangular == b->equirectangular && a->is_photo == b->is_photo;
}

static bool prepare_renderer(const FrameRequest *request, const HwShot *shot, HwGpu *gpu, GError **error) {
    HatchwashRenderer *self = request->self;
    HwRenderSpec spec = self->spec;
    spec.width = request->output.width;
    spec.height = request->output.height;
    spec.format = request->output.format == HATCHWASH_RGBA8 ? HW_IMAGE_RGBA8 : HW_IMAGE_RGBA16;
    spec.linear_alpha = request->output.format == HATCHWASH_RGBA_FLOAT;
    spec.warnings = request->context->warnings;
    hw_fit_render_spec_to_shot(&spec, shot);
    if (self->renderer && can_reuse_renderer(&spec, &self->spec))
        return true;

    free_device_resources(nullptr, self, nullptr);
    self->spec = spec;
    g_autoptr(HwRenderer) renderer = hw_create_renderer(&spec, error);
    if (!renderer || !hw_start_renderer(renderer, gpu, error))
        return false;
    self->gbuffer = hw_create_gbuffer(spec.gbuffer_width, spec.gbuffer_height, hw_get_required_inputs(renderer));
    self->image = hw_create_image(spec.format, spec.width, spec.height);
    self->renderer = g_steal_pointer(&renderer);
    return true;
}

static void copy_result(const HatchwashRenderer *self, const HatchwashImage *output) {
    const HwImage *image = self->image;
    for (int y = 0; y < image->height; y++) {
        void *row = (uint8_t *)output->pixels + y * output->row_stride;
        if (output->format == HATCHWASH_RGBA_FLOAT)
            hw_convert_row_to_linear(image, y, self->spec.transparency != HW_OPAQUE, row);
        else
            memcpy(row, image->data[0] + (size_t)y * image->stride[0],
                   (size_t)image->width * bytes_per_pixel[output->format]);
    }
}

static bool resolve_output(HatchwashImage *image, const HwShotInfo *shot, GError **error) {
    if ((unsigned)image->format >= G_N_ELEMENTS(bytes_per_pixel))
        return hw_fail(error, HW_ERROR_USAGE, "format %d is not a HatchwashPixelFormat", (int)image->format);
    image->width = image->width ? image->width : shot->width;
    image->height = image->height ? image->height : shot->height;
    if (!hw_check_size(image->width, image->height, HW_ERROR_USAGE, error))
        return false;
    ptrdiff_t row_bytes = (ptrdiff_t)image->width * bytes_per_pixel[image->format];
    image->row_stride = image->row_stride ? image->row_stride : row_bytes;
    return image->row_stride >= row_bytes || image->row_stride <= -row_bytes ||
           hw_fail(error, HW_ERROR_USAGE, "the output's row_stride is %td bytes, but a row has %td", image->row_stride,
                   row_bytes);
}

static void render_frame(HwAsyncDevice *device, void *data, GError **error) {
    FrameRequest *request = data;
    HatchwashRenderer *self = request->self;
    g_autoptr(HwShot) shot = hw_open_pass_set(request->frame, request->context->warnings, error);
    if (!shot || !resolve_output(&request->output, hw_get_shot_info(shot), error))
        return;
    HwGpu *gpu = hw_wait_for_device(device, error);
    int number = request->frame->number;
    if (gpu && prepare_renderer(request, shot, gpu, error) &&
        hw_select_shot_inputs(shot, hw_get_required_inputs(self->renderer), error) &&
        hw_read_shot_frame(shot, number, request->context->spec.thread_count, self->gbuffer, error) &&
        hw_upload_gbuffer(self->renderer, self->gbuffer, error) &&
        hw_render_image(self->renderer, 0, number, self->image, error))
        copy_result(self, &request->output);
}

HatchwashStatus hatchwash_render_frame(HatchwashContext *context, HatchwashRenderer *renderer,
                                       const HatchwashPassSet *frame, const HatchwashImage *image) {
    if (hw_begin_threaded_call(context) && HW_REQUIRE(context, renderer) && HW_REQUIRE(context, frame) &&
        HW_REQUIRE(context, image) && HW_REQUIRE(context, image->pixels) &&
        hw_check_canceled(&context->canceled, &context->error))
        hw_run_on_device(renderer->device, render_frame, &(FrameRequest){context, renderer, frame, *image},
                         &context->error);
    return hw_get_call_status(context);
}
