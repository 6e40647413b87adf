/* hatchwash inspect: prints what was detected in a shot, what was assumed and what is missing. */
#include "commands.h"
#include "console.h"

static const char *get_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Names come from the input files, so they are always printed through this function. */
static void print_name(const char *prefix, const char *name, const char *suffix) {
    g_autofree char *quoted = cli_quote_name(name);
    cli_print_result("%s%s%s", prefix, quoted, suffix);
}

static void print_names(const char *prefix, const json_t *names) {
    cli_print_result("%s", prefix);
    for (size_t i = 0; i < json_array_size(names); i++)
        print_name(i ? ", " : "", json_string_value(json_array_get(names, i)), "");
}

static void print_summary(const json_t *description, const HatchwashShotInfo *info) {
    cli_print_result("Size        %dx%d", info->width, info->height);
    if (json_object_get(description, "pixel_aspect_ratio"))
        cli_print_result(", pixel aspect ratio %g", get_number(description, "pixel_aspect_ratio"));
    cli_print_result("\nFrames      %s%s\n", info->frames, info->still ? " (a still)" : "");
    if (get_number(description, "fps") > 0)
        cli_print_result("Frame rate  %g fps\n", get_number(description, "fps"));
    cli_print_result("Renderer    %s\n", get_string(description, "renderer"));
    if (get_string(description, "view_layer"))
        print_name("View layer  ", get_string(description, "view_layer"), "\n");
    if (get_string(description, "stereo_view")) {
        print_names("Stereo      views ", json_object_get(description, "stereo_views"));
        print_name("; reading --stereo-view ", get_string(description, "stereo_view"), "\n");
    }
    const json_t *color_space = json_object_get(description, "color_space");
    if (color_space)
        print_name("Color space ", get_string(color_space, "name"),
                   json_is_true(json_object_get(color_space, "assumed")) ? " (assumed; see --color-space)\n" : "\n");
    cli_print_result("Exposure    suggested: --exposure %g\n", get_number(description, "suggested_exposure"));
}

static void print_passes(const json_t *description) {
    const char *name;
    json_t *value;
    cli_print_result("\nPasses\n");
    json_object_foreach(json_object_get(description, "passes"), name, value) {
        cli_print_result("  %-12s", name);
        print_name("", get_string(value, "source"), "\n");
    }
    json_object_foreach(json_object_get(description, "derived"), name, value) {
        cli_print_result("  %-12sderived %s\n", name, json_string_value(value));
    }
    if (json_array_size(json_object_get(description, "missing")) > 0) {
        print_names("  missing     ", json_object_get(description, "missing"));
        cli_print_result("\n");
    }
    if (json_array_size(json_object_get(description, "mask_layers")) > 0) {
        print_names("\nLayers that can be masks, as pass:NAME\n  ", json_object_get(description, "mask_layers"));
        cli_print_result("\n");
    }
    json_object_foreach(json_object_get(description, "cryptomatte"), name, value) {
        print_name("\nNames in ", name, "\n");
        print_names("  ", value);
        cli_print_result("\n");
    }
}

static bool is_assumed(const json_t *description, const char *option) {
    const json_t *assumed = json_object_get(description, "assumed");
    for (size_t i = 0; i < json_array_size(assumed); i++)
        if (g_strcmp0(json_string_value(json_array_get(assumed, i)), option) == 0)
            return true;
    return false;
}

static void print_camera(const json_t *description) {
    const json_t *camera = json_object_get(description, "camera");
    cli_print_result("\nCamera\n  source      %s\n", get_string(camera, "source"));
    if (json_object_get(camera, "view_width"))
        cli_print_result("  lens        orthographic, view width %g\n", get_number(camera, "view_width"));
    else if (g_strcmp0(get_string(camera, "projection"), "equirectangular") == 0)
        cli_print_result("  lens        equirectangular, 360 by 180 degrees\n");
    else
        cli_print_result("  lens        horizontal field of view %.2f degrees%s\n",
                         get_number(camera, "horizontal_fov"),
                         is_assumed(description, "fov") ? "  (assumed; --fov sets it)" : "");
    cli_print_result("  strokes     %s\n", json_object_get(camera, "eye")
                                               ? "anchored to surfaces"
                                               : "slide when the camera moves; add a Position pass, or --shot");
}

static void print_conventions(const json_t *description) {
    const char *option;
    json_t *value;
    cli_print_result("\nConventions, as the options that set them\n");
    json_object_foreach(json_object_get(description, "conventions"), option, value) {
        cli_print_result("  --%s %s%s\n", option, json_string_value(value),
                         is_assumed(description, option) ? "  (assumed)" : "");
    }
}

static void print_profile(const json_t *description) {
    const json_t *frames = json_object_get(description, "sampled_frames"),
                 *profile = json_object_get(description, "profile");
    cli_print_result("\nShot profile; --json prints all of it\n  from        %s",
                     json_array_size(frames) ? "frames" : "--shot");
    for (size_t i = 0; i < json_array_size(frames); i++)
        cli_print_result("%s %.0f", i ? "," : "", json_number_value(json_array_get(frames, i)));
    cli_print_result("\n  scene scale %g\n", get_number(profile, "scene_scale"));
    if (json_is_true(json_object_get(profile, "fixed_background")))
        cli_print_result("  background  fixed to the screen: some frames do not determine the camera\n");
}

static bool run_inspect(CliSession *session, GError **error) {
    HatchwashContext *context = session->context;
    HatchwashShotSpec spec = cli_get_shot_spec(session);
    g_autoptr(HatchwashShot) shot = nullptr;
    g_autofree char *json = nullptr;
    if (!cli_check_status(context, hatchwash_open_shot(context, &spec, &shot), error) ||
        !cli_check_status(context, hatchwash_inspect_shot(context, shot, &json), error))
        return false;
    const HatchwashShotInfo *info = hatchwash_get_shot_info(shot);
    if (spec.frames && info->still)
        cli_print_message("--frames has no effect: the input is a still");
    if (cli_get_option(&session->arguments, "json")) {
        cli_print_result("%s\n", json);
        return true;
    }
    json_auto_t *description = json_loads(json, JSON_ALLOW_NUL, nullptr);
    print_summary(description, info);
    print_passes(description);
    print_camera(description);
    print_conventions(description);
    print_profile(description);
    return true;
}

static const CliOption options[] = {
    {"json", nullptr, "Print JSON, in the format that --shot reads"},
    {"frames", "RANGE", "Frames that must exist; the first one's camera is printed (default: all)"},
    {}};
static const CliOptionGroup *const groups[] = {&(const CliOptionGroup){"Common Options", "json frames help"},
                                               CLI_SHOT_GROUPS, nullptr};

const CliCommand cli_inspect_command = {
    .syntax = {.name = "inspect",
               .usage = "[INPUT] [OPTION]...",
               .description =
                   "Prints a shot's passes, camera and conventions, and which are derived, assumed or missing.",
               .examples = "  hatchwash inspect 'shot.####.exr'\n"
                           "  hatchwash inspect --normal n.png --depth z.png\n"
                           "  hatchwash inspect 'shot.####.exr' --json > shot.json\n",
               .options = options,
               .groups = groups,
               .max_operand_count = 1},
    .summary = "Print a shot's passes and detected conventions",
    .run = run_inspect};
