"""The commands of openjd.yaml. Debian has no OpenJD runner, so the tests substitute the parameters themselves."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from farm_jobs import (INPUT_PATTERN, SPECIAL_NAME, TEMPLATE_DIRECTORY, change_sampled_profile, run_command,
                       write_input_frames)
from program import read_image, render_image
from shots import decode_video

TEMPLATE = yaml.safe_load((TEMPLATE_DIRECTORY / "openjd.yaml").read_text())
OUTPUT_DIRECTORY = f"{SPECIAL_NAME}/out"


def run_step(name, frames=None, code=0, **parameters):
    """As under a scheduler, non-empty PATH parameters are made absolute, and the step runs in another directory."""
    parameters = {"InputFolder": SPECIAL_NAME, "OutputFolder": OUTPUT_DIRECTORY, "First": 8, "Last": 11} | parameters
    symbols = {"Task.Param.Frames": frames}
    for definition in TEMPLATE["parameterDefinitions"]:
        value = parameters.get(definition["name"], definition.get("default"))
        is_path = definition["type"] == "PATH" and value
        symbols[f"Param.{definition['name']}"] = Path(value).absolute() if is_path else value
    [action] = [step["script"]["actions"]["onRun"] for step in TEMPLATE["steps"] if step["name"] == name]
    arguments = [re.sub(r"{{(.+?)}}", lambda match: str(symbols[match[1]]), argument) for argument in action["args"]]
    Path("session").mkdir(exist_ok=True)
    result = run_command("env", "--chdir=session", action["command"], *arguments, code=code)
    assert not list(Path("session").iterdir())
    return result.stdout


@pytest.fixture(autouse=True)
def input_frames(change_to_temporary_directory):
    write_input_frames()


def test_steps_write_video_and_report_progress():
    run_step("Profile")
    run_step("Draw", "10-11", Preset="blueprint")
    change_sampled_profile()
    for name, frames in ("Draw", "8-9"), ("Encode", None):
        assert run_step(name, frames, Preset="blueprint").endswith("openjd_progress: 100\n")
    assert len(decode_video(f"{OUTPUT_DIRECTORY}/film.mp4")) == 4


def test_preset_file_overrides_preset_name():
    preset_path = Path(f"{SPECIAL_NAME}.ini")
    preset_path.write_text("[preset]\nextends = blueprint\n")
    run_step("Draw", "8-8", PresetFile=preset_path)
    expected = render_image(INPUT_PATTERN, "blueprint", "--frames", "8")
    assert np.array_equal(read_image(f"{OUTPUT_DIRECTORY}/film.mp4.frames/0008.png"), expected)


def test_every_step_requires_linux():
    for step in TEMPLATE["steps"]:
        assert {"name": "attr.worker.os.family", "anyOf": ["linux"]} in step["hostRequirements"]["attributes"]


@pytest.mark.parametrize("name, code, expected_text", [("Draw", 2, "inkk"), ("Encode", 3, "film.mp4.frames")])
def test_failing_step_prints_openjd_fail_line(name, code, expected_text):
    [line] = run_step(name, "8-9", code=code, Preset="inkk").splitlines()
    assert line.startswith("openjd_fail: ") and expected_text in line
