"""Builds the commands of hatchwash and of its peers."""

import shlex

from inputs import BEAUTY_EXTRACTION_ARGUMENTS, LAYER
from timing import PROGRAM, Command

# For each output format: the file name, hatchwash's options, and the FFmpeg options that equal lib/output/format.c.
OUTPUT_FORMATS = {
    "H.264": ("out.mp4", "", "-c:v libx264 -preset veryfast -crf 18 -bf 0 -rc-lookahead 4 -x264-params stitchable=1 "
                             "-pix_fmt yuv420p"),
    "H.265": ("out.mp4", "--codec h265", "-c:v libx265 -preset superfast -crf 20 -x265-params log-level=none:info=0 "
                                         "-pix_fmt yuv420p"),
    "ProRes": ("out.mov", "--codec prores", "-c:v prores_ks -profile:v hq -q:v 6 -pix_fmt yuv422p10le"),
    "FFV1": ("out.mkv", "--codec ffv1", "-c:v ffv1 -level 3 -g 1 -pix_fmt bgr0"),
    "VP9": ("out.webm", "", "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 7 -lag-in-frames 0 -row-mt 1 "
                            "-pix_fmt yuv420p"),
    "GIF": ("out.gif", "", "-vf format=rgb24,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"),
    "PNG": ("out.%04d.png", "", "-pix_fmt rgb24 -compression_level 1 -pred up"),
    "JPEG": ("out.%04d.jpg", "", "-q:v 2 -pix_fmt yuvj444p"),
    "EXR": ("out.%04d.exr", "", "-format half -compression zip16"),
}
FFMPEG = ["ffmpeg", "-v", "error"]
H264_OPTIONS = OUTPUT_FORMATS["H.264"][2].split()


def create_render_command(shot, *options, output_name="out.mp4"):
    return Command([PROGRAM, "render", shot.pattern, *options, "-o", output_name], output_name, shot.frame_count)


def create_still_command(path, *options, output_name="out.png"):
    return Command([PROGRAM, "render", path, *options, "-o", output_name], output_name, 1)


def create_shell_command(script, output_name, frame_count):
    """In `script`, $0 is the program."""
    return Command(["bash", "-e", "-o", "pipefail", "-c", script, PROGRAM], output_name, frame_count)


def join_commands(commands):
    """Returns one command that runs hatchwash's `commands` in sequence."""
    script = "\n".join('"$0" ' + shlex.join(map(str, command.arguments[1:])) for command in commands)
    return create_shell_command(script, commands[-1].output_name, commands[-1].frame_count)


def create_transcode_command(inputs, shot, output_format="H.264"):
    output_name, _, options = OUTPUT_FORMATS[output_format]
    # EXR stays linear.
    transfer = [] if output_format == "EXR" else ["-apply_trc", "iec61966_2_1"]
    return Command([*FFMPEG, "-layer", f"{LAYER}.Combined", *transfer, "-framerate", 24, "-i", shot.pattern,
                    *options.split(), output_name], output_name, shot.frame_count,
                   inputs.extract_beauty(shot.first_path), is_quiet=True)


def create_oiiotool_command(path):
    return Command(["oiiotool", path, *BEAUTY_EXTRACTION_ARGUMENTS, "-o", "out.png"], "out.png", 1)
