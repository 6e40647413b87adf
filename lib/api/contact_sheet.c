/* hatchwash_write_contact_sheet. */
#include "job/contact_sheet.h"
#include "context.h"
#include "device.h"
#include "job_options.h"
#include "preset.h"
#include "shot.h"

#include <hatchwash/contact_sheet.h>

static void render_contact_sheet(HwAsyncDevice *device, void *spec, GError **error) {
    (void)hw_render_contact_sheet(spec, device, error);
}

static void write_contact_sheet(const HatchwashContext *context, HatchwashDevice *device,
                                const HatchwashContactSheetSpec *spec, GError **error) {
    HatchwashPreset *presets[HATCHWASH_MAX_TILE_COUNT + 1] = {};
    const char *labels[HATCHWASH_MAX_TILE_COUNT] = {};
    for (int i = 0; spec->tiles[i].preset; i++) {
        if (i == HATCHWASH_MAX_TILE_COUNT) {
            hw_fail(error, HW_ERROR_USAGE, "a contact sheet has at most %d tiles", HATCHWASH_MAX_TILE_COUNT);
            return;
        }
        presets[i] = spec->tiles[i].preset;
        labels[i] = spec->tiles[i].label ? spec->tiles[i].label : hatchwash_get_preset_name(presets[i]);
    }
    if (spec->column_count < 0 || spec->column_count > HATCHWASH_MAX_TILE_COUNT) {
        hw_fail(error, HW_ERROR_USAGE, "column_count is %d; expected 0 to %d", spec->column_count,
                HATCHWASH_MAX_TILE_COUNT);
        return;
    }
    g_auto(HwPresetList) preset_list = hw_create_preset_list(presets);
    g_auto(HwOwnedShotSpec) shot = {};
    HwContactSheetSpec sheet = {.shot = &shot.spec,
                                .presets = preset_list.presets,
                                .labels = labels,
                                .column_count = spec->column_count,
                                .seed = spec->seed,
                                .output_path = spec->output_path,
                                .thread_count = context->spec.thread_count,
                                .progress_callback = context->spec.progress_callback,
                                .progress_data = context->spec.user_data,
                                .canceled = &context->canceled,
                                .warnings = context->warnings};
    if (hw_parse_size(spec->tile_size, &sheet.tile_size, error) &&
        hw_convert_shot_spec(&spec->shot, context->warnings, &shot, error))
        hw_run_on_device(device, render_contact_sheet, &sheet, error);
}

HatchwashStatus hatchwash_write_contact_sheet(HatchwashContext *context, HatchwashDevice *device,
                                              const HatchwashContactSheetSpec *spec) {
    if (hw_begin_media_call(context) && HW_REQUIRE(context, device) && HW_REQUIRE(context, spec) &&
        HW_REQUIRE(context, spec->tiles) && HW_REQUIRE(context, spec->tiles[0].preset) &&
        HW_REQUIRE(context, spec->output_path))
        write_contact_sheet(context, device, spec, &context->error);
    return hw_get_call_status(context);
}
