"""Video chunks join into the video of a single job, or are rejected."""

import os
import random
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from program import run_hatchwash
from shots import (create_sequence, create_still, decode_video, probe_video, read_directory, read_report,
                   read_timestamps, render_shot, start_render, wait_for_progress)

NTSC_RATE = ("--fps", "30000/1001")
LOSSLESS = (*NTSC_RATE, "--codec", "ffv1")


@pytest.fixture(scope="module")
def chunk_directory(tmp_path_factory):
    """Frames -2 to 12 as one video, and as chunks with different lengths and thread counts."""
    directory = tmp_path_factory.mktemp("join")
    shot = create_sequence(range(-2, 13), directory / "shot")
    for thread_count, (name, frames) in enumerate({"a": "-2-4", "b": "5", "c": "6-12", "all": "-2-12"}.items(), 1):
        render_shot(shot, directory / f"{name}.mp4", "--frames", frames, *NTSC_RATE, "--threads", thread_count)
    return directory


@pytest.fixture
def copy_chunks(chunk_directory):
    shutil.copytree(chunk_directory, ".", symlinks=True, dirs_exist_ok=True)


def run_join(*arguments, code=0):
    """Joins into joined.mp4, and returns the messages."""
    return run_hatchwash("join", *arguments, "-o", "joined.mp4", code=code).stderr


def test_chunks_are_sorted_and_copied_without_reencoding(copy_chunks):
    assert "missing" not in run_join("c.mp4", "a.mp4", "b.mp4")
    expected_timestamps = ("1/30000", [(1001 * index, 1001) for index in range(15)])
    assert read_timestamps("joined.mp4") == read_timestamps("all.mp4") == expected_timestamps
    assert np.array_equal(decode_video("joined.mp4"), np.concatenate([decode_video(f"{name}.mp4") for name in "abc"]))
    actual, expected = probe_video("joined.mp4"), probe_video("all.mp4")
    for key in ("duration", "start_time", "avg_frame_rate", "color_space", "color_transfer", "color_range"):
        assert actual["streams"][0][key] == expected["streams"][0][key]
    assert actual["format"]["tags"]["comment"] == expected["format"]["tags"]["comment"]
    render_shot("shot", "joined.mp4", *NTSC_RATE, "--skip-existing", "--report", "report.json")
    assert read_report()["outputs"][0]["skipped"] == 15


@pytest.mark.parametrize("extension, arguments", [
    ("mp4", ["--codec", "h265"]), ("mkv", ["--encoder-option", "bf=3"]), ("webm", ["--transparent=background"]),
    ("mov", ["--codec", "prores"])])
def test_other_codecs_join_with_a_frame_step(extension, arguments):
    shot = create_sequence(range(1, 9))
    first, second, joined = (f"{name}.{extension}" for name in ("first", "second", "joined"))
    render_shot(shot, first, "--frames", "1-5x2", "--threads", 1, *arguments)
    render_shot(shot, second, "--frames", "7-8x2", "--threads", 3, *arguments)
    assert "missing" not in run_hatchwash("join", second, first, "-o", joined).stderr
    decoder = ("-c:v", "libvpx-vp9") if extension == "webm" else ()
    expected = np.concatenate([decode_video(path, decoder=decoder) for path in (first, second)])
    assert np.array_equal(decode_video(joined, decoder=decoder), expected)
    assert float(probe_video(joined)["format"]["duration"]) == pytest.approx(8 / 24, abs=0.002)


@pytest.mark.parametrize("arguments, expected_message", [
    (["a.mp4", "c.mp4"], "frame 5 is missing"),
    (["a.mp4", "b.mp4", "b.mp4"], "overlap"),
    (["all.mp4", "c.mp4"], "overlap"),
    (["a.mp4", "b.mp4", "--frames=-2-12"], "contain frames -2-5, but --frames is -2-12"),
    (["a.mp4", "missing.mp4"], "missing.mp4"),
])
def test_gaps_and_overlaps_are_rejected(copy_chunks, arguments, expected_message):
    assert expected_message in run_join(*arguments, code=3)
    assert not Path("joined.mp4").exists()


def test_missing_first_or_last_chunk_warns_unless_frames_are_given(copy_chunks):
    assert "frames -2-4 are missing" in run_join("b.mp4", "c.mp4")
    assert "frames 6-12 are missing" in run_join("a.mp4", "b.mp4")
    assert "missing" not in run_join("b.mp4", "c.mp4", "--frames", "5-12")


@pytest.mark.parametrize("option, expected_message", [
    ("--seed=1", "render options"), ("--exposure=1", "conventions"), ("--fps=25", "frame rate"),
    ("--quality=30", "encoding")])
def test_different_settings_are_rejected_by_name(copy_chunks, option, expected_message):
    render_shot("shot", "different.mp4", "--frames", 5, *NTSC_RATE, option)
    message = run_join("a.mp4", "different.mp4", "c.mp4", code=3)
    assert expected_message in message and "different.mp4" in message


def test_truncated_chunk_is_rejected(copy_chunks):
    os.truncate("c.mp4", os.path.getsize("c.mp4") - 100)
    assert "'c.mp4' is truncated" in run_join("a.mp4", "b.mp4", "c.mp4", code=3)
    assert not [name for name in os.listdir() if name == "joined.mp4" or name.endswith(".part")]


@pytest.mark.parametrize("arguments, expected_message", [
    (["-o", "./a.mp4"], "overwrite"), (["-o", "joined.webm"], "does not support the codec h264"),
    (["-o", "joined.mp4", "--codec", "h265"], "render")])
def test_invalid_output_options_are_rejected(copy_chunks, arguments, expected_message):
    assert expected_message in run_hatchwash("join", "a.mp4", "b.mp4", *arguments, code=2).stderr


def render_two_chunks(first_shot, second_shot):
    render_shot(first_shot, "a.mp4", "--frames", "1-2")
    render_shot(second_shot, "b.mp4", "--frames", "3-4")


@pytest.mark.parametrize("create_shots", [
    lambda: (create_sequence(range(1, 5), "x"), create_sequence(range(1, 5), "y", first_pose=3)),
    lambda: (create_sequence([1, 2], "x", "sh010"), create_sequence([3, 4], "y", "sh020", first_pose=3)),
    lambda: (create_still("a.0001.exr"), create_still("a.0002.exr", pose=1)),
], ids=["same-name", "own-frames-only", "stills"])
def test_chunks_of_different_shots_are_rejected(create_shots):
    render_two_chunks(*create_shots())
    assert "'a.mp4' and 'b.mp4' are from different shots" in run_join("b.mp4", "a.mp4", code=3)


@pytest.mark.parametrize("create_shots", [
    lambda: (create_sequence([1, 2], "x"), create_sequence([3, 4], "y")),
    lambda: (create_sequence([1, 2], "x"), create_sequence(range(1, 5), "y", "renamed")),
], ids=["own-frames-only", "renamed-copy"])
def test_chunks_of_one_shot_join_from_different_directories(create_shots):
    render_two_chunks(*create_shots())
    assert "shot" not in run_join("a.mp4", "b.mp4")


def test_chunks_join_after_a_boundary_frame_is_rendered_again():
    shot = create_sequence(range(1, 5))
    render_two_chunks(shot, shot)
    create_still("shot/s.0002.exr", pose=4)
    render_shot(shot, "a.mp4", "--frames", "1-2", "--skip-existing")
    assert "shot" not in run_join("a.mp4", "b.mp4")

    # Without frame 3 on disk, only the changed frame links the chunks.
    os.remove("shot/s.0003.exr")
    render_shot(shot, "a.mp4", "--frames", "1-2")
    assert "different versions of input frame 2" in run_join("a.mp4", "b.mp4")


@pytest.mark.parametrize("output, arguments", [("out/#.png", NTSC_RATE), ("out/{}.mkv", LOSSLESS)])
def test_killed_workers_resume_to_the_output_of_a_single_job(output, arguments):
    shot, generator = create_sequence(range(1, 49)), random.Random(6)
    ranges = ["25-36", "1-12", "37-48", "13-24"]

    def start_chunk(frames, *extra_arguments):
        return start_render(shot, output.format(frames), "--frames", frames, *arguments, *extra_arguments)

    for frames in ranges:
        worker = start_chunk(frames)
        wait_for_progress(worker, generator.randint(1, 4))
        time.sleep(generator.uniform(0, 0.003))
        worker.kill()
        worker.communicate()
    workers = [start_chunk(frames, "--skip-existing", "--threads", count) for count, frames in enumerate(ranges, 1)]
    for worker in workers:
        worker.communicate()
        assert worker.returncode == 0

    render_shot(shot, "single.mkv", *LOSSLESS)
    if output.endswith(".png"):
        render_shot(shot, "single/#.png", *arguments)
        assert read_directory("out") == read_directory("single")
        run_hatchwash("join", output, "--codec", "ffv1", "-o", "joined.mkv")
    else:
        assert sorted(os.listdir("out")) == sorted(f"{frames}.mkv" for frames in ranges)
        run_hatchwash("join", *Path("out").iterdir(), "-o", "joined.mkv")
    assert np.array_equal(decode_video("joined.mkv"), decode_video("single.mkv"))
    assert read_timestamps("joined.mkv") == read_timestamps("single.mkv")
