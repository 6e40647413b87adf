#include "job/vector_output.h"

#include "core/digest.h"
#include "core/limits.h"
#include "core/parallel_for.h"
#include "job/vector_layers.h"
#include "output/image_encoder.h"
#include "preset/animation.h"
#include "vector/drawing.h"
#include "vector/plotter.h"

#include <string.h>

/* Each layer is rendered and traced at the output's size, but at no more than this. A3 at 300 dpi is within it. */
constexpr double MAX_TRACED_PIXELS = 18e6;

typedef struct {
    const HwPreset *preset;
    HwVectorLayers *layers;
    unsigned first_preset_index; /* of its variants, in the renderer */
    HwDrawingTotals totals;
    bool has_warned;
} PresetState;

struct HwVectorOutput {
    const HwFormat *format;
    HwFormat *image_format; /* of the embedded image */
    HwRenderSpec spec;      /* at the traced size */
    HwDrawing page;         /* without its contents */
    int thread_count;
    PresetState *presets;
    unsigned preset_count;
};

static bool has_output_pixel_lengths(const HwSection *layer) {
    const HwValue *spacing = hw_find_value(layer, "spacing");
    return spacing && g_strcmp0(spacing->parameter->unit, "output pixels") == 0;
}

/* Small images are enlarged to the canvas, where strokes are far enough apart to be traced. */
static double choose_trace_scale(const HwRenderSpec *spec) {
    double scale = fmax(HW_CANVAS_HEIGHT / spec->height, 1);
    for (unsigned i = 0; i < spec->presets->len; i++) {
        g_autoptr(GPtrArray) layers = hw_list_enabled_layers(spec->presets->pdata[i], nullptr);
        for (unsigned k = 0; k < layers->len; k++)
            scale = has_output_pixel_lengths(layers->pdata[k]) ? 1 : scale;
    }
    scale = fmin(scale, (double)HW_MAX_SIDE / MAX(spec->width, spec->height));
    return fmin(scale, sqrt(MAX_TRACED_PIXELS / spec->width / spec->height));
}

static HwDrawing lay_out_page(const HwFormat *format, const HwRenderSpec *spec) {
    const HwPage *page = &format->page;
    bool is_physical = page->dpi > 0 || format->is_for_plotter || format->container->type == HW_FILE_PDF;
    double pixel_size = is_physical ? HW_MM_PER_INCH / hw_get_output_dpi(spec) : 1;
    HwDrawing drawing = {.is_physical = is_physical,
                         .width = spec->width * pixel_size,
                         .height = spec->height * pixel_size,
                         .is_for_plotter = format->is_for_plotter};
    bool is_landscape = spec->width >= spec->height;
    drawing.page_width = page->long_side == 0 ? drawing.width : is_landscape ? page->long_side : page->short_side;
    drawing.page_height = page->long_side == 0 ? drawing.height : is_landscape ? page->short_side : page->long_side;
    /* Whole pixels may be a little larger than the page. */
    drawing.width = fmin(drawing.width, drawing.page_width);
    drawing.height = fmin(drawing.height, drawing.page_height);
    drawing.left = (drawing.page_width - drawing.width) / 2;
    drawing.top = (drawing.page_height - drawing.height) / 2;
    return drawing;
}

static bool add_preset(HwVectorOutput *output, GPtrArray *presets, GError **error) {
    PresetState *state = &output->presets[output->preset_count];
    const HwPreset *preset = presets->pdata[output->preset_count];
    *state = (PresetState){preset, hw_list_vector_layers(preset, error), presets->len};
    if (!state->layers)
        return false;
    output->preset_count++;
    g_ptr_array_extend(presets, state->layers->variants, nullptr, nullptr);
    const char *image_layer_names = state->layers->image_layer_names->str;
    if (!output->format->is_for_plotter)
        return true;
    if (state->layers->layers->len == 0)
        return hw_fail(error, HW_ERROR_USAGE,
                       "--plotter: the preset %s has no layer that a pen can draw; use one such as line or ink",
                       preset->name);
    if (*image_layer_names)
        hw_warn(output->spec.warnings, "--plotter omits these layers of %s, which are not lines: %s", preset->name,
                image_layer_names);
    return true;
}

HwVectorOutput *hw_create_vector_output(const HwFormat *format, GPtrArray *presets, HwRenderSpec *spec,
                                        int thread_count, GError **error) {
    unsigned preset_count = presets->len;
    g_autoptr(HwVectorOutput) output = g_new(HwVectorOutput, 1);
    *output = (HwVectorOutput){
        format,
        hw_create_format(format->has_alpha ? ".png" : ".jpg", &(HwFormatSpec){.alpha = format->has_alpha}, error),
        .page = lay_out_page(format, spec), thread_count, g_new0(PresetState, preset_count)};
    double scale = choose_trace_scale(spec);
    int height = MAX((int)lround(scale * spec->height), 1);
    spec->dpi *= (double)height / spec->height;
    spec->width = MAX((int)lround(scale * spec->width), 1);
    spec->height = height;
    output->spec = *spec;
    output->page.scale = fmin(output->page.width / spec->width, output->page.height / spec->height);
    for (unsigned i = 0; output->image_format && i < preset_count; i++)
        if (!add_preset(output, presets, error))
            return nullptr;
    return output->image_format ? g_steal_pointer(&output) : nullptr;
}

/* The state while one drawing is made. */
typedef struct {
    const HwVectorOutput *output;
    const HwVectorLayers *layers;
    int frame;
    HwCoverage *coverages; /* these two per variant */
    HwTracing *tracings;
    HwPenTravel *travels; /* per layer */
    HwDrawing drawing;
} DrawingBuilder;

static void clear_builder(DrawingBuilder *builder) {
    for (unsigned i = 0; i < builder->layers->variants->len; i++) {
        g_free(builder->coverages[i].pixels);
        hw_clear_tracing(&builder->tracings[i]);
    }
    for (unsigned i = 0; i < builder->drawing.layer_count; i++)
        hw_clear_path_list(&builder->drawing.layers[i].paths);
    g_clear_pointer(&builder->drawing.image, g_bytes_unref);
    g_free(builder->drawing.layers);
    g_free(builder->coverages);
    g_free(builder->tracings);
    g_free(builder->travels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DrawingBuilder, clear_builder)

static const HwVectorLayer *get_layer(const DrawingBuilder *builder, unsigned index) {
    return &g_array_index(builder->layers->layers, HwVectorLayer, index);
}

/* Of a mix(), this takes the value outside the mask. */
static void sample_key(const DrawingBuilder *builder, const HwSection *layer, const char *key, double *numbers) {
    HwSamplePoint point = {builder->frame, .pixels_per_mm = hw_get_canvas_pixels_per_mm(&builder->output->spec)};
    hw_sample_value(hw_find_value(layer, key), point, numbers);
}

static float sample_length(const DrawingBuilder *builder, const HwSection *layer, const char *key) {
    double length;
    sample_key(builder, layer, key, &length);
    return (float)(has_output_pixel_lengths(layer) ? length : length * builder->output->spec.height / HW_CANVAS_HEIGHT);
}

/* Of black ink, over white or transparent paper. */
static HwCoverage extract_coverage(const HwImage *image) {
    HwCoverage coverage = {g_malloc_n(image->width, image->height), image->width, image->height};
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image->data[0] + (size_t)y * image->stride[0];
        uint8_t *row = coverage.pixels + (size_t)y * image->width;
        for (int x = 0; x < image->width; x++, pixel += 4)
            row[x] = (255 - pixel[0]) * pixel[3] / 255;
    }
    return coverage;
}

static bool render_layers(DrawingBuilder *builder, HwRenderer *renderer, unsigned first_preset_index, HwImage *image,
                          GError **error) {
    for (unsigned i = 0; i < builder->drawing.layer_count; i++) {
        const HwVectorLayer *layer = get_layer(builder, i);
        for (unsigned k = layer->first_variant; k < layer->first_variant + layer->variant_count; k++) {
            int preset_index = (int)(first_preset_index + k);
            if (!hw_render_image(renderer, preset_index, builder->frame, image, error))
                return false;
            builder->coverages[k] = extract_coverage(image);
            if (layer->method == HW_TRACE_OUTLINE)
                builder->tracings[k].lines = hw_copy_stroke_set(hw_get_rendered_strokes(renderer, preset_index));
        }
    }
    return true;
}

static void trace_variants(HwWorker *worker, const void *data, GError **) {
    const DrawingBuilder *builder = data;
    for (int index; (index = hw_get_next_index(worker)) >= 0;) {
        const HwVectorLayer *layer = get_layer(builder, 0);
        while (layer->first_variant + layer->variant_count <= (unsigned)index)
            layer++;
        HwTracing *tracing = &builder->tracings[index];
        HwCoverage *coverage = &builder->coverages[index];
        if (layer->method == HW_TRACE_LINES)
            tracing->lines = hw_trace_lines(coverage, sample_length(builder, layer->section, "spacing"),
                                            sample_length(builder, layer->section, "width"));
        if (layer->method == HW_TRACE_REGIONS || layer->method == HW_TRACE_DOTS)
            tracing->regions = hw_trace_regions(coverage);
        else
            hw_trace_remainder(tracing, coverage);
        g_clear_pointer(&coverage->pixels, g_free);
    }
}

/* In canvas pixels. A wider pen would fatten the thin parts of a shape, but a layer of dots needs their diameter. */
constexpr float MIN_FILL_WIDTH = 1;
constexpr float MAX_FILL_WIDTH = 1.3F;
constexpr float MAX_DOT_WIDTH = 3;

static void plot_layer(const DrawingBuilder *builder, unsigned index, HwPathList *paths) {
    constexpr double JOIN_DISTANCE_MM = 0.05;
    const HwVectorLayer *layer = get_layer(builder, index);
    float pixel = (float)(builder->output->spec.height / HW_CANVAS_HEIGHT);
    HwPlotterSpec spec = {(float)(JOIN_DISTANCE_MM / builder->drawing.scale), MIN_FILL_WIDTH * pixel,
                          (layer->method == HW_TRACE_DOTS ? MAX_DOT_WIDTH : MAX_FILL_WIDTH) * pixel};
    g_auto(HwStrokeSet) plot = hw_plan_plot(&builder->tracings[layer->first_variant], layer->variant_count, &spec);
    builder->travels[index] = hw_measure_pen_travel(&plot);
    hw_add_line_paths(paths, &plot);
}

static void build_layers(HwWorker *worker, const void *data, GError **) {
    const DrawingBuilder *builder = data;
    for (int index; (index = hw_get_next_index(worker)) >= 0;) {
        const HwVectorLayer *source = get_layer(builder, index);
        HwTracing *tracings = &builder->tracings[source->first_variant];
        HwDrawingLayer *layer = &builder->drawing.layers[index];
        *layer = (HwDrawingLayer){source->section->name, .paths = hw_create_path_list()};
        sample_key(builder, source->section, "color", layer->color);
        sample_key(builder, source->section, "opacity", &layer->opacity);
        double glow = 0;
        if (hw_find_value(source->section, "glow"))
            sample_key(builder, source->section, "glow", &glow);
        for (int channel = 0; channel < 3; channel++)
            layer->color[channel] = CLAMP(layer->color[channel] * (1 + glow), 0, 1);
        /* Traced lines are narrower where the ink is pale. */
        layer->opacity *= source->method == HW_TRACE_OUTLINE ? tracings->opacity : 1;
        if (builder->drawing.is_for_plotter)
            plot_layer(builder, index, &layer->paths);
        for (unsigned i = 0; i < source->variant_count && !builder->drawing.is_for_plotter; i++) {
            hw_trim_strokes(&tracings[i].lines, 0);
            hw_add_line_paths(&layer->paths, &tracings[i].lines);
            hw_add_region_paths(&layer->paths, &tracings[i].regions);
        }
    }
}

static bool check_stroke_count(const DrawingBuilder *builder, GError **error) {
    uint64_t count = 0;
    for (unsigned i = 0; i < builder->layers->variants->len; i++)
        count += builder->tracings[i].lines.stroke_count + builder->tracings[i].regions.stroke_count;
    return count <= HW_MAX_DRAWING_STROKES ||
           hw_fail(error, HW_ERROR_USAGE,
                   "frame %d has %" G_GUINT64_FORMAT
                   " strokes and dots, and the limit for a vector file is %d; raise the "
                   "layers' spacing or size, lower a screentone's ruling, or write a PNG or TIFF file",
                   builder->frame, count, HW_MAX_DRAWING_STROKES);
}

static bool is_uniform(const HwImage *image) {
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = image->data[0] + (size_t)y * image->stride[0];
        if (memcmp(row, image->data[0], 4) != 0 || memcmp(row, row + 4, 4 * (size_t)(image->width - 1)) != 0)
            return false;
    }
    return true;
}

static bool add_background(DrawingBuilder *builder, PresetState *state, const HwImage *image, GError **error) {
    HwDrawing *drawing = &builder->drawing;
    const uint8_t *pixel = image->data[0];
    if (is_uniform(image) && (pixel[3] == 0 || pixel[3] == 255)) {
        drawing->has_paper_color = pixel[3] > 0;
        for (int channel = 0; channel < 3; channel++)
            drawing->paper_color[channel] = pixel[channel] / 255.0;
        return true;
    }
    const GString *names = state->layers->image_layer_names;
    if (!state->has_warned)
        hw_warn(builder->output->spec.warnings, "%s: embedded as an image beneath the paths: paper%s%s%s",
                state->preset->name, names->len ? ", " : "", names->str,
                names->len ? "" : "; for a plain color, set paper.grain=0");
    state->has_warned = true;
    drawing->image = hw_encode_image(image, builder->output->image_format, "hatchwash", error);
    drawing->image_type = builder->output->format->has_alpha ? "image/png" : "image/jpeg";
    drawing->image_width = image->width;
    drawing->image_height = image->height;
    return drawing->image != nullptr;
}

GBytes *hw_render_drawing(HwVectorOutput *output, HwRenderer *renderer, unsigned preset_index, int frame,
                          const char *comment, GError **error) {
    PresetState *state = &output->presets[preset_index];
    unsigned variant_count = state->layers->variants->len, layer_count = state->layers->layers->len;
    g_auto(DrawingBuilder) builder = {output,
                                      state->layers,
                                      frame,
                                      g_new0(HwCoverage, variant_count),
                                      g_new0(HwTracing, variant_count),
                                      g_new0(HwPenTravel, layer_count),
                                      output->page};
    HwDrawing *drawing = &builder.drawing;
    drawing->layers = g_new0(HwDrawingLayer, layer_count);
    drawing->layer_count = layer_count;
    drawing->comment = comment;
    g_autoptr(HwImage) image = hw_create_image(HW_IMAGE_RGBA8, output->spec.width, output->spec.height);
    if (!render_layers(&builder, renderer, state->first_preset_index, image, error) ||
        !hw_run_parallel_for(trace_variants, &builder, (int)variant_count - 1, 1, output->thread_count, error) ||
        !check_stroke_count(&builder, error) ||
        !hw_run_parallel_for(build_layers, &builder, (int)layer_count, 1, output->thread_count, error))
        return nullptr;
    if (!drawing->is_for_plotter &&
        !(hw_render_image(renderer, (int)(state->first_preset_index + variant_count - 1), frame, image, error) &&
          add_background(&builder, state, image, error)))
        return nullptr;
    for (unsigned i = 0; i < layer_count; i++) {
        state->totals.path_count += drawing->layers[i].paths.paths->len;
        state->totals.pen_down_mm += builder.travels[i].down * drawing->scale;
        state->totals.pen_up_mm += builder.travels[i].up * drawing->scale;
    }
    return output->format->container->type == HW_FILE_PDF ? hw_encode_pdf(drawing, error) : hw_encode_svg(drawing);
}

uint64_t hw_digest_drawing_layout(const HwVectorOutput *output, unsigned preset_index, uint64_t digest) {
    const GArray *layers = output->presets[preset_index].layers->layers;
    for (unsigned i = 0; i < layers->len; i++)
        digest = hw_digest_string(digest, g_array_index(layers, HwVectorLayer, i).section->name);
    return hw_digest_bytes(digest, (double[]){output->page.width, output->page.height}, sizeof(double[2]));
}

HwDrawingTotals hw_get_drawing_totals(const HwVectorOutput *output, unsigned preset_index) {
    return output->presets[preset_index].totals;
}

void hw_free_vector_output(HwVectorOutput *output) {
    for (unsigned i = 0; i < output->preset_count; i++)
        hw_free_vector_layers(output->presets[i].layers);
    g_clear_pointer(&output->image_format, hw_free_format);
    g_free(output->presets);
    g_free(output);
}
