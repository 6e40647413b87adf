"""Frame patterns find the files of an image sequence."""

import shutil
from pathlib import Path

import pytest

from gbuffers import read_gbuffer, run_inspect, write_card_scene
from program import run_hatchwash


def write_frames(*paths):
    write_card_scene("base.exr")
    for path in paths:
        Path(path).parent.mkdir(exist_ok=True)
        shutil.copy("base.exr", path)


@pytest.mark.parametrize("pattern, paths, frames", [
    ("s.####.exr", ["s.-002.exr", "s.-001.exr", "s.0000.exr", "s.0001.exr"], [-2, -1, 0, 1]),
    ("s.####.exr", ["s.-0002.exr", "s.-0001.exr", "s.0000.exr"], [-2, -1, 0]),
    ("s%04d.exr", ["s9999.exr", "s10000.exr", "s01.exr"], [9999, 10000]),
    ("a#@%d 수채/v2_$F.exr", ["a#@%d 수채/v2_9.exr", "a#@%d 수채/v2_10.exr"], [9, 10]),
    ("s-0012.exr", ["s-0012.exr", "s-0013.exr"], [12]),
    ("a@2x#.exr", ["a@2x#.exr"], [1])])
def test_pattern_matches_expected_frames(pattern, paths, frames):
    write_frames(*paths)
    assert run_inspect(pattern)["frames"] == frames
    assert read_gbuffer(pattern).data == read_gbuffer("base.exr").data


def test_missing_frames_are_listed():
    write_frames(*(f"s.{frame:04}.exr" for frame in (1, 2, 3, 5, 9)))
    assert "frames 4, 6-8 are missing" in run_hatchwash("inspect", "s.####.exr", code=3).stderr
    assert run_inspect("s.####.exr", "--frames", "1-5x2")["frames"] == [1, 3, 5]


def test_wrong_padding_names_existing_file():
    write_frames("s.0001.exr")
    assert "s.0001.exr" in run_hatchwash("inspect", "s.##.exr", code=3).stderr
