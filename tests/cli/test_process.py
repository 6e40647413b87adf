"""Closed standard streams, signals, crashes and out of memory."""

import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from invocations import PRESET, read_report, run_render, write_still
from program import PROGRAM, run_hatchwash

MEGABYTE = 2**20
without_sanitizers = pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ,
                                        reason="AddressSanitizer reserves terabytes, and handles crashes itself")


def limit_address_space(megabytes):
    def set_limits():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    return set_limits


@pytest.mark.parametrize("descriptors", [(0, 1), (1,), (2,), (0, 1, 2)])
def test_closed_descriptors_do_not_corrupt_outputs(descriptors):
    def close_descriptors():
        for descriptor in descriptors:
            os.close(descriptor)

    def write_videos(name, **options):
        progress = ("--progress", "bar" if descriptors == (2,) else "lines")
        run_render("still.exr", "--frames", "1-3", "--threads", 1, *progress, "-o", f"{name}.mp4", **options)
        run_hatchwash("join", f"{name}.mp4", *progress, "-o", f"{name}-joined.mp4", **options)
        return Path(f"{name}.mp4").read_bytes(), Path(f"{name}-joined.mp4").read_bytes()

    write_still()
    assert write_videos("closed", preexec_fn=close_descriptors) == write_videos("open")


@pytest.mark.parametrize("arguments", [["--version"], ["render", "--help"], ["presets", "--reference"]])
def test_unwritable_result_is_an_error(arguments):
    assert "standard output" in run_hatchwash(*arguments, code=5, preexec_fn=lambda: os.close(1)).stderr


def start_long_render(**options):
    """Returns the process once it has rendered a frame."""
    process = subprocess.Popen([PROGRAM, "render", write_still(), *PRESET, "--frames", "1-100000", "-o", "a.mp4",
                                "--threads", "2", "--report", "report.json", "--progress", "json"],
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
    assert any(json.loads(line)["done"] > 0 for line in process.stdout), process.stderr.read()
    return process


def test_sigterm_is_reported():
    process = start_long_render()
    process.terminate()
    process.communicate()
    assert process.returncode == read_report()["exit_code"] == 128 + signal.SIGTERM
    assert sorted(os.listdir()) == ["report.json", "still.exr"]


@without_sanitizers
@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT])
def test_crash_is_not_reported_as_out_of_memory(number):
    process = start_long_render(preexec_fn=limit_address_space(2000))
    process.send_signal(number)
    assert "memory" not in process.communicate()[1] and process.returncode == -number
    assert read_report()["exit_code"] == 128 + number and sorted(os.listdir()) == ["report.json", "still.exr"]


@without_sanitizers
def test_out_of_memory_exits_with_4():
    """Raises the limit until the run succeeds, which makes each stage from loading the driver to encoding fail."""
    arguments = ["render", write_still(), *PRESET, "--size", "1920x1080", "--frames", "1-2", "--threads", "2",
                 "-o", "a.mp4", "--report", "report.json", "--progress", "openjd"]
    failure_count = 0
    for megabytes in range(200, 2000, 32):
        options = {"capture_output": True, "text": True, "timeout": 120, "preexec_fn": limit_address_space(megabytes)}
        if not failure_count and subprocess.run([PROGRAM, "--version"], **options).returncode != 0:
            continue  # too little to load the program
        result = subprocess.run([PROGRAM, *arguments], **options)
        if result.returncode == 0:
            break
        failure_count += 1
        assert result.returncode == 4 and "out of memory" in result.stderr, (megabytes, result)
        assert result.stdout.count("openjd_fail: ") == 1
        assert read_report()["exit_code"] == 4 and sorted(os.listdir()) == ["report.json", "still.exr"]
        os.remove("report.json")
    assert result.returncode == 0 and failure_count >= 5


@without_sanitizers
def test_other_errors_keep_their_code_under_a_memory_limit():
    assert "memory" not in run_render("missing.exr", "-o", "a.png", code=3, preexec_fn=limit_address_space(500)).stderr
