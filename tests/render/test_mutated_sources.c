/* Mutates a preset and a layer file. Each result must fail with a usage error, or give a render graph and print as a
 * preset that prints the same. `-m thorough` runs more iterations. */
#include "preset/loader.h"
#include "preset/reference.h"
#include "render/preset_digest.h"

static const char PRESET[] = "[preset]\nlayers = my.glsl\n"
                             "[mask a]\nselect = cart*, hue:330..20\nsubtract = color:#2f78b5~0.1\n"
                             "[mask b]\nselect = mask:a, \"x, y\"\nintersect = facing:up\n"
                             "[mine]\nlevel = keyframes(1: 0, 4: mix(0.4, 1mm, mask:b), smooth)\n"
                             "inks = mix((#123, #456), keyframes(1: #000 #111, 3: #fff #eee), luma:..0.5, id:3)\n";

static const char LAYER[] = "#pragma api 1\n#pragma layer mine dry \"Help\"\n"
                            "#pragma param level number 1 range=0..9 unit=px vary=stepped \"Help\"\n"
                            "#pragma param inks colors \"#000 #fff\" count=2 \\\n  \"Help\"\n"
                            "#pragma pass canvas/2 sparse\n#pragma target mine_ink r32i\n#pragma channel int word\n"
                            "float LEVEL = precompute(max(Layer.level, 1) * -2);\n"
                            "#pragma draw\n#include \"api/noise.glsl\"\n#if Layer.level > 0.2 && !Layer.only\n"
                            "vec3 get() { return precompute(absorbance(Layer.inks))[0] * specialize(2); }\n"
                            "#else\nint get() { return load(Target.mine_ink, TEXEL).x; }\n#endif\n";

static char *mutate_text(GRand *random, const char *original) {
    static const char *const TOKENS[] = {"(",
                                         ")",
                                         ",",
                                         ":",
                                         "\"",
                                         "'",
                                         "\\",
                                         " ",
                                         "\n",
                                         ";",
                                         "#",
                                         "..",
                                         "-",
                                         "0",
                                         "99",
                                         "e",
                                         "~",
                                         "\xFF",
                                         "mm",
                                         "=",
                                         "!",
                                         "mix(1, 2, ",
                                         "keyframes(1: ",
                                         "mask:a",
                                         "mask:b",
                                         "picture:",
                                         "foliage:",
                                         "\n#pragma ",
                                         "\n#else\n",
                                         "\n#endif\n",
                                         "Layer.",
                                         "Target.",
                                         "Selector.coverage",
                                         "Minimum.",
                                         "count=",
                                         "#include \"my.glsl\""};
    GString *text = g_string_new(original);
    for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
        int position = g_rand_int_range(random, 0, (int32_t)text->len);
        int erased_count = g_rand_boolean(random) ? 0 : g_rand_int_range(random, 1, 12);
        g_string_erase(text, position, MIN(erased_count, (int)text->len - position));
        if (g_rand_int_range(random, 0, 4) > 0)
            g_string_insert(text, position, TOKENS[g_rand_int_range(random, 0, G_N_ELEMENTS(TOKENS))]);
    }
    return g_string_free(text, false);
}

static bool build_graph(const char *preset_text, const char *layer_text, GError **error) {
    const char *directory = g_get_user_cache_dir();
    g_autofree char *path = g_build_filename(directory, "my.glsl", nullptr);
    g_assert_true(g_file_set_contents_full(path, layer_text, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    g_autoptr(HwPreset) preset = hw_parse_preset(preset_text, "test", directory, error);
    if (!preset)
        return false;
    g_autofree char *printed = hw_format_preset(preset);
    g_autoptr(GError) reload_error = nullptr;
    g_autoptr(HwPreset) reloaded = hw_parse_preset(printed, "test", directory, &reload_error);
    g_assert_no_error(reload_error);
    g_autofree char *reprinted = hw_format_preset(reloaded);
    g_assert_cmpstr(reprinted, ==, printed);

    g_autoptr(GPtrArray) presets = g_ptr_array_new();
    g_ptr_array_add(presets, preset);
    HwRenderSpec spec = {presets, 64, 36, 64, 36, .planes = (1U << HW_PLANE_COUNT) - 1, .fps = 24};
    g_autoptr(HwRenderGraph) graph = hw_build_render_graph(&spec, error);
    if (graph)
        g_assert_cmpuint(hw_compute_preset_digest(&spec, graph, preset), ==,
                         hw_compute_preset_digest(&spec, graph, reloaded));
    return graph != nullptr;
}

static void test_mutated_sources(void) {
    g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
    g_assert_true(build_graph(PRESET, LAYER, nullptr));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int built_count = 0, iteration_count = g_test_thorough() ? 4000 : 150;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        bool mutates_layer = iteration % 2;
        g_autofree char *text = mutate_text(random, mutates_layer ? LAYER : PRESET);
        g_autoptr(GError) error = nullptr;
        if (build_graph(mutates_layer ? PRESET : text, mutates_layer ? text : LAYER, &error))
            built_count++;
        else if (error->code != HW_ERROR_USAGE)
            g_error("exit code %d: %s\n%s", error->code, error->message, text);
    }
    g_assert_cmpint(built_count, >, iteration_count / 20);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, nullptr);
    g_test_add_func("/render/mutated-sources", test_mutated_sources);
    return g_test_run();
}
