"""--skip-existing renders exactly the outputs whose fingerprint has changed."""

import os
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

from program import run_hatchwash
from shots import create_sequence, create_still, probe_video, read_directory, read_report, render_shot, run_ffmpeg


def resume_job(shot, output, *arguments):
    """Returns the number of frames written for each preset."""
    render_shot(shot, output, "--skip-existing", "--report", "report.json", *arguments)
    return [entry["written"] for entry in read_report()["outputs"]]


def write_gray_image(path, level):
    Image.new("L", (320, 180), level).save(path)


@pytest.mark.parametrize("extension", ["png", "jpg", "exr"])
def test_only_outdated_missing_and_truncated_images_are_rendered(extension):
    shot, output = create_sequence(range(1, 7)), f"out/#.{extension}"
    paths = {frame: Path("out", f"{frame}.{extension}") for frame in range(1, 7)}
    render_shot(shot, output)
    render_shot(shot, output, "--frames", 2, "--seed", 1)
    paths[3].unlink()
    os.truncate(paths[4], paths[4].stat().st_size // 2)
    create_still("shot/s.0005.exr", pose=4)
    kept_inodes = [paths[frame].stat().st_ino for frame in (1, 6)]

    messages = render_shot(shot, output, "--skip-existing", "--report", "report.json").stderr
    assert read_report()["frames_read"] == 4 and [paths[frame].stat().st_ino for frame in (1, 6)] == kept_inodes
    for frame, reason in (2, "--seed"), (4, "truncated"), (5, "the input"):
        assert re.search(f"'{paths[frame]}'.*{reason}", messages)
    render_shot(shot, f"expected/#.{extension}")
    assert read_directory("out") == read_directory("expected")


@pytest.mark.parametrize("output", ["a.mp4", "a.mov", "a.mkv", "a.webm", "a.gif"])
def test_video_is_kept_only_if_complete_and_with_the_same_frames(output):
    shot = create_sequence(range(1, 5))
    render_shot(shot, output, "--frames", "1-3")
    create_still("shot/s.0004.exr", pose=4)  # outside the range
    assert resume_job(shot, output, "--frames", "1-3") == [0]
    assert read_report()["frames_read"] == 0
    create_still("shot/s.0002.exr", pose=4)
    assert resume_job(shot, output, "--frames", "1-3") == [3]
    assert resume_job(shot, output) == [4]
    os.truncate(output, os.path.getsize(output) - 100)
    assert resume_job(shot, output) == [4]


def test_swapping_two_input_frames_outdates_a_video():
    shot = create_sequence([1, 2])
    render_shot(shot, "a.mp4")
    create_still("shot/s.0001.exr", pose=2)
    create_still("shot/s.0002.exr", pose=1)
    assert resume_job(shot, "a.mp4") == [2]


def test_image_of_another_frame_is_outdated():
    render_shot(create_still(), "a.png", "--frames", 1)
    assert resume_job("still.exr", "a.png", "--frames", 1) == [0]
    assert resume_job("still.exr", "a.png", "--frames", 2) == [1]


@pytest.mark.parametrize("output", ["out/#.png", "a.mp4"])
def test_copy_of_the_inputs_is_up_to_date_and_another_shot_is_not(output):
    render_shot(create_sequence([1, 2], "private-directory", "private-name"), output)
    assert not any(b"private" in path.read_bytes() for path in Path().glob(output.replace("#", "*")))
    assert resume_job(create_sequence([1, 2], "copy", "renamed"), output) == [0]
    assert resume_job(create_sequence([1, 2], "other", "renamed", first_pose=3), output) == [2]


def test_images_rendered_from_renamed_inputs_join_with_the_kept_ones():
    render_shot(create_sequence([1, 2]), "out/#.png")
    assert resume_job(create_sequence([1, 2, 3], "copy", "renamed"), "out/#.png") == [1]
    run_hatchwash("join", "out/#.png", "-o", "a.mp4")


def test_swapped_pass_bindings_outdate_the_output():
    write_gray_image("a.png", 100)
    write_gray_image("b.png", 200)
    render_shot(create_still(), "out.png", "--albedo", "a.png", "--light", "b.png")
    assert resume_job("still.exr", "out.png", "--albedo", "a.png", "--light", "b.png") == [0]
    assert resume_job("still.exr", "out.png", "--albedo", "b.png", "--light", "a.png") == [1]


@pytest.mark.parametrize("create_shot", [create_still, lambda: create_sequence([1, 2, 3])], ids=["still", "sequence"])
def test_changed_mask_outdates_only_its_frame_of_the_preset_that_uses_it(create_shot):
    Path("preset").mkdir()
    Path("preset/masked.ini").write_text("[preset]\nextends = blueprint\n[ruling]\nonly = picture:mask.#.png\n")
    for frame in 1, 2, 3:
        write_gray_image(f"preset/mask.{frame}.png", 255)
    arguments = (create_shot(), "out/{preset}.#.png", "--frames", "1-3")
    render_shot(*arguments, "-p", "preset/masked.ini")
    shutil.move("preset", "moved")
    assert resume_job(*arguments, "-p", "moved/masked.ini") == [0, 0]
    write_gray_image("moved/mask.2.png", 0)
    assert resume_job(*arguments, "-p", "moved/masked.ini") == [0, 1]
    assert resume_job(*arguments) == [0]


def test_audio_is_compared_by_content():
    for name, frequency in ("a.wav", 440), ("copy.wav", 440), ("b.wav", 880):
        run_ffmpeg("-f", "lavfi", "-i", f"sine={frequency}:d=0.2", name)
        os.utime(name, (0, len(name)))
    render_shot(create_still(), "a.mp4", "--frames", 1, "--audio", "a.wav")
    assert resume_job("still.exr", "a.mp4", "--frames", 1, "--audio", "copy.wav") == [0]
    assert resume_job("still.exr", "a.mp4", "--frames", 1, "--audio", "b.wav") == [1]


@pytest.mark.parametrize("extension, frame_rate, expected_count", [("png", 24, 0), ("jpg", 24, 3), ("png", 30, 3)])
def test_video_joined_from_images_is_up_to_date_unless_lossy_or_retimed(extension, frame_rate, expected_count):
    shot = create_sequence([1, 2, 3])
    render_shot(shot, f"out/#.{extension}")
    run_hatchwash("join", f"out/#.{extension}", "--fps", frame_rate, "-o", "a.mp4")
    assert resume_job(shot, "a.mp4", "--fps", frame_rate) == [expected_count]


def test_report_has_the_fingerprint_of_a_written_and_of_a_skipped_video():
    shot = create_sequence([1, 2, 3])
    for expected_count in 2, 0:
        assert resume_job(shot, "a.mp4", "--frames", "2-3") == [expected_count]
        assert read_report()["outputs"][0]["stamp"] == probe_video("a.mp4")["format"]["tags"]["comment"]


def test_output_without_content_digest_is_recognized_and_rendered_once():
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Comment", f"hatchwash look={1:016x} passes={2:016x} encoding={3:016x} rate=24/1;")
    Image.new("RGB", (320, 180)).save("a.png", pnginfo=metadata)
    assert "the version of hatchwash" in render_shot(create_still(), "a.png", "--skip-existing").stderr
    assert resume_job("still.exr", "a.png") == [0]
