#include "passes/pass_reader.h"

#include "formats/color.h"
#include "input/row_decoder.h"

#include <string.h>

struct HwPassReader {
    GPtrArray *decoders; /* HwRowDecoder by source index; null for a source that is not read */
    GError *error;
};

/* Creates one decoder for all channels that `bindings` use in the source of `first`. */
static HwRowDecoder *create_source_decoder(const GPtrArray *bindings, const HwChannelBinding *first) {
    g_autoptr(GArray) channels = g_array_new(false, false, sizeof(int));
    for (unsigned i = 0; i < bindings->len; i++) {
        const HwChannelBinding *binding = bindings->pdata[i];
        for (int component = 0; binding->source == first->source && component < 4; component++)
            if (binding->channels[component] >= 0)
                g_array_append_val(channels, binding->channels[component]);
    }
    return hw_create_row_decoder(first->image, (const int *)channels->data, (int)channels->len);
}

HwPassReader *hw_create_pass_reader(const GPtrArray *bindings) {
    HwPassReader *reader = g_new0(HwPassReader, 1);
    reader->decoders = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_row_decoder);
    for (unsigned i = 0; i < bindings->len; i++) {
        const HwChannelBinding *binding = bindings->pdata[i];
        g_ptr_array_set_size(reader->decoders, MAX((int)reader->decoders->len, binding->source + 1));
        if (!reader->decoders->pdata[binding->source])
            reader->decoders->pdata[binding->source] = create_source_decoder(bindings, binding);
    }
    return reader;
}

static void read_component(HwPassReader *reader, const HwChannelBinding *binding, int component, int y, bool is_color,
                           float *values) {
    int channel = binding->channels[component];
    if (reader->error || channel < 0 ||
        !hw_decode_row(reader->decoders->pdata[binding->source], channel, y, is_color, values, &reader->error))
        memset(values, 0, binding->image->width * sizeof *values);
}

void hw_read_pass_row(HwPassReader *reader, const HwChannelBinding *binding, int component, int y, float *values) {
    read_component(reader, binding, component, y, false, values);
}

void hw_read_color_row(HwPassReader *reader, const HwChannelBinding *binding, int y, float *const values[3]) {
    int width = binding->image->width;
    for (int i = 0; i < 3; i++)
        read_component(reader, binding, i, y, !binding->color_transform, values[i]);
    bool is_gray = binding->channels[0] == binding->channels[1];
    if (binding->color_transform)
        hw_transform_color_rows(binding->color_transform, values, width);
    else if (binding->needs_color_matrix && !is_gray)
        hw_transform_rows(&binding->to_rec709, values, width);
    for (int i = 0; binding->color_gain != 1 && i < 3; i++)
        for (int x = 0; x < width; x++)
            values[i][x] *= binding->color_gain;
}

bool hw_check_pass_reader(const HwPassReader *reader, GError **error) {
    if (reader->error)
        g_propagate_error(error, g_error_copy(reader->error));
    return !reader->error;
}

void hw_free_pass_reader(HwPassReader *reader) {
    if (!reader)
        return;
    g_ptr_array_unref(reader->decoders);
    g_clear_error(&reader->error);
    g_free(reader);
}
