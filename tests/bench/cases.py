"""The benchmark groups. Each list_* function yields the cases of one table, and its docstring is the title."""

import random
import shlex
from pathlib import Path

from commands import (FFMPEG, H264_OPTIONS, OUTPUT_FORMATS, create_oiiotool_command, create_render_command,
                      create_shell_command, create_still_command, create_transcode_command, join_commands)
from inputs import run_command
from timing import PROGRAM, Case, Command, WatchCommand

FOUR_PRESETS = ("ink", "pencil", "watercolor", "ink-wash")


def select_presets(options):
    """Returns one pen and one paint preset, for the groups that do not time every preset."""
    return [preset for preset in options.presets if preset in ("ink", "watercolor")] or options.presets[:1]


def list_transcode_comparisons(options, inputs, files):
    shot = inputs.link_sequence(files)
    for preset in options.presets:
        yield Case(f"`{preset}`", create_render_command(shot, "-p", preset), "transcode",
                   create_transcode_command(inputs, shot))


def list_preset_cases(options, inputs):
    """Each preset: an EXR sequence to H.264"""
    return list_transcode_comparisons(options, inputs, inputs.shot_files)


def list_untuned_cases(options, inputs):
    """Each preset on another scene"""
    return list_transcode_comparisons(options, inputs, inputs.untuned_files)


def list_latency_cases(options, inputs):
    """One frame to PNG, after a change"""
    frame = inputs.shot_files[0]
    # No earlier run can have cached shaders for these.
    unused_heights = iter(random.sample(range(1000, 1160), 160))

    def pick_wobble():
        return f"{random.uniform(0.5, 1.5):.6f}"

    for preset in select_presets(options):
        repeated = create_still_command(frame, "-p", preset)
        yield Case(f"`{preset}`, a new value",
                   create_still_command(frame, "-p", preset, "--set", lambda: f"wobble.amount={pick_wobble()}"),
                   "a repeated run", repeated)
        yield Case(f"`{preset}`, a new size near 1080 lines",
                   create_still_command(frame, "-p", preset, "--size", lambda: f"x{next(unused_heights)}"),
                   "a repeated run at 1080 lines", create_still_command(frame, "-p", preset, "--size", "x1080"))
        empty_cache = ["env", "MESA_SHADER_CACHE_DIR=cache", "__GL_SHADER_DISK_CACHE_PATH=."]
        yield Case(f"`{preset}`, an empty shader cache", Command([*empty_cache, *repeated.arguments], "out.png", 1),
                   "a repeated run", repeated)
        watch = WatchCommand(
            create_still_command(inputs.still_file).arguments, "out.png", 1,
            format_preset=lambda: f"[preset]\nextends = {preset}\n[wobble]\namount = {pick_wobble()}\n")
        yield Case(f"`{preset}`, a value saved under `--watch`, small still", watch, "a repeated run",
                   create_still_command(inputs.still_file, "-p", preset))


def list_stage_cases(options, inputs):
    """Wall-clock milliseconds per stage and frame. Stages overlap and share the cores; `cpu` is the total CPU time"""
    shot = inputs.link_sequence(inputs.shot_files)
    for preset in options.presets:
        yield Case(f"`{preset}`", create_render_command(shot, "-p", preset, "--report", "report.json"))


def list_compositor_cases(options, inputs):
    """Against two simple styles in Blender's compositor, which encodes with its own, faster x264 settings"""
    shot = inputs.link_sequence(inputs.shot_files)
    for blender in options.blender:
        version = " ".join(run_command(blender, "--version").split()[:2])
        for style, comparable_preset in (("ink", "tonal-hatch"), ("watercolor", "two-tone")):
            compositor = Command(
                [blender, "-b", "--factory-startup", "--python-exit-code", 1, "-P",
                 Path(__file__).with_name("compositor.py"), "--", style, shot.first_path, shot.frame_count, "out.mp4"],
                "out.mp4", shot.frame_count)
            for preset in (comparable_preset, style):
                yield Case(f"`{preset}`", create_render_command(shot, "-p", preset), f"{version}, {style}", compositor,
                           has_same_encoder_settings=False)


def list_input_cases(options, inputs):
    """Each input format, to H.264"""
    preset_option = f"--preset={select_presets(options)[0]}"
    zip_command = create_render_command(inputs.link_sequence(inputs.shot_files), preset_option)
    # FFmpeg 5.1 decodes neither correctly, so it is no baseline.
    for compression in ("PIZ", "DWAA"):
        shot = inputs.link_sequence(inputs.convert_files(inputs.shot_files, ".exr", "--compression", compression))
        yield Case(f"{compression} EXR", create_render_command(shot, preset_option), "the same shot in ZIP",
                   zip_command)
    for name, passes in (("PNG passes", inputs.create_image_passes()),
                         ("ProRes 4444 passes", inputs.create_video_passes())):
        input_arguments = [argument for path in passes.values() for argument in ("-r", 24, "-i", path)]
        baseline = Command([*FFMPEG, *input_arguments, "-map", 2, *H264_OPTIONS, "out.mp4", "-map", 0, "-map", 1,
                            "-map", 3, "-f", "null", "-"], "out.mp4", options.frame_count, is_quiet=True)
        command = Command([PROGRAM, "render", *(f"--{role}={path}" for role, path in passes.items()), preset_option,
                           "-o", "out.mp4"], "out.mp4", options.frame_count)
        yield Case(name, command, "decoding all four and encoding one", baseline)


def list_output_cases(options, inputs):
    """Each output format. For EXR, FFmpeg has no option to select the faster zlib level that hatchwash uses"""
    shot, preset = inputs.link_sequence(inputs.shot_files), select_presets(options)[0]
    for name, (output_name, format_options, _) in OUTPUT_FORMATS.items():
        yield Case(name, create_render_command(shot, "-p", preset, *format_options.split(), output_name=output_name),
                   "transcode to that format", create_transcode_command(inputs, shot, name))


def list_scaling_cases(options, inputs):
    """Longer and larger shots. The larger frames are upscaled with nearest-neighbor sampling"""
    short = inputs.link_sequence(inputs.shot_files)
    long = inputs.link_sequence(inputs.shot_files, 10 * options.frame_count)
    large = inputs.link_sequence(inputs.convert_files(inputs.shot_files, ".exr", "--resample:interp=0", "200%"))
    for preset in select_presets(options):
        yield Case(f"`{preset}`, {long.frame_count} frames", create_render_command(long, "-p", preset), "transcode",
                   create_transcode_command(inputs, long))
        yield Case(f"`{preset}`, twice the width and height", create_render_command(large, "-p", preset),
                   "the original size, per pixel", create_render_command(short, "-p", preset), work_ratio=4)


def list_command_cases(options, inputs):
    """Stills, several presets, and the other commands"""
    shot, frame = inputs.link_sequence(inputs.shot_files), inputs.shot_files[0]
    for preset in select_presets(options):
        yield Case(f"A small still to PNG, `{preset}`", create_still_command(inputs.still_file, "-p", preset),
                   "oiiotool, the beauty to PNG", create_oiiotool_command(inputs.still_file))
    yield Case("Four presets in one run",
               Command([PROGRAM, "render", shot.pattern, *(f"--preset={preset}" for preset in FOUR_PRESETS), "-o",
                        "{preset}.mp4"], f"{FOUR_PRESETS[-1]}.mp4", shot.frame_count),
               "four runs", join_commands([create_render_command(shot, "-p", preset) for preset in FOUR_PRESETS]))
    yield Case("`sheet` of all presets", Command([PROGRAM, "sheet", frame, "-o", "out.png"], "out.png", 1),
               "one frame", create_still_command(frame))
    yield Case("A still animated for 3 s",
               Command([PROGRAM, "render", frame, "--duration", 3, "--fps", 24, "-o", "out.mp4"], "out.mp4", 72),
               "one frame", create_still_command(frame))
    yield Case("`inspect`", Command([PROGRAM, "inspect", shot.pattern]), "`oiiotool --stats` of one frame",
               Command(["oiiotool", "--stats", frame]))
    yield Case("`tam`", Command([PROGRAM, "tam", "-o", "maps"], "maps"))

    chunks, concat_list = inputs.render_chunks(shot)
    yield Case(f"`join` of {len(chunks)} chunks",
               Command([PROGRAM, "join", *chunks, "-o", "out.mp4"], "out.mp4", shot.frame_count),
               "FFmpeg concat, which validates nothing",
               Command([*FFMPEG, "-f", "concat", "-i", concat_list, "-c", "copy", "out.mp4"], "out.mp4",
                       shot.frame_count, is_quiet=True))


def list_feature_cases(options, inputs):
    """Art direction and pipeline features, in `ink`"""
    shot = inputs.link_sequence(inputs.shot_files)
    plain = create_render_command(shot)
    ramp = f"keyframes(1: 0.1, {shot.frame_count}: 0.9)"
    mask_preset = inputs.write_text("mask.ini", "[preset]\nextends = ink\n[mask near]\nselect = depth:0..15\n"
                                    "grow = 20\nfeather = 150\n[outline]\nwidth = mix(1, 4, mask:near)\n")
    for name, arguments in (
            ("One keyed and one masked value",
             ["--set", f"hatch.opacity={ramp}", "--set", "outline.width=mix(1, 4, depth:0..15)"]),
            ("A grown and feathered mask", ["-p", mask_preset]),
            ("Drawing-on", ["--set", f"outline.reveal={ramp}", "--set", f"hatch.reveal={ramp}"]),
            ("`--step 2`", ["--step", 2]),
            ("`--follow`, all frames present", ["--follow", "--frames", f"1-{shot.frame_count}"])):
        yield Case(name, create_render_command(shot, *arguments), "without it", plain)

    yield Case("`--view-lut`", create_render_command(shot, "--view-lut", inputs.write_view_lut()), "without it", plain)
    yield Case("`--aovs`", create_render_command(shot, "--aovs", output_name="out.%04d.exr"), "EXR without it",
               create_render_command(shot, output_name="out.%04d.exr"))
    photo = inputs.extract_beauty(inputs.shot_files[0])
    yield Case("An image without passes", create_still_command(photo), "the frame with its passes",
               create_still_command(inputs.shot_files[0]))
    for extension in ("svg", "pdf"):
        name = f"out.{extension}"
        yield Case(f"One frame to {extension.upper()}",
                   Command([PROGRAM, "render", inputs.shot_files[0], "-o", name], name), "to PNG",
                   create_still_command(inputs.shot_files[0]))

    encoder = shlex.join([*FFMPEG, "-i", "-", *H264_OPTIONS, "out.mp4"])
    yield Case("A Y4M pipe into FFmpeg",
               create_shell_command(f'"$0" render {shlex.quote(str(shot.pattern))} -o - --format y4m | {encoder}',
                                    "out.mp4", shot.frame_count), "encoding in hatchwash", plain)
    stills = inputs.link_stills(10)
    yield Case(f"{len(stills)} small stills in one run",
               Command([PROGRAM, "render", *stills, "-o", "{shot}.png"], f"{stills[-1].stem}.png", 1),
               "a run for each", join_commands([create_still_command(path) for path in stills]))


GROUPS = {"presets": list_preset_cases, "latency": list_latency_cases, "stages": list_stage_cases,
          "untuned": list_untuned_cases, "peers": list_compositor_cases, "inputs": list_input_cases,
          "outputs": list_output_cases, "scale": list_scaling_cases, "commands": list_command_cases,
          "features": list_feature_cases}
