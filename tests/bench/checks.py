"""Validates the outputs of timed commands. A program that exits with 0 may still have skipped most of its work."""

import re
import subprocess

import numpy as np

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 48, 27
MIN_STANDARD_DEVIATION = 0.005  # of a thumbnail's luma, from 0 to 1
MAX_MEAN_DIFFERENCE = 0.02
# These do not change the work per frame.
IGNORED_X264_OPTIONS = ("threads", "lookahead_threads", "keyint_min")


class InvalidRun(Exception):
    """A command failed, or its output is wrong, so its time is void."""


def decode_thumbnails(path):
    """Returns the luma of each frame of a video, an image or a %04d sequence."""
    result = subprocess.run(
        ["ffmpeg", "-v", "error", "-nostdin", "-apply_trc", "iec61966_2_1", "-i", path, "-fps_mode", "passthrough",
         "-vf", f"scale={THUMBNAIL_WIDTH}:{THUMBNAIL_HEIGHT}:flags=area,format=rgb24", "-f", "rawvideo", "-"],
        capture_output=True)
    if result.returncode or result.stderr:
        raise InvalidRun(f"cannot decode {path.name}: {result.stderr.decode(errors='replace')}")
    return np.frombuffer(result.stdout, np.uint8).reshape(-1, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, 3).mean(-1) / 255


def check_frames(path, frame_count, reference_path=None):
    """`reference_path` is an image that the first frame must resemble."""
    frames = decode_thumbnails(path)
    if len(frames) != frame_count:
        raise InvalidRun(f"{path.name} has {len(frames)} frames, expected {frame_count}")
    if frames.std(axis=(1, 2)).min() < MIN_STANDARD_DEVIATION:
        raise InvalidRun(f"{path.name} has a blank frame")
    if reference_path and abs(frames[0] - decode_thumbnails(reference_path)[0]).mean() > MAX_MEAN_DIFFERENCE:
        raise InvalidRun(f"the first frame of {path.name} differs from its input")


def read_x264_options(path):
    """Returns the settings that x264 recorded in the stream; empty for other encoders."""
    match = re.search(rb"x264 - core .*? options: ([ -~]+)", path.read_bytes()) if path.is_file() else None
    return {option for option in (match[1].decode().split() if match else [])
            if option.partition("=")[0] not in IGNORED_X264_OPTIONS}
