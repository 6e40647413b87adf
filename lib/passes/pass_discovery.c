#include "passes/pass_discovery.h"

#include "passes/directory_scan.h"
#include "passes/file_groups.h"

#include <string.h>

static const char PASS_DISABLED[] = "none";

/* An RGB layer with an unknown name may be the beauty, but any layer with a known name is preferred. */
static constexpr int UNKNOWN_LAYER_PRIORITY = 1'000'000;

typedef struct {
    const HwPassQuery *query;
    HwPassBindings *bindings;
    GPtrArray *input_stems;            /* one for each source of the query's input; those sources come first */
    int option_sources[HW_PASS_COUNT]; /* the source that the pass's option names, or -1 */
} Discovery;

typedef struct {
    int source;
    const HwChannelGroup *layer; /* null if there is no candidate */
    HwPassMatch match;
} Candidate;

static const GPtrArray *get_layers(const Discovery *discovery, int source) {
    return hw_get_frame_layers(discovery->bindings->reference_frame, source);
}

static const char *get_path(const Discovery *discovery, int source) {
    return hw_get_bound_source(discovery->bindings, source)->path;
}

static bool add_source(Discovery *discovery, const char *path, GError **error) {
    HwSource *source = hw_open_source(path, error);
    if (source)
        g_ptr_array_add(discovery->bindings->sources, source);
    return source != nullptr;
}

static bool open_input(Discovery *discovery, GError **error) {
    const char *input = discovery->query->input;
    if (!input)
        return true;
    if (g_file_test(input, G_FILE_TEST_IS_DIR))
        return hw_scan_directory(input, discovery->bindings->sources, discovery->input_stems, error);
    g_ptr_array_add(discovery->input_stems, hw_get_path_stem(input));
    return add_source(discovery, input, error);
}

static bool open_option_sources(Discovery *discovery, GError **error) {
    const GPtrArray *sources = discovery->bindings->sources;
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++) {
        const char *value = discovery->query->pass_options[pass];
        bool is_file = value && strcmp(value, PASS_DISABLED) != 0 &&
                       (!discovery->query->input || hw_has_image_extension(value) || hw_has_video_extension(value) ||
                        g_file_test(value, G_FILE_TEST_IS_REGULAR));
        discovery->option_sources[pass] = is_file ? (int)sources->len : -1;
        if (is_file && !add_source(discovery, value, error))
            return false;
    }
    return sources->len > 0 ||
           hw_fail(error, HW_ERROR_USAGE,
                   "no input; name a render such as shot.####.exr, or name the passes with --normal and --depth");
}

static void detect_renderer(HwPassBindings *bindings) {
    const HwFrame *frame = bindings->reference_frame;
    for (int i = 0; i < bindings->pass_source_count && bindings->renderer == HW_RENDERER_UNKNOWN; i++)
        bindings->renderer = hw_detect_source_renderer(hw_get_frame_image(frame, i), hw_get_frame_layers(frame, i));
}

/* Tries the name of the AOV that Arnold recorded, the layer's name, and the name of a single-layer file. */
static HwPassMatch match_layer(const Discovery *discovery, int source, const HwChannelGroup *layer) {
    HwSourceRenderer renderer = discovery->bindings->renderer;
    const HwImageFile *image = hw_get_frame_image(discovery->bindings->reference_frame, source);
    g_autofree char *aov_key = g_strdup_printf("arnold/aovs/%s/source", layer->name);
    const char *aov_name = json_string_value(json_object_get(image->header, aov_key));
    HwPassMatch match = hw_match_pass_name(aov_name ? aov_name : "", renderer);
    if (match.pass == HW_PASS_NONE)
        match = hw_match_pass_name(layer->pass, renderer);
    if (match.pass == HW_PASS_NONE && get_layers(discovery, source)->len == 1 &&
        source < (int)discovery->input_stems->len)
        match = hw_match_pass_stem(discovery->input_stems->pdata[source], renderer);

    const HwChannel *channel = hw_get_channel(image, MAX(layer->channels[0], 0));
    if (match.pass == HW_PASS_NONE && layer->channels[0] >= 0 && strcmp(channel->name, "R") == 0)
        return (HwPassMatch){HW_PASS_BEAUTY, .priority = channel->part + (*layer->name ? UNKNOWN_LAYER_PRIORITY : 0)};
    if (match.pass == HW_PASS_CRYPTOMATTE && channel->type != HW_SAMPLE_FLOAT)
        return (HwPassMatch){HW_PASS_NONE};
    return match;
}

/* Returns the view layers of the first source that have a known pass, and sets `best` to the one with the most. */
static GPtrArray *list_view_layers(const Discovery *discovery, const char **best) {
    GPtrArray *names = g_ptr_array_new_null_terminated(0, nullptr, true);
    g_autoptr(GHashTable) pass_counts = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *layers = get_layers(discovery, 0);
    for (unsigned i = 0; i < layers->len; i++) {
        const HwChannelGroup *layer = layers->pdata[i];
        /* Blender's Composite layer is the compositor's result, and has no passes. */
        if (!*layer->view_layer || strcmp(layer->view_layer, "Composite") == 0 ||
            match_layer(discovery, 0, layer).pass == HW_PASS_NONE)
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(pass_counts, layer->view_layer));
        if (count == 0)
            g_ptr_array_add(names, layer->view_layer);
        g_hash_table_insert(pass_counts, layer->view_layer, GINT_TO_POINTER(count + 1));
    }
    int best_count = 0;
    for (unsigned i = 0; i < names->len; i++) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(pass_counts, names->pdata[i]));
        bool is_blender_default = strcmp(names->pdata[i], "ViewLayer") == 0;
        if (count > best_count || (count == best_count && is_blender_default)) {
            best_count = count;
            *best = names->pdata[i];
        }
    }
    return names;
}

/* Prefers an exact match to one that ignores case. */
static const char *find_name(const GPtrArray *names, const char *name) {
    const char *found = nullptr;
    for (unsigned i = 0; i < names->len; i++)
        if (strcmp(names->pdata[i], name) == 0 || (!found && g_ascii_strcasecmp(names->pdata[i], name) == 0))
            found = names->pdata[i];
    return found;
}

static bool select_view_layer(Discovery *discovery, GError **error) {
    const char *requested = discovery->query->view_layer, *selected = "";
    g_autoptr(GPtrArray) names = list_view_layers(discovery, &selected);
    if (names->len == 0)
        return !requested || hw_fail(error, HW_ERROR_INPUT, "%s has no view layers; remove --view-layer '%s'",
                                     get_path(discovery, 0), requested);
    g_autofree char *list = g_strjoinv("', '", (char **)names->pdata);
    if (requested)
        selected = find_name(names, requested);
    else if (names->len > 1)
        hw_warn(discovery->query->warnings, "using the view layer '%s'; --view-layer selects one of '%s'", selected,
                list);
    if (!selected)
        return hw_fail(error, HW_ERROR_INPUT, "%s has no view layer '%s'; select one of '%s'", get_path(discovery, 0),
                       requested, list);
    g_free(discovery->bindings->view_layer);
    discovery->bindings->view_layer = g_strdup(selected);
    return true;
}

static bool is_overridden(const Discovery *discovery, HwPass pass) {
    HwPass bound_pass = pass == HW_PASS_DIRECT ? HW_PASS_LIGHT : pass == HW_PASS_MIST ? HW_PASS_DEPTH : pass;
    return discovery->query->pass_options[bound_pass] != nullptr;
}

static bool fail_ambiguous_files(const char *first, const char *second, GError **error) {
    const char *problem = hw_differ_only_in_version(first, second) ? "are two versions of" : "are named after";
    return hw_fail(error, HW_ERROR_INPUT,
                   "%s and %s %s the same pass; keep one in the directory, or name the passes with --normal, --depth "
                   "and so on",
                   first, second, problem);
}

/* Finds the best layer for `pass` in the sources [start, end). A multilayer file, which comes first, takes precedence.
 * Fails if two files have equally good names, unless an option overrides the pass. */
static bool find_candidate(const Discovery *discovery, HwPass pass, int start, int end, Candidate *best,
                           GError **error) {
    *best = (Candidate){0};
    for (int source = start; source < end; source++) {
        if (best->layer && get_layers(discovery, best->source)->len > 1)
            break;
        const GPtrArray *layers = get_layers(discovery, source);
        for (unsigned i = 0; i < layers->len; i++) {
            const HwChannelGroup *layer = layers->pdata[i];
            HwPassMatch match = match_layer(discovery, source, layer);
            bool is_other_view_layer =
                source == 0 && *layer->view_layer && strcmp(layer->view_layer, discovery->bindings->view_layer) != 0;
            if (match.pass != pass || is_other_view_layer)
                continue;
            if (best->layer && best->source != source && match.priority == best->match.priority &&
                !is_overridden(discovery, pass))
                return fail_ambiguous_files(get_path(discovery, best->source), get_path(discovery, source), error);
            if (!best->layer || match.priority < best->match.priority)
                *best = (Candidate){source, layer, match};
        }
    }
    return true;
}

/* Fills `candidates`, which is indexed by HwPass, from the input's sources. */
static bool find_input_candidates(const Discovery *discovery, Candidate candidates[HW_PASS_NONE], GError **error) {
    for (HwPass pass = 0; pass < HW_PASS_NONE; pass++)
        if (!find_candidate(discovery, pass, 0, (int)discovery->input_stems->len, &candidates[pass], error))
            return false;
    const Candidate *direct = &candidates[HW_PASS_DIRECT], *indirect = &candidates[HW_PASS_INDIRECT];
    bool can_be_summed =
        direct->layer && indirect->layer && direct->match.includes_albedo == indirect->match.includes_albedo;
    if (can_be_summed || !candidates[HW_PASS_LIGHT].layer)
        candidates[HW_PASS_LIGHT] = *direct;
    if (!can_be_summed || is_overridden(discovery, HW_PASS_LIGHT))
        candidates[HW_PASS_INDIRECT] = (Candidate){0};
    return true;
}

/* Finds `pass` in the file that its option names. */
static bool find_in_option_source(const Discovery *discovery, HwPass pass, Candidate *candidate, GError **error) {
    int source = discovery->option_sources[pass];
    const GPtrArray *layers = get_layers(discovery, source);
    HwPass substitute = pass == HW_PASS_LIGHT ? HW_PASS_DIRECT : pass == HW_PASS_DEPTH ? HW_PASS_MIST : pass;
    if (!find_candidate(discovery, pass, source, source + 1, candidate, error) ||
        (!candidate->layer && !find_candidate(discovery, substitute, source, source + 1, candidate, error)))
        return false;
    if (!candidate->layer) {
        g_autofree char *stem = hw_get_path_stem(get_path(discovery, source));
        HwPassMatch stem_match = hw_match_pass_stem(stem, discovery->bindings->renderer);
        *candidate = (Candidate){source, hw_find_main_channel_group(layers), {pass}};
        candidate->match.gray_albedo = stem_match.gray_albedo;
    }
    if (candidate->layer)
        return true;
    g_autofree char *names = hw_format_channel_groups(layers);
    return hw_fail(error, HW_ERROR_INPUT, "--%s: %s has no %s pass; pass it as the input, and name one of: %s",
                   hw_pass_names[pass], discovery->query->pass_options[pass], hw_pass_names[pass], names);
}

/* Finds the layer of the input that the pass's option names. */
static bool find_option_layer(const Discovery *discovery, HwPass pass, Candidate *candidate, GError **error) {
    const char *name = discovery->query->pass_options[pass];
    for (int source = 0; source < (int)discovery->input_stems->len; source++) {
        const HwChannelGroup *layer =
            hw_find_channel_group(get_layers(discovery, source), discovery->bindings->view_layer, name);
        if (layer) {
            *candidate = (Candidate){source, layer, match_layer(discovery, source, layer)};
            return true;
        }
    }
    g_autofree char *names = hw_format_channel_groups(get_layers(discovery, 0));
    return hw_fail(error, HW_ERROR_INPUT, "--%s: '%s' is neither a file nor a layer of %s, which has: %s",
                   hw_pass_names[pass], name, get_path(discovery, 0), names);
}

static bool apply_option(const Discovery *discovery, HwPass pass, Candidate *candidate, GError **error) {
    const char *value = discovery->query->pass_options[pass];
    if (!value)
        return true;
    *candidate = (Candidate){0};
    if (discovery->option_sources[pass] >= 0)
        return find_in_option_source(discovery, pass, candidate, error);
    return strcmp(value, PASS_DISABLED) == 0 || find_option_layer(discovery, pass, candidate, error);
}

static bool bind_candidate(Discovery *discovery, HwPass pass, const Candidate *candidate, GError **error) {
    const int *channels = candidate->layer->channels;
    bool is_vector = pass == HW_PASS_NORMAL || pass == HW_PASS_POSITION || pass == HW_PASS_REST;
    if (is_vector && (MIN(channels[0], MIN(channels[1], channels[2])) < 0 || channels[0] == channels[1]))
        return hw_fail(error, HW_ERROR_INPUT, "%s: the %s pass has fewer than three channels; save it as RGB or XYZ",
                       get_path(discovery, candidate->source), hw_pass_names[pass]);
    discovery->bindings->passes[pass] = (HwPassBinding){
        .source = candidate->source,
        .layer = g_strdup(candidate->layer->name),
        .includes_albedo = candidate->match.includes_albedo,
        .gray_albedo = pass == HW_PASS_LIGHT ? candidate->match.gray_albedo : 0,
        .is_mist = pass == HW_PASS_DEPTH && candidate->match.pass == HW_PASS_MIST,
        /* A layer of a File Output node has no view layer in its name. */
        .is_native = discovery->bindings->renderer == HW_RENDERER_BLENDER && strchr(candidate->layer->name, '.')};
    return true;
}

/* A single image or video that is not EXR is a photo or footage, unless it is lossless and named after a geometry pass.
 */
static bool is_plain_image(const Discovery *discovery, const Candidate candidates[HW_PASS_NONE]) {
    const HwImageFile *image = hw_get_frame_image(discovery->bindings->reference_frame, 0);
    bool has_geometry_name = candidates[HW_PASS_NORMAL].layer || candidates[HW_PASS_DEPTH].layer ||
                             candidates[HW_PASS_POSITION].layer || candidates[HW_PASS_MIST].layer;
    return discovery->input_stems->len == 1 && discovery->bindings->pass_source_count == 1 && !image->is_exr &&
           (image->is_lossy || !has_geometry_name);
}

static bool bind_passes(Discovery *discovery, GError **error) {
    Candidate candidates[HW_PASS_NONE];
    if (!find_input_candidates(discovery, candidates, error))
        return false;
    if (is_plain_image(discovery, candidates)) {
        memset(candidates, 0, sizeof candidates);
        candidates[HW_PASS_BEAUTY].layer = hw_find_main_channel_group(get_layers(discovery, 0));
    }
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (!apply_option(discovery, pass, &candidates[pass], error))
            return false;
    if (!candidates[HW_PASS_DEPTH].layer && !candidates[HW_PASS_POSITION].layer &&
        !is_overridden(discovery, HW_PASS_DEPTH))
        candidates[HW_PASS_DEPTH] = candidates[HW_PASS_MIST];
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        if (candidates[pass].layer && !bind_candidate(discovery, pass, &candidates[pass], error))
            return false;
    return true;
}

static bool check_geometry_passes(const Discovery *discovery, GError **error) {
    const HwPassBindings *bindings = discovery->bindings;
    if (hw_has_pass(bindings, HW_PASS_NORMAL) || hw_has_pass(bindings, HW_PASS_DEPTH) ||
        hw_has_pass(bindings, HW_PASS_POSITION) ||
        (is_overridden(discovery, HW_PASS_BEAUTY) && hw_has_pass(bindings, HW_PASS_BEAUTY)))
        return true;
    int beauty_source = bindings->passes[HW_PASS_BEAUTY].source;
    if (hw_has_pass(bindings, HW_PASS_BEAUTY) &&
        !hw_get_frame_image(bindings->reference_frame, beauty_source)->is_exr) {
        if (bindings->pass_source_count > 1)
            hw_warn(discovery->query->warnings,
                    "%s has no normal, depth or position pass; it is stylized as a flat image",
                    get_path(discovery, beauty_source));
        return true;
    }
    g_autofree char *names = hw_format_channel_groups(get_layers(discovery, 0));
    return hw_fail(error, HW_ERROR_INPUT,
                   "%s has no normal, depth or position pass, only: %s. Enable the Normal and Z (depth) passes, "
                   "preferably with Position, Diffuse Color and Diffuse Direct, and save as OpenEXR MultiLayer; see "
                   "hatchwash-passes(7). To stylize a plain image without geometry, pass it as --beauty",
                   get_path(discovery, 0), names);
}

HwPassBindings *hw_discover_passes(const HwPassQuery *query, GError **error) {
    g_autoptr(HwPassBindings) bindings = hw_create_pass_bindings();
    g_autoptr(GPtrArray) input_stems = g_ptr_array_new_with_free_func(g_free);
    Discovery discovery = {.query = query, .bindings = bindings, .input_stems = input_stems};
    if (!hw_init_color_management(&bindings->color, &query->color, error) || !open_input(&discovery, error) ||
        !open_option_sources(&discovery, error) ||
        !hw_open_reference_frame(bindings, query->frames, query->stereo_view, error))
        return nullptr;
    detect_renderer(bindings);
    if (!select_view_layer(&discovery, error) || !bind_passes(&discovery, error) ||
        !check_geometry_passes(&discovery, error))
        return nullptr;
    return g_steal_pointer(&bindings);
}
