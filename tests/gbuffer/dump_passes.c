/* dump_passes OUTPUT [INPUT] [--OPTION VALUE]...
 *
 * Writes one line of JSON and then the G-buffer's planes and mattes or, with `--channels all`, every channel of one
 * file as floats. It takes the shot options, and --size WxH, --planes BITS, --mattes A;B, --threads N and --frames.
 * Of several frames, it reads all and writes the last. */
#include "core/frame_range.h"
#include "input/image_reader.h"
#include "input/row_decoder.h"
#include "shot/shot.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *input, *channels, *size, *planes, *mattes, *threads, *frames;
    GArray *shot_options; /* HwShotOptionValue */
} Arguments;

static void parse_arguments(char **words, Arguments *arguments) {
    const struct {
        const char *name, **value;
    } options[] = {{"--channels", &arguments->channels}, {"--size", &arguments->size},
                   {"--planes", &arguments->planes},     {"--mattes", &arguments->mattes},
                   {"--threads", &arguments->threads},   {"--frames", &arguments->frames}};
    for (; *words; words++) {
        if (!g_str_has_prefix(*words, "--")) {
            arguments->input = *words;
            continue;
        }
        size_t i = 0;
        while (i < G_N_ELEMENTS(options) && !g_str_equal(*words, options[i].name))
            i++;
        if (i < G_N_ELEMENTS(options))
            *options[i].value = words[1];
        else
            g_array_append_vals(arguments->shot_options, &(HwShotOptionValue){words[0] + 2, words[1]}, 1);
        words++;
    }
}

static int parse_integer(const char *text, char **end) {
    return (int)strtol(text, end, 10);
}

/* Takes ownership of `header`. */
static void write_header(json_t *header, FILE *file) {
    json_dumpf(header, file, 0);
    json_decref(header);
    fputc('\n', file);
}

static bool dump_channels(const Arguments *arguments, FILE *file, GError **error) {
    g_autoptr(HwImageFile) image = hw_open_image_file(arguments->input, error);
    if (!image || !hw_load_image_file(image, error))
        return false;
    int channel_count = (int)image->channels->len;
    g_autofree int *channels = g_new(int, channel_count);
    json_t *names = json_array();
    for (int i = 0; i < channel_count; i++) {
        channels[i] = i;
        json_array_append_new(names, json_string(hw_get_channel(image, i)->name));
    }
    write_header(json_pack("{s:i, s:i, s:o}", "width", image->width, "height", image->height, "names", names), file);
    g_autoptr(HwRowDecoder) decoder = hw_create_row_decoder(image, channels, channel_count);
    g_autofree float *values = g_new(float, image->width);
    for (int i = 0; i < image->height * channel_count; i++) {
        if (!hw_decode_row(decoder, i % channel_count, i / channel_count, false, values, error))
            return false;
        fwrite(values, sizeof *values, image->width, file);
    }
    return true;
}

static json_t *serialize_vector(HwVector vector) {
    return json_pack("[f, f, f]", vector.x, vector.y, vector.z);
}

static void write_gbuffer(const HwGBuffer *gbuffer, HwPlaneSet planes, FILE *file) {
    const HwCamera *camera = &gbuffer->camera;
    write_header(json_pack("{s:i, s:i, s:i, s:b, s:f, s:[f, f], s:[o, o, o], s:o}", "width", gbuffer->width, "height",
                           gbuffer->height, "planes", planes, "orthographic", camera->orthographic,
                           camera->orthographic ? "view_width" : "focal", camera->scale, "center", camera->center[0],
                           camera->center[1], "axes", serialize_vector(camera->axes.row[0]),
                           serialize_vector(camera->axes.row[1]), serialize_vector(camera->axes.row[2]), "eye",
                           serialize_vector(camera->eye)),
                 file);
    size_t quad_count = (size_t)((gbuffer->width + 1) / 2) * ((gbuffer->height + 1) / 2);
    for (int plane = 0; plane < HW_PLANE_COUNT; plane++)
        if (gbuffer->planes[plane])
            fwrite(gbuffer->planes[plane], plane < HW_FIRST_BYTE_PLANE ? 16 : 4, quad_count, file);
    for (unsigned i = 0; i < gbuffer->mattes->len; i++)
        fwrite(gbuffer->mattes->pdata[i], 4, quad_count, file);
}

static void print_message(const char *message, void *) {
    fprintf(stderr, "%s\n", message);
}

static bool dump_gbuffer(const Arguments *arguments, FILE *file, GError **error) {
    g_autoptr(HwWarnings) warnings = hw_create_warnings(print_message, nullptr);
    g_autoptr(GArray) frames = arguments->frames ? hw_parse_frames(arguments->frames, nullptr) : nullptr;
    HwShotSpec spec = {.input = arguments->input,
                       .option_list = (const HwShotOptionValue *)(void *)arguments->shot_options->data,
                       .frames = frames,
                       .warnings = warnings};
    g_autoptr(HwShot) shot = hw_open_shot(&spec, error);
    if (!shot)
        return false;
    const HwShotInfo *info = hw_get_shot_info(shot);
    int width = info->width, height = info->height;
    if (arguments->size) {
        char *separator;
        width = parse_integer(arguments->size, &separator);
        hw_get_gbuffer_size(shot, width, parse_integer(separator + 1, nullptr), &width, &height);
    }
    g_auto(GStrv) mattes = g_strsplit(arguments->mattes, ";", -1);
    HwRequiredInputs required_inputs = {info->planes & parse_integer(arguments->planes, nullptr), mattes};
    if (!hw_select_shot_inputs(shot, &required_inputs, error))
        return false;
    g_autoptr(HwGBuffer) gbuffer = hw_create_gbuffer(width, height, &required_inputs);
    int thread_count = parse_integer(arguments->threads, nullptr);
    for (unsigned i = 0; i < info->frames->len; i++)
        if (!hw_read_shot_frame(shot, g_array_index(info->frames, int, i), thread_count, gbuffer, error))
            return false;
    write_gbuffer(gbuffer, required_inputs.planes, file);
    return true;
}

int main(int, char **words) {
    g_autoptr(GArray) shot_options = g_array_new(true, true, sizeof(HwShotOptionValue));
    Arguments arguments = {.planes = "-1", .mattes = "", .threads = "1", .shot_options = shot_options};
    parse_arguments(words + 2, &arguments);
    FILE *file = fopen(words[1], "w");
    if (!file) {
        perror(words[1]);
        return HW_ERROR_OUTPUT;
    }
    g_autoptr(GError) error = nullptr;
    if (!(arguments.channels ? dump_channels : dump_gbuffer)(&arguments, file, &error))
        print_message(error->message, nullptr);
    fclose(file);
    return error ? error->code : 0;
}
