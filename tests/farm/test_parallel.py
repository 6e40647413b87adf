"""parallel.sh under GNU parallel, and through it the argument handling of chunk.sh."""

import re
from pathlib import Path

import numpy as np
import pytest

from farm_jobs import (FRAMES, INPUT_PATTERN, SPECIAL_NAME, TEMPLATE_DIRECTORY, VIDEO_PATH,
                       assert_video_equals_single_run, change_sampled_profile, get_stream_types, run_command,
                       run_script, write_audio_file, write_input_frames)
from shots import FAST_PRESET, create_still, decode_video, render_shot


@pytest.fixture(autouse=True)
def input_frames(change_to_temporary_directory):
    write_input_frames()


def test_joined_chunks_equal_single_run():
    run_script("parallel.sh", PARALLEL="--jobs 2")
    assert_video_equals_single_run()


def test_second_run_renders_only_chunk_with_changed_frame():
    run_script("parallel.sh")
    changed_frame = Path(INPUT_PATTERN.replace("####", "0012"))
    changed_frame.unlink()
    create_still(changed_frame, pose=4)
    messages = run_script("parallel.sh").stderr
    assert re.findall(r"wrote .*/frames_([\d-]+)", messages) == ["11-13"]
    assert_video_equals_single_run()


def test_chunks_use_the_profile_that_was_saved_at_submission():
    for step in "count", "0", "1", "join":
        run_command(TEMPLATE_DIRECTORY / "chunk.sh", step, "8", "9", "1", VIDEO_PATH, INPUT_PATTERN, *FAST_PRESET)
        if step == "0":
            change_sampled_profile()
    assert len(decode_video(VIDEO_PATH)) == 2


def test_joined_chunks_of_looping_still_equal_single_run():
    options = [create_still(), *FAST_PRESET, "--codec", "ffv1", "--duration", "0.25"]
    run_command(TEMPLATE_DIRECTORY / "parallel.sh", "1", "6", "4", "loop.mkv", *options)
    render_shot("still.exr", "single.mkv", "--codec", "ffv1", "--duration", "0.25")
    assert np.array_equal(decode_video("loop.mkv"), decode_video("single.mkv"))


@pytest.mark.parametrize("form", ["separate", "joined", "environment"])
def test_audio_is_added_to_joined_video(form):
    path = write_audio_file()
    arguments = {"separate": ["--audio", path], "joined": [f"--audio={path}"], "environment": []}[form]
    run_script("parallel.sh", *arguments, chunk_size=4, HATCHWASH_AUDIO=path if form == "environment" else "")
    assert get_stream_types(VIDEO_PATH) == ["video", "audio"]


@pytest.mark.parametrize("arguments, expected_text", [
    (["--frames", "8-9"], "set FIRST and LAST"), (["--frames=8-14x2"], "set FIRST and LAST"),
    (["-o", "other.mp4"], "set VIDEO"), (["--output=other.mp4"], "set VIDEO"), (["--report", "r.json"], "--report"),
    (["--dry-run"], "--dry-run"), (["--watch"], "--watch"), (["--help"], "--help"), (["--audio"], "requires a file"),
    (["-p", "ink"], "{preset}")])
def test_argument_that_breaks_chunking_is_refused_before_rendering(arguments, expected_text):
    assert expected_text in run_script("parallel.sh", *arguments, code=2).stderr
    assert not list(Path(SPECIAL_NAME).glob("*.chunks"))


def test_preset_placeholder_in_video_path_is_refused():
    assert "one job per preset" in run_script("parallel.sh", video_path="{preset}.mkv", code=2).stderr


def test_missing_audio_file_is_refused_before_rendering():
    assert "missing.wav" in run_script("parallel.sh", code=3, HATCHWASH_AUDIO="missing.wav").stderr
    assert not list(Path(SPECIAL_NAME).glob("*.chunks"))


def test_chunk_index_out_of_range_is_refused():
    result = run_command(TEMPLATE_DIRECTORY / "chunk.sh", "3", str(FRAMES[0]), str(FRAMES[-1]), "3", "video.mp4",
                         INPUT_PATTERN, code=2)
    assert "0 to 2" in result.stderr
