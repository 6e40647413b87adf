#include "job/contact_sheet.h"

#include "core/cpu_throttle.h"
#include "core/limits.h"
#include "job/label.h"
#include "job/output_check.h"
#include "output/atomic_file.h"
#include "output/image_encoder.h"

#include <math.h>

constexpr int DEFAULT_TILE_SIDE = 960;
/* Presets are designed for this height. Smaller tiles are supersampled, which preserves thin lines. */
constexpr int CANVAS_HEIGHT = 1080;
constexpr int MIN_LABEL_HEIGHT = 20;
constexpr int TILE_WIDTH_PER_LABEL_HEIGHT = 16;
constexpr int LABEL_HEIGHT_PER_MARGIN = 3;
constexpr uint8_t BACKGROUND_GRAY = 228;

/* In pixels of the output image. */
typedef struct {
    int tile_width, tile_height;
    int supersampling; /* 1 or 2 */
    int column_count;
    int margin, label_height;
    int column_pitch, row_pitch;
    int width, height;
} Layout;

typedef struct {
    const HwContactSheetSpec *spec;
    HwShot *shot;
    Layout layout;
    HwImage *tile, *image;
} Sheet;

static void clear_sheet(Sheet *sheet) {
    g_clear_pointer(&sheet->tile, hw_free_image);
    g_clear_pointer(&sheet->image, hw_free_image);
    g_clear_pointer(&sheet->shot, hw_free_shot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, clear_sheet)

static bool compute_layout(const HwContactSheetSpec *spec, const HwShotInfo *shot, Layout *layout, GError **error) {
    HwSize size = spec->tile_size;
    bool default_size = !size.width && !size.height && size.scale == 0;
    if (default_size)
        size.scale = (double)DEFAULT_TILE_SIDE / MAX(shot->width, shot->height);
    if (!hw_resolve_size(size, shot, &layout->tile_width, &layout->tile_height, error))
        return false;
    if (!default_size)
        hw_warn_about_size(shot, layout->tile_width, layout->tile_height, spec->warnings);

    int tile_count = (int)spec->presets->len;
    layout->supersampling = layout->tile_height < CANVAS_HEIGHT && layout->tile_width <= HW_MAX_SIDE / 2 ? 2 : 1;
    layout->column_count = spec->column_count ? spec->column_count : (int)ceil(sqrt(tile_count));
    layout->label_height = MAX(MIN_LABEL_HEIGHT, layout->tile_width / TILE_WIDTH_PER_LABEL_HEIGHT);
    layout->margin = layout->label_height / LABEL_HEIGHT_PER_MARGIN;
    layout->column_pitch = layout->tile_width + layout->margin;
    layout->row_pitch = layout->tile_height + layout->label_height + layout->margin / 2;
    int row_count = (tile_count + layout->column_count - 1) / layout->column_count;
    layout->width = layout->margin + layout->column_count * layout->column_pitch;
    layout->height = layout->margin + row_count * layout->row_pitch;
    if (hw_check_size(layout->width, layout->height, HW_ERROR_USAGE, error))
        return true;
    g_prefix_error(error, "a contact sheet of %d tiles: ", tile_count);
    return false;
}

/* Downsamples `sheet->tile` with a box filter into its cell of the grid, and draws its label. */
static void copy_tile(const Sheet *sheet, int index) {
    const Layout *layout = &sheet->layout;
    const HwImage *tile = sheet->tile;
    int left = layout->margin + index % layout->column_count * layout->column_pitch;
    int top = layout->margin + index / layout->column_count * layout->row_pitch;
    size_t factor = layout->supersampling, right = 4 * (factor - 1), below = tile->stride[0] * (factor - 1);
    for (size_t y = 0; y < (size_t)layout->tile_height; y++) {
        const uint8_t *source = tile->data[0] + y * factor * tile->stride[0];
        uint8_t *destination = sheet->image->data[0] + (top + y) * sheet->image->stride[0] + 4 * (size_t)left;
        for (int x = 0; x < layout->tile_width; x++, source += 4 * factor, destination += 4)
            for (int c = 0; c < 3; c++)
                destination[c] =
                    (source[c] + source[right + c] + source[below + c] + source[below + right + c] + 2) / 4;
    }
    hw_draw_label(sheet->image, sheet->spec->labels[index], left, top + layout->tile_height, layout->tile_width,
                  layout->label_height);
}

static void add_paths(GPtrArray *list, char **paths) {
    for (char **path = paths; *path; path++)
        g_ptr_array_add(list, g_strdup(*path));
    g_strfreev(paths);
}

/* The shot's files include those of the selected masks. */
static bool check_output_path(const Sheet *sheet, GError **error) {
    g_autoptr(GPtrArray) input_paths = hw_list_job_inputs(nullptr, sheet->spec->presets);
    add_paths(input_paths, hw_list_shot_files(sheet->shot));
    return hw_prepare_output(sheet->spec->output_path, input_paths, error);
}

/* A still has one number of its own, but the requested number drives the wobble. */
static int get_frame_number(const Sheet *sheet) {
    const GArray *requested = sheet->spec->shot->frames;
    return g_array_index(requested ? requested : hw_get_shot_info(sheet->shot)->frames, int, 0);
}

/* One renderer serves all tiles, so that they share identical passes. */
static HwRenderer *create_renderer(const Sheet *sheet, HwAsyncDevice *device, GError **error) {
    const HwContactSheetSpec *spec = sheet->spec;
    HwRenderSpec render_spec = {.presets = spec->presets,
                                .width = sheet->tile->width,
                                .height = sheet->tile->height,
                                .format = HW_IMAGE_RGBA8,
                                .renders_once = true,
                                .seed = spec->seed,
                                .fps = av_q2d(hw_resolve_frame_rate((AVRational){}, hw_get_shot_info(sheet->shot))),
                                .warnings = spec->warnings};
    hw_fit_render_spec_to_shot(&render_spec, sheet->shot);
    g_autoptr(HwRenderer) renderer = hw_create_renderer(&render_spec, error);
    if (!renderer || !hw_select_shot_inputs(sheet->shot, hw_get_required_inputs(renderer), error) ||
        !check_output_path(sheet, error))
        return nullptr;
    g_autoptr(HwGBuffer) gbuffer =
        hw_create_gbuffer(render_spec.gbuffer_width, render_spec.gbuffer_height, hw_get_required_inputs(renderer));
    if (!hw_read_shot_frame(sheet->shot, get_frame_number(sheet), spec->thread_count, gbuffer, error))
        return nullptr;
    HwGpu *gpu = hw_wait_for_device(device, error);
    return gpu && hw_start_renderer(renderer, gpu, error) && hw_upload_gbuffer(renderer, gbuffer, error)
               ? g_steal_pointer(&renderer)
               : nullptr;
}

static bool render_tiles(Sheet *sheet, HwAsyncDevice *device, GError **error) {
    const HwContactSheetSpec *spec = sheet->spec;
    const Layout *layout = &sheet->layout;
    sheet->tile = hw_create_image(HW_IMAGE_RGBA8, layout->tile_width * layout->supersampling,
                                  layout->tile_height * layout->supersampling);
    sheet->image = hw_create_image(HW_IMAGE_RGBA8, layout->width, layout->height);
    memset(sheet->image->data[0], BACKGROUND_GRAY, (size_t)sheet->image->stride[0] * layout->height);
    g_autoptr(HwRenderer) renderer = create_renderer(sheet, device, error);
    if (!renderer)
        return false;
    HwCpuThrottle throttle = hw_start_cpu_throttle(spec->thread_count);
    for (unsigned i = 0; i < spec->presets->len; i++) {
        hw_report_progress(spec->progress_callback, i, spec->presets->len, spec->progress_data);
        hw_apply_cpu_throttle(&throttle);
        if (!hw_check_canceled(spec->canceled, error) ||
            !hw_render_image(renderer, (int)i, get_frame_number(sheet), sheet->tile, error))
            return false;
        copy_tile(sheet, (int)i);
    }
    return true;
}

static HwFormat *create_format(const char *path, GError **error) {
    g_autoptr(HwFormat) format = hw_create_format(path, &(HwFormatSpec){}, nullptr);
    if (format && (format->container->type == HW_FILE_PNG || format->container->type == HW_FILE_JPEG))
        return g_steal_pointer(&format);
    hw_fail(error, HW_ERROR_USAGE, "cannot write a contact sheet to '%s'; use the extension .png or .jpg", path);
    return nullptr;
}

bool hw_render_contact_sheet(const HwContactSheetSpec *spec, HwAsyncDevice *device, GError **error) {
    if (spec->shot->frames && spec->shot->frames->len > 1)
        return hw_fail(error, HW_ERROR_USAGE, "a contact sheet shows one frame; pass one number to --frames");
    g_autoptr(HwFormat) format = create_format(spec->output_path, error);
    g_auto(Sheet) sheet = {.spec = spec, .shot = format ? hw_open_shot(spec->shot, error) : nullptr};
    if (!sheet.shot || !compute_layout(spec, hw_get_shot_info(sheet.shot), &sheet.layout, error) ||
        !render_tiles(&sheet, device, error))
        return false;
    g_autoptr(GBytes) encoded = hw_encode_image(sheet.image, format, "hatchwash sheet", error);
    if (!encoded || !hw_save_atomic_file(spec->output_path, encoded, error))
        return false;
    hw_report_progress(spec->progress_callback, spec->presets->len, spec->presets->len, spec->progress_data);
    return true;
}
