"""--report is written for every run, and never replaces an input."""

import os
from pathlib import Path

import pytest

from invocations import NO_DRIVER, read_report, run_render, write_still

REPORT = ("--report", "report.json")


@pytest.mark.parametrize("arguments, exit_code", [
    ("missing.exr -o a.png", 3), ("still.exr -o a.png --size 0", 2), ("still.exr -o a.png --threads 0", 2),
    ("still.exr -o a.png --nope", 2), ("still.exr", 2), ("still.exr -o {preset}.png -p nope", 2),
    ("still.exr -o a.png --device 99", 4), ("still.exr -o still.exr/a.png", 5),
])
def test_failure_replaces_the_previous_report(arguments, exit_code):
    run_render(write_still(size=(32, 18)), "-o", "a.png", "--dry-run", *REPORT)
    keys = list(read_report())
    result = run_render(*REPORT, *arguments.split(), code=exit_code)
    report = read_report()
    assert report["exit_code"] == exit_code and report["error"] in result.stderr and list(report) == keys
    assert sorted(os.listdir()) == ["report.json", "still.exr"]


def test_dry_run_writes_only_the_report():
    Path("report.json").write_text("not a report")
    run_render(write_still(), "-o", "out/a.mp4", "--frames", "1-3", "--dry-run", *REPORT, env=NO_DRIVER)
    report = read_report()
    assert (report["exit_code"], report["error"], report["dry_run"], report["frames"]) == (0, None, True, [1, 2, 3])
    assert report["outputs"][0]["written"] == 0 and sorted(os.listdir()) == ["report.json", "still.exr"]


@pytest.mark.parametrize("arguments, exit_code", [
    ("s.0001.exr --report s.0001.exr --size 0", 2), ("s.0001.exr -p empty.ini --report empty.ini", 2),
    ("s.0001.exr --shot report.json --report ./report.json", 2), ("s.0001.exr -p child.ini --report parent.ini", 2),
    ("missing.exr -p child.ini --report parent.ini", 3), ("s.####.exr --frames 1-2 --report s.0001.exr", 3),
    ("s.####.exr --frames 1-2 --report s.0002.exr", 3),
])
def test_report_never_replaces_an_input(arguments, exit_code):
    run_render(write_still("s.0001.exr", size=(32, 18)), "-o", "a.png", "--dry-run", *REPORT)
    Path("child.ini").write_text("[preset]\nextends = parent.ini\n")
    Path("parent.ini").write_text("[render]\n")
    Path("empty.ini").touch()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_render("-o", "{preset}.mp4", *arguments.split(), code=exit_code)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before, result.stderr


def test_peak_memory_is_not_the_parent_process():
    parent_allocation = b"x" * 2**30
    run_render(write_still(), "-o", "a.png", *REPORT)
    assert 20 < read_report()["peak_memory_mb"] < len(parent_allocation) / 2**20
