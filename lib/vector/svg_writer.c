/* Written directly, because Cairo's SVG has no layers. Coordinates are in the page's unit, with no transforms. */
#include "vector/drawing.h"

#include <string.h>

typedef struct {
    const HwDrawing *drawing;
    GString *text;
    int decimal_count;
    double steps_per_unit; /* 10 to the power of that */
    long pen[2], start[2]; /* in steps; relative coordinates are exact differences, so no error accumulates */
} Writer;

/* Appends a fixed-point number without redundant zeros, in any locale. */
static void append_steps(Writer *writer, long steps, bool needs_separator) {
    char buffer[32], *end = buffer + sizeof buffer, *start = end;
    unsigned long rest = labs(steps);
    for (int i = 0; i < writer->decimal_count; i++, rest /= 10)
        if (rest % 10 || start < end)
            *--start = (char)('0' + rest % 10);
    if (start < end)
        *--start = '.';
    for (; rest || start == end; rest /= 10)
        *--start = (char)('0' + rest % 10);
    if (steps < 0 || needs_separator)
        *--start = steps < 0 ? '-' : ' ';
    g_string_append_len(writer->text, start, end - start);
}

/* Appends `before`, the number and `after`. */
static void append_number(Writer *writer, const char *before, double number, const char *after) {
    g_string_append(writer->text, before);
    append_steps(writer, lround(number * writer->steps_per_unit), false);
    g_string_append(writer->text, after);
}

static void append_color(Writer *writer, const char *attribute, const double color[3]) {
    g_string_append_printf(writer->text, " %s=\"#%02lx%02lx%02lx\"", attribute, lround(255 * color[0]),
                           lround(255 * color[1]), lround(255 * color[2]));
}

/* Appends a point relative to the pen, which it may become. */
static void append_point(Writer *writer, HwPoint point, bool is_first, bool moves_pen) {
    const HwDrawing *drawing = writer->drawing;
    for (int axis = 0; axis < 2; axis++) {
        long steps =
            lround(((axis ? drawing->top : drawing->left) + point[axis] * drawing->scale) * writer->steps_per_unit);
        append_steps(writer, steps - writer->pen[axis], axis || !is_first);
        writer->pen[axis] = moves_pen ? steps : writer->pen[axis];
    }
}

static void append_circle(Writer *writer, HwPoint center, float radius) {
    g_string_append_c(writer->text, 'm');
    append_point(writer, center - (HwPoint){radius, 0}, true, true);
    long steps = lround(radius * writer->drawing->scale * writer->steps_per_unit);
    for (int half = 0; half < 2; half++) {
        g_string_append_c(writer->text, 'a');
        append_steps(writer, steps, false);
        append_steps(writer, steps, true);
        g_string_append(writer->text, " 0 0 1");
        append_steps(writer, half ? -2 * steps : 2 * steps, true);
        g_string_append(writer->text, half ? " 0z" : " 0");
    }
}

static void append_command(Writer *writer, const HwPathCommand *command) {
    static const char LETTERS[] = {
        [HW_PATH_MOVE] = 'm', [HW_PATH_LINE] = 'l', [HW_PATH_CUBIC] = 'c', [HW_PATH_CLOSE] = 'z'};
    if (command->verb == HW_PATH_CIRCLE) {
        append_circle(writer, command->end, command->handles[0][0]);
        return;
    }
    g_string_append_c(writer->text, LETTERS[command->verb]);
    if (command->verb == HW_PATH_CLOSE) {
        memcpy(writer->pen, writer->start, sizeof writer->pen);
        return;
    }
    for (int i = 0; i < 2 && command->verb == HW_PATH_CUBIC; i++)
        append_point(writer, command->handles[i], i == 0, false);
    append_point(writer, command->end, command->verb != HW_PATH_CUBIC, true);
    if (command->verb == HW_PATH_MOVE)
        memcpy(writer->start, writer->pen, sizeof writer->pen);
}

/* XML cannot represent invalid UTF-8 or control characters, even escaped. */
static char *escape_label(const char *label) {
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    g_autoptr(GString) printable = g_string_new(nullptr);
    for (const char *cursor = valid; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar character = g_utf8_get_char(cursor);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) || (character | 1) == 0xffff ? ' ' : character);
    }
    return g_markup_escape_text(printable->str, -1);
}

/* Leaves the tag open. */
static void begin_layer(Writer *writer, unsigned number, const char *label) {
    g_autofree char *escaped = escape_label(label);
    g_string_append_printf(writer->text, "<g inkscape:groupmode=\"layer\" id=\"layer%u\" inkscape:label=\"%s\"", number,
                           escaped);
}

static void append_path(Writer *writer, const HwDrawingLayer *layer, const HwPath *path, bool has_own_width) {
    writer->pen[0] = writer->pen[1] = 0;
    g_string_append(writer->text, "<path d=\"");
    for (unsigned i = 0; i < path->command_count; i++)
        append_command(writer, &g_array_index(layer->paths.commands, HwPathCommand, path->first_command + i));
    if (has_own_width && path->width > 0)
        append_number(writer, "\" fill=\"none\" stroke-width=\"", path->width * writer->drawing->scale, "");
    else if (has_own_width)
        g_string_append(writer->text, "\" stroke=\"none");
    g_string_append(writer->text, "\"/>\n");
}

static void append_layer(Writer *writer, unsigned index) {
    const HwDrawing *drawing = writer->drawing;
    const HwDrawingLayer *layer = &drawing->layers[index];
    const GArray *paths = layer->paths.paths;
    g_autofree char *label =
        drawing->is_for_plotter ? g_strdup_printf("%u %s", index + 1, layer->name) : g_strdup(layer->name);
    begin_layer(writer, index + 1, label);
    append_color(writer, "stroke", layer->color);
    if (!drawing->is_for_plotter)
        append_color(writer, "fill", layer->color);
    else
        append_number(writer, " fill=\"none\" stroke-width=\"",
                      paths->len ? g_array_index(paths, HwPath, 0).width * drawing->scale : 1, "\"");
    if (layer->opacity < 1 && !drawing->is_for_plotter)
        append_number(writer, " opacity=\"", layer->opacity, "\"");
    g_string_append(writer->text, " stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    for (unsigned i = 0; i < paths->len; i++)
        append_path(writer, layer, &g_array_index(paths, HwPath, i), !drawing->is_for_plotter);
    g_string_append(writer->text, "</g>\n");
}

static void append_background(Writer *writer) {
    const HwDrawing *drawing = writer->drawing;
    begin_layer(writer, 0, "paper");
    append_number(writer, drawing->image ? ">\n<image x=\"" : ">\n<rect x=\"", drawing->left, "\"");
    append_number(writer, " y=\"", drawing->top, "\"");
    append_number(writer, " width=\"", drawing->width, "\"");
    append_number(writer, " height=\"", drawing->height, "\"");
    if (drawing->image) {
        g_autofree char *data =
            g_base64_encode(g_bytes_get_data(drawing->image, nullptr), g_bytes_get_size(drawing->image));
        g_string_append_printf(writer->text, " preserveAspectRatio=\"none\" xlink:href=\"data:%s;base64,%s\"",
                               drawing->image_type, data);
    } else {
        append_color(writer, "fill", drawing->paper_color);
    }
    g_string_append(writer->text, "/>\n</g>\n");
}

GBytes *hw_encode_svg(const HwDrawing *drawing) {
    constexpr double MAX_STEP_IN_PIXELS = 0.06;
    Writer writer = {drawing, g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"), 2, 100};
    for (; writer.steps_per_unit * drawing->scale * MAX_STEP_IN_PIXELS < 1; writer.decimal_count++)
        writer.steps_per_unit *= 10;
    g_string_append(writer.text,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\"\n"
                    "     xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\"\n    ");
    append_number(&writer, " width=\"", drawing->page_width, drawing->is_physical ? "mm\"" : "\"");
    append_number(&writer, " height=\"", drawing->page_height, drawing->is_physical ? "mm\"" : "\"");
    append_number(&writer, " viewBox=\"0 0 ", drawing->page_width, " ");
    append_number(&writer, "", drawing->page_height, "\">\n");
    if (drawing->image || drawing->has_paper_color)
        append_background(&writer);
    for (unsigned i = 0; i < drawing->layer_count; i++)
        append_layer(&writer, i);
    g_autofree char *comment = g_markup_escape_text(drawing->comment, -1);
    g_string_append_printf(writer.text, "<metadata>%s</metadata>\n</svg>\n", comment);
    return g_string_free_to_bytes(writer.text);
}
