#include "shot.h"

#include "context.h"
#include "core/frame_range.h"
#include "shot/describe.h"

#include <float.h>

bool hw_convert_shot_spec(const HatchwashShotSpec *spec, HwWarnings *warnings, HwOwnedShotSpec *result,
                          GError **error) {
    GStringChunk *strings = g_string_chunk_new(1);
    *result = (HwOwnedShotSpec){.strings = strings, .options = g_array_new(true, true, sizeof(HwShotOptionValue))};
    for (const HatchwashShotOption *option = spec->options; option && option->name; option++) {
        if (!option->value)
            return hw_fail(error, HW_ERROR_USAGE, "the value of shot option '%s' is NULL", option->name);
        HwShotOptionValue copy = {g_string_chunk_insert(strings, option->name),
                                  g_string_chunk_insert(strings, option->value)};
        g_array_append_val(result->options, copy);
    }
    if (spec->frames) {
        result->frames = hw_parse_frames(spec->frames, error);
        if (!result->frames)
            return false;
        result->frame_step = hw_parse_frame_step(spec->frames);
    }
    result->spec = (HwShotSpec){.input = spec->input ? g_string_chunk_insert(strings, spec->input) : nullptr,
                                .option_list = (const HwShotOptionValue *)result->options->data,
                                .frames = result->frames,
                                .warnings = warnings};
    return true;
}

void hw_clear_owned_shot_spec(HwOwnedShotSpec *spec) {
    g_clear_pointer(&spec->strings, g_string_chunk_free);
    g_clear_pointer(&spec->options, g_array_unref);
    g_clear_pointer(&spec->frames, g_array_unref);
}

static HatchwashShot *open_shot(const HatchwashContext *context, const HatchwashShotSpec *spec, GError **error) {
    HatchwashShot *shot = g_new0(HatchwashShot, 1);
    bool is_valid = hw_convert_shot_spec(spec, context->warnings, &shot->source, error);
    shot->source.spec.thread_count = context->spec.thread_count;
    if (!is_valid || !(shot->prefetcher = hw_open_prefetcher(&shot->source.spec, error))) {
        hatchwash_free_shot(shot);
        return nullptr;
    }
    const HwShotInfo *info = hw_get_shot_info(hw_get_prefetcher_shot(shot->prefetcher));
    g_autofree char *frames = hw_format_frames(info->frames);
    shot->info = (HatchwashShotInfo){.width = info->width,
                                     .height = info->height,
                                     .frames = g_string_chunk_insert(shot->source.strings, frames),
                                     .frame_count = info->frames->len,
                                     .still = info->still};
    return shot;
}

HatchwashStatus hatchwash_open_shot(HatchwashContext *context, const HatchwashShotSpec *spec, HatchwashShot **shot) {
    if (shot)
        *shot = nullptr;
    if (hw_begin_media_call(context) && HW_REQUIRE(context, spec) && HW_REQUIRE(context, shot))
        *shot = open_shot(context, spec, &context->error);
    return hw_get_call_status(context);
}

void hatchwash_free_shot(HatchwashShot *shot) {
    if (!shot || hw_is_forked_child())
        return;
    g_clear_pointer(&shot->prefetcher, hw_free_prefetcher);
    hw_clear_owned_shot_spec(&shot->source);
    g_free(shot);
}

const HatchwashShotInfo *hatchwash_get_shot_info(const HatchwashShot *shot) {
    return shot ? &shot->info : nullptr;
}

void hatchwash_list_shot_files(const HatchwashShot *shot, HatchwashPathCallback callback, void *user_data) {
    if (shot && callback)
        hw_consume_paths(hw_list_shot_files(hw_get_prefetcher_shot(shot->prefetcher)), callback, user_data);
}

HatchwashStatus hatchwash_inspect_shot(HatchwashContext *context, HatchwashShot *shot, char **json) {
    if (json)
        *json = nullptr;
    if (!hw_begin_media_call(context) || !HW_REQUIRE(context, shot) || !HW_REQUIRE(context, json))
        return hw_get_call_status(context);
    json_auto_t *description = hw_describe_shot(hw_get_prefetcher_shot(shot->prefetcher), &context->error);
    if (description && !(*json = json_dumps(description, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG))))
        hw_fail_out_of_memory(&context->error, "formatting the shot's description");
    return hw_get_call_status(context);
}
