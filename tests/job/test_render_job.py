"""Frames, presets, warnings and resource usage of a render job."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import read_image
from shots import create_sequence, create_still, read_directory, read_report, read_timestamps, render_shot

WITHOUT_EGL_DRIVER = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"}
REPORT = ("--report", "report.json")

skip_with_sanitizer = pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ,
                                         reason="AddressSanitizer changes the memory usage")


def test_chunk_needs_only_its_own_frames_and_gives_identical_bytes():
    directory = "50% 수채 é%d #1"
    shot = create_sequence(range(-2, 3), directory)
    render_shot(shot, f"{directory}/all/a.####.png", "--threads", 5, env={**os.environ, "LC_ALL": "C"})
    for frame in -2, 0, 1, 2:
        os.remove(f"{directory}/s.{frame:04d}.exr")
    render_shot(shot, f"{directory}/one/a.$F4.png", "--frames", -1, "--threads", 1)
    render_shot(shot, f"{directory}/http:50%d.mp4", "--frames", -1)
    images = read_directory(f"{directory}/all")
    assert sorted(images) == ["a.-001.png", "a.-002.png", "a.0000.png", "a.0001.png", "a.0002.png"]
    assert read_directory(f"{directory}/one") == {"a.-001.png": images["a.-001.png"]}
    assert Path(directory, "http:50%d.mp4").exists()


def test_presets_share_one_read_per_frame():
    shot = create_sequence([1, 2, 3])
    Path("red#.ini").write_text("[preset]\nextends = blueprint\n[ruling]\ncolor = #ff0000\n")
    render_shot(shot, "{preset}/#.png", "-p", "red#.ini", *REPORT)
    report = read_report()
    assert (report["frames"], report["frames_read"], report["drawings"]) == ([1, 2, 3], 3, 6)
    assert report["device"]["name"] and report["assumptions"] and report["shaders"][0]["seconds"] > 0
    render_shot(shot, "single/#.png")
    assert read_directory("blueprint") == read_directory("single") != read_directory("red#")


def test_held_image_of_a_still_is_rendered_once():
    render_shot(create_still(), "out/#.png", "--frames", "1-6", "--set", "wobble.hold=3", *REPORT)
    assert (read_report()["frames_read"], read_report()["drawings"]) == (1, 2)
    images = read_directory("out")
    assert images["1.png"] == images["3.png"] != images["4.png"] == images["6.png"]


def test_still_is_rendered_with_each_frame_of_a_mask_sequence():
    for frame in 1, 2, 3:
        Image.new("L", (320, 180), 255 * (frame != 2)).save(f"mask.{frame:04d}.png")
    options = ("--fps", 3, "--set", "wobble.amount=0", "--set", "ruling.only=picture:mask.####.png")
    render_shot(create_still(), "out/#.png", "--duration", 1, *options)
    first, second, third = (read_image(f"out/{frame}.png") for frame in (1, 2, 3))
    assert np.array_equal(first, third) and not np.array_equal(first, second)
    render_shot("still.exr", "expected.png", "--set", "wobble.amount=0", "--set", "ruling.only=picture:mask.0002.png")
    assert np.array_equal(second, read_image("expected.png"))
    render_shot("still.exr", "longer/#.png", "--duration", 2, *options)
    assert np.array_equal(read_image("longer/6.png"), third)
    Path("mask.0002.png").unlink()
    assert "mask.####.png" in render_shot("still.exr", "a.mp4", "--duration", 2, *options, "--dry-run", code=3).stderr


def test_video_of_a_still_lasts_three_seconds():
    render_shot(create_still(), "a.mp4", "--fps", 4)
    assert len(read_timestamps("a.mp4")[1]) == 12


def test_dry_run_needs_no_device_and_writes_nothing():
    shot = create_sequence([1, 2, 3, 5])
    result = render_shot(shot, "out/{preset}.mp4", "--frames", "1-3", "--size", "50%", "--dry-run",
                         env=WITHOUT_EGL_DRIVER)
    assert "1-3" in result.stdout and "160x90" in result.stdout and "out/blueprint.mp4" in result.stdout
    assert "frame 4" in render_shot(shot, "out/a.mp4", "--dry-run", code=3).stderr
    assert os.listdir() == ["shot"]


@pytest.mark.parametrize("size, expected_warning", [
    ("54x96", "68% of their width is cropped"), ("320x90", "50% of their height is cropped"),
    ("600%", "enlarges the 320x180 passes 6x"), ("200%", None), ("x25", None), ("853x480", None)])
def test_size_warns_about_cropping_and_large_enlargement(size, expected_warning):
    messages = render_shot(create_still(), "a.png", "--size", size, "--dry-run").stderr
    assert expected_warning in messages if expected_warning else "--size" not in messages


def test_default_frame_rate_warns_only_for_the_video_of_a_sequence():
    shot = create_sequence([1, 2])
    assert "24 fps; set it with --fps" in render_shot(shot, "a.mp4", "--dry-run").stderr
    for arguments in (shot, "a.mp4", "--fps", 24), (shot, "#.png"), (create_still(), "a.mp4"):
        assert "--fps" not in render_shot(*arguments, "--dry-run").stderr


@skip_with_sanitizer
@pytest.mark.parametrize("output", ["a.mp4", "out/#.png"])
def test_memory_and_open_files_do_not_grow_with_frame_count(output):
    shot = create_sequence(range(1, 2001), size=(32, 18))

    def measure_peak_memory(frame_count):
        render_shot(shot, output, "--frames", f"1-{frame_count}", "--threads", 2, *REPORT,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
        assert read_report()["outputs"][0]["written"] == frame_count
        return read_report()["peak_memory_mb"]

    measure_peak_memory(1)  # fills the shader cache, since compiling takes memory too
    assert measure_peak_memory(2000) < 1.1 * measure_peak_memory(200)


@skip_with_sanitizer
def test_failed_allocation_in_the_encoder_is_reported_as_out_of_memory():
    limit = 2**30  # the images fit, but not x264's frames and threads
    result = render_shot(create_still(), "a.mp4", "--size", "2400%", "--threads", 16, "--dry-run", code=4,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
    assert "out of memory" in result.stderr


def test_thread_count_follows_the_option_and_the_affinity_mask():
    render_shot(create_still(), "a.png", *REPORT,
                preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert read_report()["threads"] == 1
    render_shot(create_sequence(range(60)), "a.mp4", "--threads", 1, *REPORT)
    seconds = read_report()["seconds"]
    assert seconds["cpu"] < 1.15 * seconds["total"] + 0.3
