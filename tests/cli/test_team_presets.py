"""The preset search path, --override, --set PRESET:, and bundles."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from program import PROGRAM, run_hatchwash
from shots import create_still, read_report


@pytest.fixture(autouse=True)
def set_search_path(monkeypatch, tmp_path):
    monkeypatch.setenv("HATCHWASH_PRESET_PATH", f"{tmp_path}/missing::{tmp_path}/show")
    for variable in "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_DIRS":
        monkeypatch.setenv(variable, str(tmp_path / variable))


def write_file(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def plan_render(*arguments, **options):
    return run_hatchwash("render", create_still(), "-o", "{preset}.png", "--dry-run", "--report", "report.json",
                         *arguments, **options)


def resolve_presets(*arguments):
    """Returns the values of each preset."""
    plan_render(*arguments)
    return [preset["values"] for preset in read_report()["presets"]]


def test_presets_and_their_parents_are_found_by_name():
    write_file("XDG_DATA_DIRS/hatchwash/presets/house.ini", "[outline]\nwidth = 3\nopacity = 0.5\n")
    write_file("XDG_CONFIG_HOME/hatchwash/presets/mine.ini", "[preset]\nextends = house\ndescription = Mine\n")
    write_file("show/house.ini", "[preset]\nextends = house\n[outline]\nwidth = 4\n")
    write_file("show/broken.ini", "[nope]\n")
    Path("mine").mkdir()
    values, = resolve_presets("-p", "mine")
    assert (values["outline.width"], values["outline.opacity"]) == ("4", "0.5")
    assert run_hatchwash("presets", "--names").stdout.split()[-2:] == ["house", "mine"]
    result = run_hatchwash("presets", "--json")
    assert json.loads(result.stdout)[-1] == {"name": "mine", "description": "Mine",
                                             "path": os.path.abspath("XDG_CONFIG_HOME/hatchwash/presets/mine.ini")}
    assert "broken.ini:1" in result.stderr
    assert "house" in plan_render("-p", "huose", code=2).stderr


def test_file_never_silently_shadows_a_builtin():
    write_file("show/ink.ini", "[render]\n")
    assert "show/ink.ini" in plan_render().stderr and read_report()["presets"][0]["files"] == []
    result = run_hatchwash("presets", "--names")
    assert result.stdout.split().count("ink") == 1 and "show/ink.ini" in result.stderr


@pytest.fixture
def two_presets():
    return "-p", write_file("a.ini", "[outline]\n[hatch]\n"), "-p", write_file("b.ini", "[outline]\n")


def test_override_changes_each_preset_and_adds_no_layer_by_accident(two_presets):
    override = write_file("shot/fix.ini", "[outline]\nwidth = 5\nopacity = 0.5\n[hatch]\nspacing = 9\n"
                                          "[render]\nenabled = true\n[stipple]\nopacity = 1\n")
    arguments = (*two_presets, "--set", "outline.opacity=0.25", "--override", override)
    a, b = resolve_presets(*arguments)
    assert a["outline.width"] == b["outline.width"] == "5" and a["outline.opacity"] == "0.25"
    assert a["hatch.spacing"] == "9" and "hatch.spacing" not in b and "render.enabled" in b
    assert any("fix.ini:8" in note for note in read_report()["notes"])
    assert os.path.abspath(override) in read_report()["presets"][0]["files"]


@pytest.mark.parametrize("text, message", [
    ("[outlin]\n", "fix.ini:1"), ("[outline]\nwidth = x\n", "fix.ini:2"), ("[preset]\nextends = ink\n", "fix.ini:2"),
])
def test_invalid_override(two_presets, text, message):
    assert message in plan_render(*two_presets, "--override", write_file("fix.ini", text), code=2).stderr


def test_set_addresses_one_preset(two_presets):
    a, b = resolve_presets(*two_presets, "--set", "outline.width=2", "--set", "b:outline.width=7")
    assert (a["outline.width"], b["outline.width"]) == ("2", "7")
    for assignment in "c:outline.width=7", "b:hatch.spacing=7":
        assert assignment in plan_render(*two_presets, "--set", assignment, code=2).stderr


@pytest.fixture
def preset_with_files():
    write_file("studio/base.ini", "[preset]\nextends = blueprint\n[lut]\nfile = luts/grade.cube\n")
    write_file("studio/luts/grade.cube", "LUT_1D_SIZE 2\n0.2 0 0\n1 1 0.5\n")
    write_file("studio/look/weight.glsl", "const float WEIGHT = 0.25;\n")
    write_file("studio/look/veil.glsl", '#pragma layer veil dry "A veil"\n#include "weight.glsl"\n'
                                        "void draw(inout Composite c) { blend_over(c, Quad(WEIGHT), vec3(1)); }\n")
    Image.new("L", (320, 180), 128).save("studio/a mask.png")
    return write_file("studio/look/my.ini", "[preset]\nextends = ../base.ini\nlayers = veil.glsl\n"
                                            '[veil]\nopacity = mix(0, 1, picture:"../a mask.png")\n')


def read_fingerprint(preset):
    plan_render("-p", preset)
    return read_report()["outputs"][0]["stamp"]


def test_bundle_works_without_the_originals(preset_with_files):
    expected = read_fingerprint(preset_with_files)
    run_hatchwash("presets", preset_with_files, "--bundle", "out")
    shutil.rmtree("studio")
    os.rename("out", "moved")
    assert read_fingerprint("moved/my.ini") == expected


def test_bundle_never_replaces_its_source(preset_with_files):
    original = Path(preset_with_files).read_text()
    run_hatchwash("presets", preset_with_files, "--bundle", "studio/look", code=2)
    assert Path(preset_with_files).read_text() == original and not Path("studio/look/my.files").exists()


def test_printed_preset_keeps_relative_paths(preset_with_files):
    text = run_hatchwash("presets", preset_with_files).stdout
    assert "file = ../luts/grade.cube" in text and "layers = veil.glsl" in text and os.getcwd() not in text
    os.symlink(".", "link")
    subprocess.check_call(["bash", "-c", 'cd link && "$0" presets "$1" > copy.ini', PROGRAM, preset_with_files])
    assert "file = studio/luts/grade.cube" in Path("copy.ini").read_text()
    assert read_fingerprint("copy.ini") == read_fingerprint(preset_with_files)
