"""--follow renders frames as they arrive."""

import os
import time
from pathlib import Path

import pytest

from shots import (decode_video, encode_frame, read_directory, read_timestamps, render_shot, start_render,
                   wait_for_progress)

PATTERN = "in/s.####.exr"


def write_frame(frame, fraction=1.0):
    """Writes the first `fraction` of a frame's bytes."""
    contents = encode_frame(pose=frame % 3)
    Path("in").mkdir(exist_ok=True)
    Path(f"in/s.{frame:04d}.exr").write_bytes(contents[:round(fraction * len(contents))])


def start_following(output):
    return start_render(PATTERN, output, "--follow", "--frames", "1-3", "--follow-timeout", 120, "--fps", 24)


def test_images_are_rendered_in_order_of_arrival_once_complete():
    with start_following("out/####.png") as process:
        write_frame(1, 0)
        write_frame(2, 0.9)
        write_frame(3)
        wait_for_progress(process, 1)
        time.sleep(0.5)
        assert os.listdir("out") == ["0003.png"]
        write_frame(2)
        wait_for_progress(process, 2)
        write_frame(1)
        assert process.wait() == 0, process.stderr.read()
    assert sorted(os.listdir("out")) == ["0001.png", "0002.png", "0003.png"]
    assert len(set(read_directory("out").values())) == 3


def test_video_equals_that_of_the_finished_sequence():
    with start_following("followed.mkv") as process:
        write_frame(3)
        write_frame(1)
        wait_for_progress(process, 1)
        assert not Path("followed.mkv").exists()
        write_frame(2)
        assert process.wait() == 0, process.stderr.read()
    render_shot(PATTERN, "expected.mkv", "--fps", 24)
    assert read_timestamps("followed.mkv") == read_timestamps("expected.mkv")
    assert abs(decode_video("followed.mkv") - decode_video("expected.mkv")).mean() < 1


def test_timeout_names_the_missing_frames():
    write_frame(1)
    write_frame(3)
    write_frame(4, 0.5)
    result = render_shot(PATTERN, "out.mp4", "--follow", "--frames", "1-5", "--follow-timeout", 0.2, code=3)
    assert "frames 2, 4-5 are missing or incomplete" in result.stderr and "s.0004.exr" in result.stderr
    assert os.listdir() == ["in"]


@pytest.mark.parametrize("shot, arguments, code, message", [
    (PATTERN, "--follow", 2, "--frames"), (PATTERN, "--follow-timeout 1", 2, "without --follow"),
    (".", "--follow --frames 1", 2, "sequence pattern"), (PATTERN, "--follow --frames 1 --watch", 2, "--watch"),
    (PATTERN, "--follow --frames 1-9 --follow-timeout 0.1", 3, "frames 1-9 are missing"),
])
def test_invalid_follow_options(shot, arguments, code, message):
    assert message in render_shot(shot, "out.mp4", "--dry-run", *arguments.split(), code=code).stderr
