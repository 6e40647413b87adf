"""A small job, with shell and scheduler syntax in its file names, for the tests of all templates."""

import os
import subprocess
from pathlib import Path

import numpy as np

from gbuffers import run_inspect
from program import BUILD, ROOT
from scenes import Sphere, save, trace
from shots import FAST_PRESET, create_sequence, decode_video, probe_video, read_timestamps, render_shot, run_ffmpeg

TEMPLATE_DIRECTORY = ROOT / "cli/farm"
SPECIAL_NAME = """it's "a" $(touch injected) `touch injected` $HOME {} {= 1 =} ::: %j *"""
INPUT_PATTERN = f"{SPECIAL_NAME}/s.####.exr"
VIDEO_PATH = f"{SPECIAL_NAME}/video {SPECIAL_NAME}.mkv"
FRAMES = range(8, 15)


def write_input_frames():
    create_sequence(FRAMES, SPECIAL_NAME)


def change_sampled_profile():
    """Adds a frame with little geometry before FRAMES."""
    before = run_inspect(INPUT_PATTERN)["profile"]
    save(INPUT_PATTERN.replace("####", "0007"), trace([Sphere(radius=0.2)]))
    assert run_inspect(INPUT_PATTERN)["profile"] != before


def write_audio_file():
    path = f"audio {SPECIAL_NAME}.wav"
    run_ffmpeg("-f", "lavfi", "-i", "sine=duration=1", f"file:{path}")
    return path


def run_command(*command, code=0, **variables):
    """Runs `command` with the build's hatchwash on the PATH, and checks its exit code."""
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", **variables}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == code, result.stderr
    return result


def run_script(name, *arguments, chunk_size=3, video_path=VIDEO_PATH, **options):
    """Runs slurm.sh or parallel.sh on FRAMES. The first frame has leading zeros, which a shell reads as octal."""
    return run_command(TEMPLATE_DIRECTORY / name, f"{FRAMES[0]:04}", str(FRAMES[-1]), str(chunk_size), video_path,
                       INPUT_PATTERN, *FAST_PRESET, "--codec", "ffv1", *arguments, **options)


def get_stream_types(path):
    return [stream["codec_type"] for stream in probe_video(path)["streams"]]


def assert_video_equals_single_run():
    render_shot(INPUT_PATTERN, "single.mkv", "--codec", "ffv1")
    assert np.array_equal(decode_video(VIDEO_PATH), decode_video("single.mkv"))
    assert read_timestamps(VIDEO_PATH) == read_timestamps("single.mkv")
    assert len(os.listdir(f"{VIDEO_PATH}.chunks")) == 3
    assert not Path("injected").exists()
