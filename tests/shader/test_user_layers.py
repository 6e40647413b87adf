"""Layer types from the user's files, and the examples of the manual and of presets/examples."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import ROOT, render_image, run_hatchwash
from scenes import Camera, Sphere, save, trace

HEADER = '#pragma layer mine dry "Help"\n#pragma param level number 0.2 range=0..1 "Help"\n'
DRAW = "void draw(inout Composite composite) { blend_over(composite, Quad(1), vec3(Layer.level * GAIN)); }\n"


@pytest.fixture(name="shot")
def write_sphere():
    return save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))


def write_layer(text, keys=""):
    """The preset is in another directory, and names its layer file last."""
    Path("looks").mkdir(exist_ok=True)
    Path("looks/my.glsl").write_bytes(text.encode())
    Path("looks/my.ini").write_text(f"[mine]\n{keys}\n[preset]\nlayers = my.glsl\n")
    return "looks/my.ini"


def test_parameters_take_keyframes_and_masks_and_includes_are_in_the_fingerprint(shot):
    text = "\ufeff" + (HEADER + '  #include "gain.glsl"\n' + DRAW).replace("\n", "\r\n")
    preset = write_layer(text, "level = keyframes(1: 0, 3: mix(0.4, 0.8, sky:))")
    for gain in [1.0, 2.0]:
        Path("looks/gain.glsl").write_text(f"const float GAIN = {gain};")
        image = render_image(shot, preset, "--frames", 2, "--skip-existing")
        assert image[18, [32, 0], 0] == pytest.approx(gain * np.array([0.2, 0.4]), abs=0.003)


def test_printed_preset_keeps_an_inherited_layer_type(shot):
    write_layer(HEADER + "const float GAIN = 1.0;\n" + DRAW)
    Path("other.glsl").write_text(HEADER.replace("mine", "other"))
    Path("child.ini").write_text("[preset]\nextends = looks/my.ini\nlayers = other.glsl\n")
    Path("printed.ini").write_text(run_hatchwash("presets", "child.ini").stdout)
    assert render_image(shot, "printed.ini") == pytest.approx(0.2, abs=0.003)


@pytest.mark.parametrize("line, message", [
    ("const float GAIN = missing;", "missing"),
    ("float GAIN = Layer.missing;", "Layer.missing is undefined"),
    ('#include "../outside.glsl"', "only"),
    ('#include "paint/inputs.glsl"', "only"),
    ('#include "api/../paint/inputs.glsl"', "no shader file"),
    ('#include "absent.glsl"', "absent.glsl"),
    ("float GAIN = load(Target.paper_texture, TEXEL).x;", "not part of the layer API"),
    ("#pragma api 2", "newer hatchwash"),
    ("#pragma layers wet", "unknown directive"),
    ('#pragma param opacity number 1 range=0..1 "Help"', "already has a key"),
    ('#pragma param size number 5 range=0..1 "Help"', "outside the range"),
    ('#pragma layer second dry "Help"', "one layer type"),
    ("#pragma pass 99999x99999", "invalid grid"),
])
def test_error_names_the_file_and_line(shot, line, message):
    result = run_hatchwash("render", shot, "-p", write_layer(f"{HEADER}{line}\n{DRAW}"), "-o", "out.png", code=2)
    assert "looks/my.glsl:3" in result.stderr and message in result.stderr and "\\n" not in result.stderr


def test_examples_give_valid_shaders_and_no_warnings():
    presets = list((ROOT / "presets/examples").glob("*.ini"))
    for page in ["hatchwash-layers.7.md", "hatchwash-preset.5.md"]:
        for name, text in re.findall(r"^```(?:ini|glsl)\n(?:;|//) (\S+)\n(.*?)^```", (ROOT / "man" / page).read_text(),
                                     re.M | re.S):
            Path(name).write_text(text)
    presets += ["bands.ini", "dusk.ini", "focus.ini", "sketch.ini"]
    result = run_hatchwash("render", ROOT / "presets/example.exr", *(word for path in presets for word in ("-p", path)),
                           "-o", "{preset}.png", "--dry-run", env={**os.environ, "HATCHWASH_SHADERS": "shaders"})
    assert result.stderr == ""
    paths = [path for path in Path("shaders").glob("*.gpu.comp") if "// user file" in path.read_text()]
    assert len(paths) > 4
    assert subprocess.run(["glslangValidator", *paths], capture_output=True).returncode == 0
