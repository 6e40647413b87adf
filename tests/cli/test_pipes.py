"""Standard input and output, and FIFOs."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import PROGRAM, read_image
from shots import (FAST_PRESET, create_sequence, create_still, decode_video, read_directory, read_report, render_shot,
                   run_ffmpeg)


def run_piped(*arguments, code=0, **options):
    """Captures the output as bytes."""
    result = subprocess.run([PROGRAM, "render", *FAST_PRESET, *map(str, arguments)], capture_output=True, **options)
    assert result.returncode == code, result.stderr
    return result


def test_video_streams_have_all_frames_and_no_progress():
    shot = create_sequence(range(1, 4))
    render_shot(shot, "####.png")
    expected = np.round([255 * read_image(f"000{frame}.png") for frame in (1, 2, 3)])
    for container, max_mean_error in ("nut", 0), ("y4m", 8), ("mkv", 8):
        result = run_piped(shot, "-o", "-", "--format", container, "--fps", 24, "--progress", "json")
        assert json.loads(result.stderr.splitlines()[-2])["percent"] == 100 and b"percent" not in result.stdout
        pixels = run_ffmpeg("-xerror", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-", input=result.stdout)
        assert np.abs(np.frombuffer(pixels, np.uint8).reshape(expected.shape) - expected).mean() <= max_mean_error


@pytest.mark.parametrize("extension", ["png", "exr"])
def test_image_stream_is_the_files_in_order(extension):
    shot = create_sequence(range(1, 7))
    render_shot(shot, f"out/####.{extension}")
    expected = b"".join(contents for _, contents in sorted(read_directory("out").items()))
    assert run_piped(shot, "-o", "-", "--format", extension, "--threads", 4).stdout == expected


def test_fifo_stays_a_fifo():
    os.mkfifo("out.y4m")
    reader = subprocess.Popen("cat out.y4m > copy.y4m", shell=True)
    render_shot(create_sequence(range(1, 4)), "out.y4m")
    assert reader.wait(timeout=60) == 0 and Path("out.y4m").is_fifo() and len(decode_video("copy.y4m")) == 3


@pytest.mark.parametrize("container", ["y4m", "png"])
def test_reader_that_closes_early_ends_the_run_quietly(container):
    command = [PROGRAM, "render", create_still(), *FAST_PRESET, "--frames", "1-100000", "-o", "-",
               "--format", container, "--report", "report.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.read(100)) == 100
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == 0
    assert read_report()["drawings"] < 1000


def test_video_on_standard_input_equals_the_file():
    run_ffmpeg("-f", "lavfi", "-i", "testsrc=s=320x180:r=10:d=0.3", "-c:v", "ffv1", "clip.nut")
    expected = run_piped("clip.nut", "-o", "-", "--format", "y4m").stdout
    actual = run_piped("-", "-o", "-", "--format", "y4m", input=Path("clip.nut").read_bytes()).stdout
    assert actual == expected and actual.count(b"FRAME\n") == 3


@pytest.mark.parametrize("arguments, code, message", [
    ("still.exr -o -", 2, "--format"), ("still.exr -o - --format mp4", 2, "cannot write mp4"),
    ("still.exr -o - --format nope", 2, "--format nope"), ("still.exr -o a.png --format y4m", 2, "contradicts"),
    ("still.exr -o - --format png -p ink", 2, "only one preset"),
    ("still.exr -o - --format png --skip-existing", 2, "--skip-existing"),
    ("- -o a.png", 3, "is empty"), ("- -o a.png --follow --frames 1", 2, "is a pipe"),
])
def test_invalid_streams_are_refused(arguments, code, message):
    create_still()
    result = run_piped(*arguments.split(), "--dry-run", code=code, input=b"")
    assert message.encode() in result.stderr and result.stdout == b"" and os.listdir() == ["still.exr"]
