#include "mask/cryptomatte.h"

#include "core/simd.h"
#include "core/suggestion.h"
#include "mask/cryptomatte_metadata.h"
#include "mask/name_pattern.h"
#include "mask/quoted_list.h"

#include <string.h>

static constexpr int MAX_SUGGESTION_COUNT = 3;

static uint32_t rotate_left(uint32_t value, int bits) {
    return value << bits | value >> (32 - bits);
}

/* MurmurHash3_x86_32 with seed 0, on a little-endian host. */
static uint32_t compute_murmur3_hash(const char *text) {
    size_t length = strlen(text);
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i += 4) {
        uint32_t block = 0;
        memcpy(&block, text + i, MIN(length - i, 4));
        hash ^= rotate_left(block * 0xcc9e2d51, 15) * 0x1b873593;
        if (length - i >= 4)
            hash = rotate_left(hash, 13) * 5 + 0xe6546b64;
    }
    hash ^= (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

/* Ids are stored as floats, so the specification flips an exponent bit of subnormals, infinities and NaNs. */
static uint32_t compute_id(const char *name) {
    constexpr int MANTISSA_BITS = 23;
    uint32_t hash = compute_murmur3_hash(name), exponent = hash >> MANTISSA_BITS & 0xff;
    return exponent == 0 || exponent == 0xff ? hash ^ 1U << MANTISSA_BITS : hash;
}

/* Also adds the id as PXR24 compression stores it: rounded to 24 bits. */
static void add_id(HwCryptomatteSelection *selection, uint32_t id) {
    const uint32_t variants[] = {id, (id + 0x80) & ~0xffU};
    g_array_append_vals(selection->ids, variants, G_N_ELEMENTS(variants));
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Returns whether any manifest has a name that matches. Adds the ids to `selections`, unless that is null. */
static bool match_manifests(const json_t *manifests, const char *pattern, const GPtrArray *selections) {
    g_autoptr(GPatternSpec) compiled = hw_compile_name_pattern(pattern);
    bool matched = false;
    for (size_t i = 0; i < json_array_size(manifests); i++) {
        const char *name;
        json_t *id;
        json_object_foreach(json_array_get(manifests, i), name, id) {
            if (!json_is_string(id) || !hw_match_name_pattern(compiled, name))
                continue;
            matched = true;
            if (selections)
                add_id(selections->pdata[i], (uint32_t)g_ascii_strtoull(json_string_value(id), nullptr, 16));
        }
    }
    return matched;
}

/* `only = "Wall, Floor"` is a quoted list if no object has that name, and each item matches. */
static bool match_as_list(const json_t *manifests, const char *pattern, const GPtrArray *selections) {
    g_auto(GStrv) items = hw_split_quoted_list(pattern, ",", nullptr);
    if (!items || g_strv_length(items) < 2)
        return false;
    for (char **item = items; *item; item++)
        if (!match_manifests(manifests, *item, nullptr))
            return false;
    for (char **item = items; *item; item++)
        match_manifests(manifests, *item, selections);
    return true;
}

static void warn_unmatched(const json_t *manifests, const char *pattern, HwWarnings *warnings) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(manifests); i++) {
        const char *name;
        json_t *id;
        json_object_foreach(json_array_get(manifests, i), name, id) {
            g_ptr_array_add(names, (void *)name);
        }
    }
    g_autofree char *suggestion = hw_format_suggestion(pattern, names, MAX_SUGGESTION_COUNT);
    if (names->len > 0)
        hw_warn(warnings, "'%s' matches no Cryptomatte name%s `hatchwash inspect` lists all names", pattern,
                suggestion);
    else if (strpbrk(pattern, "*?"))
        hw_warn(warnings, "'%s' matches nothing: wildcards need a Cryptomatte manifest, and the input has none",
                pattern);
}

static bool check_types(const GPtrArray *types, const HwFrame *frame, const char *pattern, GError **error) {
    if (types->len == 0)
        return hw_fail(error, HW_ERROR_INPUT,
                       "%s has no Cryptomatte in which to find '%s'; enable the Cryptomatte Object pass, or select "
                       "with id:, depth:, pass: or picture:",
                       hw_get_frame_image(frame, 0)->path, pattern);
    for (unsigned i = 0; i < types->len; i++) {
        const HwCryptomatteType *type = types->pdata[i];
        if (hw_get_sample_type(&g_array_index(type->layers, HwChannelBinding, 0)) != HW_SAMPLE_FLOAT)
            return hw_fail(error, HW_ERROR_INPUT,
                           "%s: %s is stored as half, which corrupts its ids; save it as 32-bit float",
                           type->image->path, type->name);
    }
    return true;
}

static void free_selection(void *data) {
    HwCryptomatteSelection *selection = data;
    g_array_unref(selection->layers);
    g_array_unref(selection->ids);
    g_free(selection);
}

GPtrArray *hw_select_cryptomatte_ids(const HwFrame *frame, const char *view_layer, const GPtrArray *patterns,
                                     HwWarnings *warnings, GError **error) {
    g_autoptr(GPtrArray) types = hw_list_cryptomatte_types(frame, view_layer);
    if (!check_types(types, frame, patterns->pdata[0], error))
        return nullptr;

    /* Both have one item for each type. */
    GPtrArray *selections = g_ptr_array_new_with_free_func(free_selection);
    json_auto_t *manifests = json_array();
    for (unsigned i = 0; i < types->len; i++) {
        const HwCryptomatteType *type = types->pdata[i];
        json_t *manifest = hw_load_cryptomatte_manifest(type);
        json_array_append_new(manifests, manifest ? manifest : json_object());
        HwCryptomatteSelection *selection = g_new(HwCryptomatteSelection, 1);
        *selection = (HwCryptomatteSelection){g_array_ref(type->layers), g_array_new(false, false, sizeof(uint32_t))};
        g_ptr_array_add(selections, selection);
    }

    for (unsigned i = 0; i < patterns->len; i++) {
        const char *pattern = patterns->pdata[i];
        if (match_manifests(manifests, pattern, selections) || match_as_list(manifests, pattern, selections))
            continue;
        if (warnings)
            warn_unmatched(manifests, pattern, warnings);
        /* A manifest can be incomplete, so the name's hash may still occur in the image. */
        g_autofree char *name = hw_unescape_name_pattern(pattern);
        for (unsigned k = 0; k < selections->len; k++)
            add_id(selections->pdata[k], compute_id(name));
    }

    for (unsigned i = selections->len; i-- > 0;) {
        GArray *ids = ((HwCryptomatteSelection *)selections->pdata[i])->ids;
        g_array_sort(ids, compare_ids);
        if (ids->len == 0)
            g_ptr_array_remove_index(selections, i);
    }
    return selections;
}

HW_VECTORIZED static bool has_positive_value(const float *values, int width) {
    int found = 0;
    for (int x = 0; x < width; x++)
        found |= values[x] > 0;
    return found;
}

void hw_read_cryptomatte_row(const HwCryptomatteSelection *selection, HwPassReader *reader, int y, int width,
                             float *const scratch[2], float *coverage) {
    const HwFloatBits *ids = (const HwFloatBits *)scratch[0];
    const float *rank_coverage = scratch[1];
    uint32_t cached_id = 0;
    bool is_selected = false;
    memset(coverage, 0, width * sizeof *coverage);
    for (unsigned rank = 0; rank < 2 * selection->layers->len; rank++) {
        const HwChannelBinding *layer = &g_array_index(selection->layers, HwChannelBinding, rank / 2);
        int id_component = rank % 2 ? 2 : 0;
        hw_read_pass_row(reader, layer, id_component + 1, y, scratch[1]);
        if (!has_positive_value(rank_coverage, width)) /* ranks are sorted by decreasing coverage */
            break;
        hw_read_pass_row(reader, layer, id_component, y, scratch[0]);
        for (int x = 0; x < width; x++) {
            if (!(rank_coverage[x] > 0))
                continue;
            if (ids[x].bits != cached_id) {
                cached_id = ids[x].bits;
                is_selected = g_array_binary_search(selection->ids, &cached_id, compare_ids, nullptr);
            }
            coverage[x] += is_selected ? rank_coverage[x] : 0;
        }
    }
}
