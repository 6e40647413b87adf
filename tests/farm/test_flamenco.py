"""flamenco.js under a mock of Flamenco's add-on and Manager, since Debian does not package Flamenco."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from farm_jobs import INPUT_PATTERN, SPECIAL_NAME, TEMPLATE_DIRECTORY, VIDEO_PATH, run_command, write_input_frames
from shots import decode_video

COMPILER = ["node", Path(__file__).with_name("compile_flamenco_job.js"), TEMPLATE_DIRECTORY / "flamenco.js"]
VALID_SETTINGS = {"input": "/shots/a.####.exr", "film": "{render}/a.mp4", "frames": "1-9", "chunk_size": 5,
                  "preset": "ink"}


def evaluate_hidden_settings(settings):
    """Adds the settings that the add-on evaluates at submission. The .blend file is in the current directory."""
    names = {"settings": SimpleNamespace(**settings), "abspath": lambda path: Path(path.removeprefix("//")).absolute()}
    definitions = json.loads(run_command(*COMPILER).stdout)["settings"]
    return settings | {definition["key"]: eval(definition["eval"], {}, names)
                       for definition in definitions if definition.get("visible") == "web"}


def compile_job(settings):
    return json.loads(run_command(*COMPILER, json.dumps(settings)).stdout)


def test_job_with_blend_relative_paths_writes_video():
    write_input_frames()
    Path(SPECIAL_NAME, "custom.ini").write_text("[preset]\nextends = blueprint\n")
    tasks = compile_job(evaluate_hidden_settings({
        "input": f"//{INPUT_PATTERN}", "film": f"//{VIDEO_PATH}", "preset": f"//{SPECIAL_NAME}/custom.ini",
        "frames": "8-14", "chunk_size": 5}))
    assert [task["name"] for task in tasks] == ["profile", "render-8-12", "render-13,14", "join"]
    assert tasks[-1]["dependencies"] == ["render-8-12", "render-13,14"]
    for task in tasks[1:3]:
        assert task["dependencies"] == ["profile"] and "--shot" in task["commands"][0]["args"]
    for task in tasks:
        [command] = task["commands"]
        paths = [argument for argument in command["args"] if SPECIAL_NAME in argument]
        assert len(paths) == 4 - (task["name"] == "join") and all(path.startswith(str(Path.cwd())) for path in paths)
        run_command(command["exe"], *command["args"])
    assert len(decode_video(VIDEO_PATH)) == 7


def test_builtin_preset_name_is_not_resolved_as_path():
    assert "ink" in compile_job(evaluate_hidden_settings(VALID_SETTINGS))[0]["commands"][0]["args"]


def test_job_submitted_without_addon_keeps_variables():
    assert "{render}/a.mp4" in compile_job(VALID_SETTINGS)[-1]["commands"][0]["args"]


@pytest.mark.parametrize("key, value", [
    ("input", "//a.####.exr"), ("film", "a.mp4"), ("preset", "custom.ini"), ("film", "/out/a.gif"),
    ("film", "/out/{preset}.mp4"), ("frames", "1-4,6-9")])
def test_invalid_setting_is_refused_at_submission(key, value):
    message = run_command(*COMPILER, json.dumps(VALID_SETTINGS | {key: value}), code=2).stderr
    assert message.startswith(f'{key} is "{value}"')
