#include "mask/cryptomatte_metadata.h"

#include <glib/gstdio.h>
#include <string.h>

static constexpr int MAX_SIDECAR_BYTES = 256 << 20;
static constexpr int MAX_LAYER_COUNT = 100; /* layers are numbered with two digits */

static void free_type(void *data) {
    HwCryptomatteType *type = data;
    g_free(type->attribute_prefix);
    g_array_unref(type->layers);
    g_free(type);
}

static GArray *bind_layers(const HwFrame *frame, int source, const char *type_name) {
    GArray *layers = g_array_new(false, false, sizeof(HwChannelBinding));
    for (int i = 0; i < MAX_LAYER_COUNT; i++) {
        g_autofree char *name = g_strdup_printf("%s%02d", type_name, i);
        HwChannelBinding layer = hw_bind_channels(frame, source, name);
        if (!layer.image)
            break;
        g_array_append_val(layers, layer);
    }
    return layers;
}

/* A type whose name has no view layer belongs to all of them. */
static bool is_in_view_layer(const char *type_name, const char *view_layer) {
    const char *dot = strrchr(type_name, '.');
    return !dot || !*view_layer ||
           (strlen(view_layer) == (size_t)(dot - type_name) && g_str_has_prefix(type_name, view_layer));
}

GPtrArray *hw_list_cryptomatte_types(const HwFrame *frame, const char *view_layer) {
    GPtrArray *types = g_ptr_array_new_with_free_func(free_type);
    for (int source = 0; source < (int)frame->images->len; source++) {
        const HwImageFile *image = hw_get_frame_image(frame, source);
        const char *key;
        json_t *value;
        json_object_foreach(image->header, key, value) {
            const char *name = json_string_value(value);
            if (!name || !is_in_view_layer(name, view_layer) || !g_pattern_match_simple("cryptomatte/*/name", key))
                continue;
            g_autoptr(GArray) layers = bind_layers(frame, source, name);
            if (layers->len == 0)
                continue;
            HwCryptomatteType *type = g_new(HwCryptomatteType, 1);
            *type = (HwCryptomatteType){.image = image,
                                        .name = name,
                                        .attribute_prefix = g_strndup(key, strlen(key) - strlen("name")),
                                        .layers = g_steal_pointer(&layers)};
            g_ptr_array_add(types, type);
        }
    }
    return types;
}

static const char *get_attribute(const HwCryptomatteType *type, const char *name) {
    g_autofree char *key = g_strconcat(type->attribute_prefix, name, nullptr);
    return json_string_value(json_object_get(type->image->header, key));
}

/* The path is untrusted data from the image's header, so it must not leave the image's directory. */
static char *find_sidecar(const HwCryptomatteType *type) {
    const char *relative_path = get_attribute(type, "manif_file");
    if (!relative_path || g_path_is_absolute(relative_path) || strstr(relative_path, ".."))
        return nullptr;
    g_autofree char *directory = g_path_get_dirname(type->image->path);
    g_autofree char *path = g_build_filename(directory, relative_path, nullptr);
    GStatBuf status;
    bool is_usable = g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_SIDECAR_BYTES;
    return is_usable ? g_steal_pointer(&path) : nullptr;
}

json_t *hw_load_cryptomatte_manifest(const HwCryptomatteType *type) {
    g_autofree char *sidecar = find_sidecar(type);
    if (sidecar)
        return json_load_file(sidecar, 0, nullptr);
    const char *embedded = get_attribute(type, "manifest");
    return embedded ? json_loads(embedded, 0, nullptr) : nullptr;
}

json_t *hw_describe_cryptomattes(const HwFrame *frame, const char *view_layer) {
    g_autoptr(GPtrArray) types = hw_list_cryptomatte_types(frame, view_layer);
    json_t *description = json_object();
    for (unsigned i = 0; i < types->len; i++) {
        const HwCryptomatteType *type = types->pdata[i];
        json_auto_t *manifest = hw_load_cryptomatte_manifest(type);
        json_t *names = json_array(), *id;
        const char *name;
        json_object_foreach(manifest, name, id) {
            json_array_append_new(names, json_string(name));
        }
        json_object_set_new(description, type->name, names);
    }
    return description;
}

void hw_list_cryptomatte_sidecars(const HwFrame *frame, GStrvBuilder *paths) {
    g_autoptr(GPtrArray) types = hw_list_cryptomatte_types(frame, "");
    for (unsigned i = 0; i < types->len; i++) {
        g_autofree char *path = find_sidecar(types->pdata[i]);
        if (path)
            g_strv_builder_add(paths, path);
    }
}
