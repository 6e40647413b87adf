"""Small synthetic shots for the tests of jobs and outputs, and functions that read the outputs back."""

import functools
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import scenes
from program import PROGRAM, run_hatchwash

FAST_PRESET = ("-p", "blueprint")  # the fastest to compile and render, and different on every frame
LINES_ON_WHITE = ("--set", "render.enabled=off", "--set", "paper.color=#ffffff", "--set", "paper.relief=0")
SPHERE_REGION = np.s_[75:105, 145:175]  # inside the red sphere at pose 0
POSE_COUNT = 3


@functools.cache
def encode_frame(pose=0, size=(320, 180)):
    """Returns a multilayer EXR file of a red sphere in front of a green one. `pose` moves the red sphere."""
    shapes = [scenes.Sphere((0.3 * pose, 0, 0), 0.6, (0.8, 0.1, 0.1)), scenes.Sphere((0, 20, -21), 22, (0.2, 0.5, 0.3))]
    with tempfile.TemporaryDirectory() as directory:
        passes = scenes.trace(shapes, scenes.Camera(size=size), light=0.8)
        return Path(scenes.save(Path(directory, "a.exr"), passes)).read_bytes()


def create_still(path="still.exr", **options):
    """Replaces a symbolic link at `path`, not its target."""
    Path(path).unlink(missing_ok=True)
    Path(path).write_bytes(encode_frame(**options))
    return path


def create_sequence(frames, directory="shot", stem="s", first_pose=0, **options):
    """Returns the pattern of a sequence that cycles through POSE_COUNT poses. The frames are symbolic links."""
    directory = Path(directory)
    directory.mkdir()
    pose_names = [f".pose-{chr(ord('a') + index)}" for index in range(POSE_COUNT)]
    for pose, name in enumerate(pose_names, first_pose):
        create_still(directory / name, pose=pose, **options)
    for frame in frames:
        (directory / f"{stem}.{frame:04d}.exr").symlink_to(pose_names[frame % POSE_COUNT])
    return str(directory / f"{stem}.####.exr")


def render_shot(shot, output, *arguments, **options):
    return run_hatchwash("render", shot, *FAST_PRESET, "-o", output, *arguments, **options)


def start_render(shot, output, *arguments, **options):
    """Starts a render in the background, with JSON progress lines on its stdout."""
    command = [PROGRAM, "render", shot, *FAST_PRESET, "-o", output, "--progress", "json", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for_progress(process, frame_count):
    for line in process.stdout:
        if json.loads(line)["done"] >= frame_count:
            return
    raise AssertionError(process.stderr.read())


def run_ffmpeg(*arguments, **options):
    """Returns its stdout."""
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], **options)


def probe_video(path):
    """Returns the streams, format and packets that ffprobe reports."""
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-show_packets", "-of", "json"]
    return json.loads(subprocess.check_output([*command, f"file:{path}"]))


def read_timestamps(path):
    """Returns the video stream's time base, and (pts, duration) of each frame in presentation order."""
    description = probe_video(path)
    packets = [packet for packet in description["packets"] if packet["stream_index"] == 0]
    return description["streams"][0]["time_base"], sorted((packet["pts"], packet["duration"]) for packet in packets)


def decode_video(path, size=(320, 180), decoder=()):
    """Returns RGBA values from 0 to 255, indexed by frame, row and column, converted according to the color tags."""
    pixels = run_ffmpeg("-xerror", *decoder, "-i", f"file:{path}", "-fps_mode", "passthrough", "-sws_flags",
                        "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-")
    return np.frombuffer(pixels, np.uint8).reshape(-1, size[1], size[0], 4).astype(np.float32)


def read_directory(directory):
    """Maps the name of each file, including hidden ones, to its bytes."""
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def read_report(path="report.json"):
    return json.loads(Path(path).read_text())
