#include "vector/drawing.h"

#include <cairo-pdf.h>
#include <string.h>

constexpr double POINTS_PER_MM = 72 / 25.4;

static cairo_status_t append_bytes(void *file, const unsigned char *bytes, unsigned size) {
    g_string_append_len(file, (const char *)bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t read_bytes(void *data, unsigned char *bytes, unsigned size) {
    const uint8_t **cursor = data;
    memcpy(bytes, *cursor, size);
    *cursor += size;
    return CAIRO_STATUS_SUCCESS;
}

/* Cairo embeds a JPEG as it is, and takes only the size from the surface. */
static cairo_surface_t *load_image(const HwDrawing *drawing) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(drawing->image, &size);
    if (g_str_equal(drawing->image_type, CAIRO_MIME_TYPE_PNG))
        return cairo_image_surface_create_from_png_stream(read_bytes, (void *)&bytes);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, drawing->image_width, drawing->image_height);
    cairo_surface_set_mime_data(surface, drawing->image_type, bytes, size, nullptr, nullptr);
    return surface;
}

static void draw_background(cairo_t *cairo, const HwDrawing *drawing) {
    cairo_save(cairo);
    if (drawing->image) {
        cairo_surface_t *image = load_image(drawing);
        cairo_scale(cairo, drawing->width / drawing->image_width, drawing->height / drawing->image_height);
        cairo_set_source_surface(cairo, image, 0, 0);
        cairo_paint(cairo);
        cairo_surface_destroy(image);
    } else if (drawing->has_paper_color) {
        cairo_set_source_rgb(cairo, drawing->paper_color[0], drawing->paper_color[1], drawing->paper_color[2]);
        cairo_rectangle(cairo, 0, 0, drawing->width, drawing->height);
        cairo_fill(cairo);
    }
    cairo_restore(cairo);
}

static void add_command(cairo_t *cairo, const HwPathCommand *command) {
    const HwPoint *handles = command->handles;
    double x = command->end[0], y = command->end[1];
    switch (command->verb) {
    case HW_PATH_MOVE:
        cairo_move_to(cairo, x, y);
        break;
    case HW_PATH_LINE:
        cairo_line_to(cairo, x, y);
        break;
    case HW_PATH_CUBIC:
        cairo_curve_to(cairo, handles[0][0], handles[0][1], handles[1][0], handles[1][1], x, y);
        break;
    case HW_PATH_CIRCLE:
        cairo_new_sub_path(cairo);
        cairo_arc(cairo, x, y, handles[0][0], 0, 2 * G_PI);
        [[fallthrough]];
    case HW_PATH_CLOSE:
        cairo_close_path(cairo);
    }
}

static void draw_layer(cairo_t *cairo, const HwDrawingLayer *layer) {
    if (layer->opacity < 1)
        cairo_push_group(cairo);
    cairo_set_source_rgb(cairo, layer->color[0], layer->color[1], layer->color[2]);
    for (unsigned i = 0; i < layer->paths.paths->len; i++) {
        const HwPath *path = &g_array_index(layer->paths.paths, HwPath, i);
        for (unsigned k = 0; k < path->command_count; k++)
            add_command(cairo, &g_array_index(layer->paths.commands, HwPathCommand, path->first_command + k));
        cairo_set_line_width(cairo, path->width);
        (path->width > 0 ? cairo_stroke : cairo_fill)(cairo);
    }
    if (layer->opacity < 1) {
        cairo_pop_group_to_source(cairo);
        cairo_paint_with_alpha(cairo, layer->opacity);
    }
}

static cairo_status_t draw_page(cairo_surface_t *surface, const HwDrawing *drawing) {
    constexpr double ARC_TOLERANCE = 0.005; /* in points */
    cairo_t *cairo = cairo_create(surface);
    cairo_set_tolerance(cairo, ARC_TOLERANCE);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_scale(cairo, POINTS_PER_MM, POINTS_PER_MM);
    cairo_translate(cairo, drawing->left, drawing->top);
    draw_background(cairo, drawing);
    cairo_scale(cairo, drawing->scale, drawing->scale);
    for (unsigned i = 0; i < drawing->layer_count; i++)
        draw_layer(cairo, &drawing->layers[i]);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    return status;
}

GBytes *hw_encode_pdf(const HwDrawing *drawing, GError **error) {
    g_autoptr(GString) file = g_string_new(nullptr);
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append_bytes, file, drawing->page_width * POINTS_PER_MM, drawing->page_height * POINTS_PER_MM);
    /* Newer versions of Cairo default to the current time, and the file would differ from run to run. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    cairo_status_t status = draw_page(surface, drawing);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status) {
        hw_fail(error, HW_ERROR_OUTPUT, "Cairo cannot encode the PDF file: %s", cairo_status_to_string(status));
        return nullptr;
    }
    /* No offset in the file points past the last keyword, so a comment can precede it. */
    constexpr size_t TRAILER_SIZE = 48;
    g_autofree char *comment = g_strdup_printf("%%%s\n", drawing->comment);
    const char *keyword = memmem(file->str + file->len - TRAILER_SIZE, TRAILER_SIZE, "startxref", strlen("startxref"));
    g_string_insert(file, keyword - file->str, comment);
    return g_string_free_to_bytes(g_steal_pointer(&file));
}
