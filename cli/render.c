/* hatchwash render: its options, and the choice of its mode. */
#include "commands.h"
#include "console.h"
#include "piped_input.h"
#include "render_job.h"

#include <sys/stat.h>
#include <unistd.h>

static bool parse_follow_options(const CliArguments *arguments, HatchwashJobSpec *spec, GError **error) {
    if (!cli_get_option(arguments, "follow"))
        return !cli_get_option(arguments, "follow-timeout") ||
               cli_fail(error, HATCHWASH_ERROR_USAGE, "--follow-timeout has no effect without --follow; add it");
    spec->follow_frames = cli_get_option(arguments, "frames");
    return spec->follow_frames ? cli_get_number_option(arguments, "follow-timeout", true, &spec->follow_timeout, error)
                               : cli_fail(error, HATCHWASH_ERROR_USAGE,
                                          "--follow needs the frames to wait for; add --frames, such as 1-120");
}

static bool parse_job_spec(const CliSession *session, HatchwashJobSpec *spec, GError **error) {
    const CliArguments *arguments = &session->arguments;
    spec->size = cli_get_option(arguments, "size");
    spec->aovs = cli_get_option(arguments, "aovs") != nullptr;
    spec->skip_existing = cli_get_option(arguments, "skip-existing") != nullptr;
    int64_t step = 0;
    if (!cli_get_integer_option(arguments, "step", 1, HATCHWASH_MAX_STEP, &step, error))
        return false;
    spec->step = (int)step;
    return cli_get_output_spec(session, &spec->output, error) && parse_follow_options(arguments, spec, error) &&
           cli_get_seed(session, &spec->seed, error) &&
           cli_get_number_option(arguments, "duration", true, &spec->duration, error) &&
           cli_check_status(session->context, hatchwash_check_job_spec(session->context, spec), error);
}

static bool is_standard_output(const char *path) {
    struct stat output, standard_output;
    return g_str_equal(path, "-") ||
           (stat(path, &output) == 0 && fstat(STDOUT_FILENO, &standard_output) == 0 &&
            output.st_dev == standard_output.st_dev && output.st_ino == standard_output.st_ino);
}

static bool check_mode(const CliArguments *arguments, const HatchwashJobSpec *spec, GError **error) {
    const char *const *inputs = arguments->operands;
    bool has_several_inputs = inputs[0] && inputs[1], has_piped_input = false;
    for (const char *const *input = inputs; *input; input++)
        has_piped_input |= cli_is_piped_input(*input);
    bool watches = cli_get_option(arguments, "watch") != nullptr,
         dry_run = cli_get_option(arguments, "dry-run") != nullptr;
    if (watches && (dry_run || spec->skip_existing || spec->follow_frames))
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "--watch cannot be combined with --dry-run, --skip-existing or --follow");
    if (has_several_inputs && (watches || spec->follow_frames || has_piped_input))
        return cli_fail(error, HATCHWASH_ERROR_USAGE,
                        "unexpected argument '%s'; with --watch, --follow or a piped input, name only one input",
                        inputs[1]);
    return !has_piped_input || !(watches || spec->follow_frames) ||
           cli_fail(error, HATCHWASH_ERROR_USAGE, "--watch and --follow need files, but the input '%s' is a pipe",
                    inputs[0]);
}

static bool run_render(CliSession *session, GError **error) {
    const CliArguments *arguments = &session->arguments;
    const char *output_path = cli_get_option(arguments, "output");
    if (output_path && is_standard_output(output_path))
        cli_redirect_progress_to_stderr();
    HatchwashJobSpec spec = {};
    if (!parse_job_spec(session, &spec, error) || !check_mode(arguments, &spec, error))
        return false;
    const char *selector = cli_get_option(arguments, "device");
    if (cli_get_option(arguments, "dry-run")
            ? !cli_check_status(session->context, hatchwash_open_device(session->context, selector, nullptr), error)
            : !cli_open_device(session, error))
        return false;
    return (cli_get_option(arguments, "watch") ? cli_watch_and_render : cli_render_shots)(session, &spec, error);
}

static const CliOption options[] = {
    {"output", "FILE", "Output path, or - for standard output", CLI_REPEATABLE, 'o'},
    {"show-mask", "NAME", "Write a named mask or a selector, white on black, in place of the drawing"},
    {"watch", nullptr, "Render again whenever a preset file or the input changes"},

    {"format", "FORMAT", "Format of a pipe or FIFO: y4m|nut|mkv|webm|gif|png|jpg|exr"},
    {"page", "SIZE", "Page size, such as A3, letter or 297x210mm; oriented like the image"},
    {"margin", "LENGTH", "Blank border of the page, such as 10mm (default: 0)"},
    {"dpi", "N", "Pixels per inch (default with --page: 300)"},
    {"fit", "MODE", "How the image fills the page, one of: contain|cover"},
    {"plotter", nullptr, "Write an SVG for a pen: sorted center lines, one width per layer"},
    {"aovs", nullptr, "Add the paper, each layer and each named mask to an EXR output"},

    {"duration", "SECONDS", "Animate a still as a seamless loop (default for a video: 3)"},
    {"step", "N", "Hold each image for N frames; 2 animates on twos (default: 1)"},

    {"follow", nullptr, "Wait for the frames of --frames, and render each when it is complete"},
    {"follow-timeout", "SECONDS", "Fail if no frame arrives for this long (default: no limit)"},
    {"skip-existing", nullptr, "Resume: skip outputs that are up to date"},
    {"dry-run", nullptr, "Check the inputs, presets and outputs, and print the plan"},
    {"report", "FILE.json", "Write the result, device, timings and assumptions as JSON"},
    {}};
static const CliOptionGroup *const groups[] = {
    &(const CliOptionGroup){"Common Options", "output preset frames size set override seed watch show-mask help"},
    &(const CliOptionGroup){
        "Output Options", "format transparent aovs codec quality bits output-color-space colors audio encoder-option"},
    &(const CliOptionGroup){"Print Options", "page margin dpi fit plotter"},
    &(const CliOptionGroup){"Timing Options", "fps duration step"},
    &(const CliOptionGroup){"Execution Options",
                            "follow follow-timeout skip-existing dry-run report progress device threads"},
    CLI_SHOT_GROUPS,
    nullptr};

const CliCommand cli_render_command = {
    .syntax = {.name = "render",
               .usage = "[INPUT]... -o OUTPUT [OPTION]...",
               .description =
                   "INPUT is a multilayer EXR, a sequence of them, a directory of passes, a photo, a video, or -\n"
                   "for standard input. OUTPUT ends in .mp4, .mov, .mkv, .webm, .webp or .gif, or in .png, .exr,\n"
                   ".jpg, .tif, .svg or .pdf with #### for the frame number. {shot} and {preset} are replaced by\n"
                   "the names of the input and the preset. The default preset is ink.",
               .examples = "  hatchwash render 'shot.####.exr' -p watercolor -o shot.mp4\n"
                           "  hatchwash render shot.0042.exr -p ink --set wobble.amount=0 --size 200% -o poster.png\n"
                           "  hatchwash render still.exr -p pencil --duration 2 -o loop.gif\n"
                           "  hatchwash render shot/ -p ink -p wet --frames 101-150 -o 'out/{preset}.####.png'\n"
                           "  hatchwash render shot.0042.exr -p my.ini --watch -o preview.png\n"
                           "  hatchwash render shots/*/ -p ink -p watercolor -o 'out/{shot}.{preset}.mp4'\n"
                           "  hatchwash render 'shot.####.exr' --follow --frames 1-120 -o shot.mp4\n"
                           "  hatchwash render shot/ -o - --format nut | ffmpeg -i - shot.avi\n",
               .options = options,
               .groups = groups,
               .max_operand_count = G_MAXUINT},
    .summary = "Render a still or a sequence into images or a video",
    .run = run_render};
