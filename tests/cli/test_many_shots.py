"""Several inputs in one run."""

import json
import os
from pathlib import Path

import pytest

from program import run_hatchwash
from shots import FAST_PRESET, create_sequence, create_still, read_directory, read_report, render_shot


def render_shots(inputs, output, *arguments, **options):
    return run_hatchwash("render", *inputs, *FAST_PRESET, "-o", output, *arguments, **options)


def test_outputs_equal_those_of_separate_runs():
    create_sequence([1, 2], "sh020", first_pose=1)
    inputs = {"a": create_still("a.exr"), "walk": create_sequence([1, 2], stem="walk"), "sh020": "sh020/"}
    result = render_shots(inputs.values(), "together/{shot}.####.png", "--progress", "json")
    for name, path in inputs.items():
        render_shot(path, f"separate/{name}.####.png")
    assert read_directory("together") == read_directory("separate") and len(os.listdir("together")) == 5
    updates = [json.loads(line) for line in result.stdout.splitlines()]
    percentages = [update["percent"] for update in updates]
    assert percentages == sorted(percentages) and percentages.count(100) == 1 and updates[-1]["shot"] == "sh020"


def test_bad_shot_does_not_stop_the_others():
    Path("bad.exr").write_text("not an image")
    inputs = [create_still("a.exr"), "bad.exr", create_still("c.exr")]
    result = render_shots(inputs, "out/{shot}.png", "--set", "paper.relief=0.25", "--report", "report.json", code=3)
    assert sorted(os.listdir("out")) == ["a.png", "c.png"] and "1 of 3 shots failed: bad" in result.stderr
    report = read_report()
    assert [(shot["input"], shot["exit_code"]) for shot in report["shots"]] == list(zip(inputs, [0, 3, 0]))
    assert "bad.exr" in report["shots"][1]["error"] and (report["exit_code"], report["drawings"]) == (3, 2)
    assert [output["path"] for output in report["outputs"]] == ["out/a.png", "out/c.png"]
    preset, = report["presets"]
    assert (preset["name"], preset["values"]["paper.relief"]) == ("blueprint", "0.25")


def test_each_shot_gets_its_own_warnings():
    result = render_shots([create_still("a.exr"), create_still("b.exr")], "{shot}.png", "--size", "100x100",
                          "--dry-run", "--report", "report.json")
    assert "hatchwash: a: " in result.stderr and "hatchwash: b: " in result.stderr
    first, second = read_report()["shots"]
    assert first["notes"] == second["notes"] != []


@pytest.mark.parametrize("other_input", ["a_x.exr", "."])
def test_output_never_replaces_the_input_of_another_shot(other_input):
    Path("sub").mkdir()
    original = Path(create_still("a_x.exr")).read_bytes()
    result = render_shots([create_still("sub/a.exr"), other_input], "{shot}_x.exr", "--dry-run", code=2)
    assert "input of another shot" in result.stderr and Path("a_x.exr").read_bytes() == original


@pytest.mark.parametrize("inputs, output, message", [
    (["a.exr"], "{scene}.png", "unknown placeholder {scene}"), (["a.exr", "b.exr"], "out.png", "{shot}"),
    (["x/a.exr", "y/a.####.exr"], "{shot}.png", "the same {shot} name 'a'"),
])
def test_ambiguous_outputs_are_refused(inputs, output, message):
    assert message in render_shots(inputs, output, "--dry-run", code=2).stderr and os.listdir() == []


def test_braces_in_names_stay_text():
    Path("{dir}").mkdir()
    result = render_shot(create_still("{preset}.exr"), "{dir}/{shot}-{preset}.png", "--dry-run")
    assert "{dir}/{preset}-blueprint.png" in result.stdout
