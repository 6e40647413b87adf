"""Outputs are written atomically, and a job never replaces a file that the user did not name."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from program import PROGRAM, run_hatchwash
from shots import (FAST_PRESET, create_sequence, create_still, read_directory, read_report, read_timestamps,
                   render_shot, run_ffmpeg, start_render, wait_for_progress)

LONG_RANGE = ("--frames", "1-100000")
NOBODY_UID = 65534


def list_temporary_files():
    return sorted(Path().glob(".*.part"))


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT])
def test_signal_keeps_existing_output_and_removes_temporary_file(signal_number):
    Path("a.mp4").write_text("existing")
    process = start_render(create_still(), "a.mp4", *LONG_RANGE,
                           preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for_progress(process, 1)
    assert list_temporary_files()
    process.send_signal(signal_number)
    process.communicate()
    assert process.returncode == 128 + signal_number
    assert Path("a.mp4").read_text() == "existing" and not list_temporary_files()


def test_job_removes_only_stale_temporary_files_of_its_own_outputs():
    def start_and_suspend(output):
        previous_files = list_temporary_files()
        process = start_render("still.exr", output, *LONG_RANGE)
        wait_for_progress(process, 1)
        process.send_signal(signal.SIGSTOP)
        return process, *set(list_temporary_files()) - set(previous_files)

    create_still()
    running, running_file = start_and_suspend("a.mp4")
    killed, _ = start_and_suspend("a.mp4")
    unrelated, unrelated_file = start_and_suspend("b.mp4")
    try:
        for process in killed, unrelated:
            process.kill()
            process.communicate()
        assert len(list_temporary_files()) == 3 and not Path("a.mp4").exists()
        render_shot("still.exr", "a.mp4", "--frames", 1, "--skip-existing")
        assert list_temporary_files() == sorted([running_file, unrelated_file])
    finally:
        running.kill()
        running.communicate()


@pytest.mark.parametrize("name", ["a.png", "a.mp4", "a.mkv", "a.gif"])
def test_full_disk_keeps_existing_output(name):
    shot = create_still()
    Path(name).write_text("existing")
    result = render_shot(shot, name, "--frames", 1, code=5,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert f"cannot write output file '{name}'" in result.stderr and "free disk space" in result.stderr
    assert Path(name).read_text() == "existing" and not list_temporary_files()


def test_corrupt_frame_keeps_earlier_images_and_writes_no_video():
    shot = create_sequence([1, 2, 4])
    Path("shot/s.0003.exr").write_bytes(Path("shot/s.0001.exr").read_bytes()[:-2000])
    assert "s.0003.exr" in render_shot(shot, "out/#.png", "--report", "report.json", code=3).stderr
    assert read_report()["exit_code"] == 3 and read_report()["outputs"][0]["written"] == 2
    render_shot(shot, "out/a.mp4", code=3)
    assert sorted(os.listdir("out")) == ["1.png", "2.png"]


@pytest.mark.parametrize("arguments, expected_message", [
    (["-o", "shot/s.####.exr"], "overwrite"),
    (["-o", "link/../shot/s.%04d.exr"], "overwrite"),
    (["-o", "shot/s.0002.exr", "--frames", 1], "overwrite"),
    (["-o", "a.mp4", "--report", "link/s.0001.exr"], "overwrite"),
    (["-o", "{preset}.mp4", "-p", "my.ini", "--report", "my.ini"], "overwrite"),
    (["-o", "a.mp4", "-p", "my.ini"], "two outputs"),
    (["-o", "{preset}.mp4", *FAST_PRESET], "two outputs"),
    (["-o", "new/a.mp4", "--report", "./new//a.mp4"], "two outputs"),
    (["-o", "a.png"], "a.####.png"),
    (["-o", "take #2.png"], "take #2.####.png"),
])
def test_path_collision_is_rejected_before_any_write(arguments, expected_message):
    shot = create_sequence([1, 2])
    os.symlink("shot", "link")
    Path("my.ini").write_text("[preset]\nextends = blueprint\n")
    expected_files = read_directory("shot"), sorted(os.listdir())
    assert expected_message in run_hatchwash("render", shot, *FAST_PRESET, *arguments, code=2).stderr
    assert (read_directory("shot"), sorted(os.listdir())) == expected_files


@pytest.mark.parametrize("name", ["take #2.png", "50%dark.png", "me@.png", "C#.png", "my%20dog.png", "#1/a.png"])
def test_placeholder_character_inside_a_word_is_literal(name):
    assert f"wrote {name}:" in render_shot(create_still(), name).stderr
    assert sorted(str(path) for path in Path().rglob("*.png")) == [name]


def test_attached_placeholder_is_expanded_for_any_chunk_of_a_sequence():
    shot = create_sequence([1, 2, 3])
    render_shot(shot, "out/f#.png", "--frames", "1-2")
    assert "wrote out/f3.png:" in render_shot(shot, "out/f#.png", "--frames", 3).stderr
    assert sorted(os.listdir("out")) == ["f1.png", "f2.png", "f3.png"]


def test_missing_input_with_a_placeholder_character_does_not_match_another_file():
    create_still("take 12.exr")
    assert "take #2.exr" in render_shot("take #2.exr", "a.png", "--dry-run", code=3).stderr


@pytest.mark.parametrize("name", ["video.mp4", "video.gif"])
def test_unevenly_spaced_frames_do_not_replace_a_longer_video(name):
    shot = create_sequence(range(1, 7))
    render_shot(shot, name, "--frames", "1,2,5")
    render_shot(shot, name, "--frames", "1,3,4")  # the same length
    render_shot(shot, name)
    expected = Path(name).read_bytes()
    for option in (), ("--skip-existing",), ("--dry-run",):
        message = render_shot(shot, name, "--frames", "1,2,5", *option, code=2).stderr
        assert name in message and "hatchwash join" in message
    assert Path(name).read_bytes() == expected


def test_join_of_unevenly_spaced_images_does_not_replace_a_longer_video():
    run_ffmpeg("-f", "lavfi", "-i", "testsrc2=s=32x18:r=6:d=1", "video.mp4", "%d.png")
    assert "video.mp4" in run_hatchwash("join", "#.png", "--frames", "1,2,5", "-o", "video.mp4", code=2).stderr
    assert len(read_timestamps("video.mp4")[1]) == 6


def test_only_regular_files_are_replaced():
    os.mkfifo("pipe.mp4")
    assert "not a regular file" in render_shot(create_still(), "pipe.mp4", code=5).stderr
    assert "Not a directory" in render_shot("still.exr", "still.exr/a.png", code=5).stderr


def test_replacement_follows_symlink_and_keeps_permissions():
    Path("target.png").write_text("existing")
    Path("target.png").chmod(0o600)
    os.symlink("target.png", "link.png")
    render_shot(create_still(), "link.png")
    assert Path("link.png").is_symlink() and Path("target.png").read_bytes().startswith(b"\x89PNG")
    assert Path("target.png").stat().st_mode & 0o777 == 0o600


def test_unprivileged_user_without_home_directory():
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        directory.chmod(0o777)
        (directory / "read-only").mkdir(0o555)
        create_still(directory / "still.exr")
        command = [shutil.copy(PROGRAM, directory), "render", "still.exr", *FAST_PRESET, "-o"]
        sanitizer_options = {key: value for key, value in os.environ.items() if "SAN_OPTIONS" in key}
        options = {"cwd": directory, "capture_output": True, "text": True,
                   "user": NOBODY_UID if os.getuid() == 0 else None,
                   "env": {**sanitizer_options, "HOME": "/nonexistent", "TMPDIR": name}}
        result = subprocess.run([*command, "a.png"], **options)
        assert result.returncode == 0 and all(line.startswith("hatchwash: ") for line in result.stderr.splitlines())
        assert any(path.is_file() for path in directory.glob("hatchwash-cache-*/**/*"))
        result = subprocess.run([*command, "read-only/new/a.png"], **options)
        assert result.returncode == 5 and "'read-only/new/a.png': Permission denied" in result.stderr
