/* hatchwash join: makes one video from chunks or from an image sequence. */
#include "commands.h"
#include "console.h"

static bool run_join(CliSession *session, GError **error) {
    const CliArguments *arguments = &session->arguments;
    HatchwashJoinSpec spec = {.inputs = arguments->operands, .frames = cli_get_option(arguments, "frames")};
    if (!cli_get_output_spec(session, &spec.output, error))
        return false;
    if (!spec.inputs[0])
        return cli_fail(error, HATCHWASH_ERROR_USAGE, "no input is specified; name video chunks or an image sequence");
    HatchwashJoinResult result;
    if (!cli_check_status(session->context, hatchwash_join_video(session->context, &spec, &result), error))
        return false;
    if (!result.encoded && cli_get_option(arguments, "threads"))
        cli_print_message("--threads has no effect: video chunks are joined without re-encoding");
    cli_print_message("wrote %s: %d frame%s from frame %d, at %g fps", spec.output.path, result.frame_count,
                      result.frame_count == 1 ? "" : "s", result.first_frame, result.fps);
    return true;
}

static const CliOption options[] = {
    {"frames", "RANGE", "Frames that the chunks must contain, or images to encode (default: all)"},
    {"audio", "FILE", "Add this file's audio to the video", CLI_INPUT_PATH},
    {"transparent", nullptr, "Keep the images' alpha (default: composite them over white)", CLI_OPTIONAL_VALUE},
    {}};
static const CliOptionGroup *const groups[] = {
    &(const CliOptionGroup){"Common Options", "output frames audio progress help"},
    &(const CliOptionGroup){"Image Sequence Options",
                            "fps codec quality bits colors transparent encoder-option threads"},
    nullptr};

const CliCommand cli_join_command = {
    .syntax = {.name = "join",
               .usage = "CHUNK... -o VIDEO [OPTION]...",
               .description =
                   "Sorts video chunks, checks that they are consecutive parts of one shot, and concatenates\n"
                   "them without re-encoding. Given an image sequence instead, encodes it.",
               .examples = "  hatchwash join chunks/*.mp4 --frames 1-240 --audio score.wav -o shot.mp4\n"
                           "  hatchwash join 'out/ink.####.png' --codec prores -o shot.mov\n",
               .options = options,
               .groups = groups,
               .max_operand_count = G_MAXUINT},
    .summary = "Make one video from chunks or from an image sequence",
    .run = run_join};
