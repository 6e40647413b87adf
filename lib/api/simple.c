/* The simple API of hatchwash.h, on top of the full one. */
#include "context.h"
#include "renderer.h"

struct Hatchwash {
    HatchwashContext *context;
    char *device_selector;
    HatchwashRendererSpec spec; /* owns its preset */

    /* Created by hatchwash_draw. */
    HatchwashDevice *device;
    HatchwashRenderer *renderer;
};

static HatchwashContext *get_context(const Hatchwash *hatchwash) {
    return hatchwash ? hatchwash->context : nullptr;
}

Hatchwash *hatchwash_new(const char *device) {
    Hatchwash *hatchwash = g_new(Hatchwash, 1);
    *hatchwash = (Hatchwash){.context = hatchwash_create_context(nullptr), .device_selector = g_strdup(device)};
    hatchwash_set_look(hatchwash, nullptr);
    return hatchwash;
}

HatchwashStatus hatchwash_set_look(Hatchwash *hatchwash, const HatchwashLook *look) {
    HatchwashContext *context = get_context(hatchwash);
    look = look ? look : &(HatchwashLook){};
    HatchwashRendererSpec spec = {.seed = look->seed, .fps = look->fps, .transparency = look->transparency};
    if (!hw_begin_call(context) || !hw_check_renderer_spec(&spec, &context->error))
        return hw_get_call_status(context);

    HatchwashStatus status =
        hatchwash_load_preset(context, look->preset ? look->preset : HATCHWASH_DEFAULT_PRESET, &spec.preset);
    for (const char *const *setting = look->settings; status == HATCHWASH_OK && setting && *setting; setting++)
        status = hatchwash_set_parameter(context, (HatchwashPreset *[]){spec.preset, nullptr}, *setting);
    if (status != HATCHWASH_OK) {
        hatchwash_free_preset(spec.preset);
        return status;
    }
    g_clear_pointer(&hatchwash->renderer, hatchwash_free_renderer);
    hatchwash_free_preset(hatchwash->spec.preset);
    hatchwash->spec = spec;
    return HATCHWASH_OK;
}

/* A device that fails to load is closed, so that the next call tries again. */
static HatchwashStatus ensure_renderer(Hatchwash *self) {
    if (!self->device && (hatchwash_open_device(self->context, self->device_selector, &self->device) != HATCHWASH_OK ||
                          hatchwash_wait_for_device(self->context, self->device, nullptr) != HATCHWASH_OK)) {
        g_clear_pointer(&self->device, hatchwash_free_device);
        return hw_get_call_status(self->context);
    }
    return self->renderer ? HATCHWASH_OK
                          : hatchwash_create_renderer(self->context, self->device, &self->spec, &self->renderer);
}

HatchwashStatus hatchwash_draw(Hatchwash *hatchwash, const HatchwashFrame *frame, const HatchwashPicture *picture) {
    HatchwashContext *context = get_context(hatchwash);
    if (!hw_begin_call(context) || !HW_REQUIRE(context, frame) || !HW_REQUIRE(context, picture) ||
        !HW_REQUIRE(context, picture->pixels))
        return hw_get_call_status(context);
    if (!frame->normal.data || !frame->depth.data)
        hw_fail(&context->error, HW_ERROR_INPUT, "hatchwash_draw requires a normal pass and a depth pass");
    if (context->error || ensure_renderer(hatchwash) != HATCHWASH_OK)
        return hw_get_call_status(context);

    const HatchwashNamedPass passes[] = {
        {"normal", frame->normal}, {"depth", frame->depth},       {"albedo", frame->albedo}, {"light", frame->light},
        {"beauty", frame->beauty}, {"position", frame->position}, {"rest", frame->rest},     {}};
    const HatchwashPassSet pass_set = {.width = frame->width,
                                       .height = frame->height,
                                       .number = frame->number,
                                       .exposure = frame->exposure,
                                       .passes = passes,
                                       .camera = frame->camera};
    const HatchwashImage image = {picture->pixels, HATCHWASH_RGBA8, picture->width, picture->height,
                                  picture->row_stride};
    return hatchwash_render_frame(context, hatchwash->renderer, &pass_set, &image);
}

const char *hatchwash_error(const Hatchwash *hatchwash) {
    return hatchwash_get_error(get_context(hatchwash));
}

void hatchwash_free(Hatchwash *hatchwash) {
    if (!hatchwash)
        return;
    hatchwash_free_renderer(hatchwash->renderer);
    hatchwash_free_device(hatchwash->device);
    hatchwash_free_preset(hatchwash->spec.preset);
    hatchwash_free_context(hatchwash->context);
    g_free(hatchwash->device_selector);
    g_free(hatchwash);
}
