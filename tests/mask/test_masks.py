"""Selectors, from a preset file or an option to the mask's pixels."""

import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import expand_layers, read_gbuffer, run_dump_passes, trace_scene, write_image
from program import read_image, run_hatchwash

PASSES = trace_scene()
OBJECT_INDEX = PASSES["IndexOB"][..., 0].astype(int)
IS_GEOMETRY = OBJECT_INDEX > 0
# The ids that Blender and Nuke write for these names, which stand for the objects 1, 2 and 3.
IDS = {"floor": "7819c83c", "cube": "d9682f08", "равнина": "9623511e"}
FIRST_RANK_COVERAGE = 0.75


def write_shot(names=None, **header):
    """`names` replace those of IDS in an embedded manifest. The second rank is the first, shifted by one pixel."""
    ids = np.array([0, *(int(digits, 16) for digits in IDS.values())], np.uint32).view(np.float32)[OBJECT_INDEX]
    ranks = np.dstack([ids, FIRST_RANK_COVERAGE * IS_GEOMETRY,
                       np.roll(ids, 1, 1), (1 - FIRST_RANK_COVERAGE) * np.roll(IS_GEOMETRY, 1, 1)])
    if names is not None:
        header["cryptomatte/0/manifest"] = json.dumps(dict(zip(names, IDS.values())))
    layers = {"Normal": (PASSES["Normal"], "XYZ"), "Depth": (PASSES["Depth"], "Z"), "CryptoObject00": (ranks, "rgba"),
              "IndexOB": (PASSES["IndexOB"], "X"), "mask": (PASSES["IndexOB"] / 4, "X")}
    channels = expand_layers(**{f"ViewLayer.{name}": layer for name, layer in layers.items()})
    header["cryptomatte/0/name"] = "ViewLayer.CryptoObject"
    return write_image("a.exr", channels, Software="Blender", **header)


def assert_selects_objects(path, expected_objects):
    """`expected_objects` maps selectors to lists of object indices. Returns the warnings."""
    result = read_gbuffer(path, "--mattes", ";".join(expected_objects))
    for mask, (selector, objects) in zip(result.mattes, expected_objects.items(), strict=True):
        selected = np.isin(OBJECT_INDEX, objects)
        expected = FIRST_RANK_COVERAGE * selected + (1 - FIRST_RANK_COVERAGE) * np.roll(selected, 1, 1)
        assert np.allclose(mask, expected, atol=0.003), selector
    return result.warnings


def test_wildcards_and_escapes():
    warnings = assert_selects_objects(write_shot(["a*[1]", "a, b:c", "ab"]), {
        "a*": [1, 2, 3], r"a\**": [1], "a?[1]": [1], '"a, b:c" , ab': [2, 3], "??": [3]})
    assert "matches no" not in warnings


def test_quoted_text_is_a_name_if_there_is_one_and_else_a_list():
    assert_selects_objects(write_shot(["Wall, left", "Wall", "sky:dome"]), {
        '"Wall, left"': [1], "sky:dome": [3], '"Wall, sky:dome"': [2, 3], '"Wall, right"': []})


def test_names_are_hashed_without_a_manifest():
    assert "manifest" in assert_selects_objects(write_shot(), {"cube": [2], "равнина,floor": [1, 3], "c*": []})


def test_ids_survive_pxr24_compression():
    assert_selects_objects(write_shot(IDS, compression="pxr24"), {"c*": [2]})


def test_sidecar_manifest_must_be_inside_the_image_directory(tmp_path):
    Path("names.json").write_text(json.dumps(IDS))
    assert_selects_objects(write_shot(**{"cryptomatte/0/manif_file": "names.json"}), {"c*": [2]})
    assert_selects_objects(write_shot(**{"cryptomatte/0/manif_file": f"../{tmp_path.name}/names.json"}), {"c*": []})


def test_prefixed_terms():
    depth = PASSES["Depth"][..., 0]
    write_image("m.png", np.dstack([np.ones_like(depth)] * 3 + [OBJECT_INDEX == 3]), oiio.UINT8)
    cases = {"id:2, ID: 3": OBJECT_INDEX >= 2, "depth:7..9.5": (depth >= 7) & (depth <= 9.5),
             "depth:9..": IS_GEOMETRY & (depth >= 9), "pass:MASK": OBJECT_INDEX / 4,
             "picture:m.png": OBJECT_INDEX == 3, "sky:,id:1": OBJECT_INDEX <= 1, "id:9": 0}
    masks = read_gbuffer(write_shot(), "--mattes", ";".join(cases)).mattes
    for mask, (selector, expected) in zip(masks, cases.items(), strict=True):
        assert np.allclose(mask, expected, atol=0.003), selector


@pytest.mark.parametrize("selector, code, expected", [
    ("cart", 3, "Cryptomatte Object"), ("id:1", 3, "Object Index"), ("pass:fur", 3, "it has: N"),
    ("picture:no.png", 3, "no.png"), ("albedo:alpha", 3, "--albedo"), ("depth:1..2", 3, "--depth"),
    ("depth:9..2", 2, "NEAR..FAR"), ('"a', 2, "quote")])
def test_unavailable_selection_fails(selector, code, expected):
    path = write_image("a.exr", expand_layers(N=(PASSES["Normal"], "XYZ")))
    message = run_dump_passes(path, "--mattes", selector, code=code)
    assert expected in message and selector in message


def write_preset(selector, directory="."):
    path = Path(directory, "masked.ini")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"[outline]\nonly = {selector}\n")
    return path


def test_dry_run_suggests_the_nearest_names():
    result = run_hatchwash("render", write_shot(["Lamp.L", "Lamp.R", "Floor"]), "-p", write_preset("lamp.X"),
                           "-o", "out.png", "--dry-run")
    assert 'did you mean "Lamp.L" or "Lamp.R"?' in result.stderr and "Floor" not in result.stderr


def test_preset_file_keeps_quoted_names_and_special_paths():
    def render(selector, directory="."):
        run_hatchwash("render", "a.exr", "-p", write_preset(selector, directory), "-o", "out.png")
        return read_image("out.png")

    write_shot(["floor", "Wall, left", "Wall"])
    assert np.array_equal(render('"Wall, left"'), render("Wall?*"))

    directory = Path('6" nails, it\'s; #1')
    directory.mkdir()
    write_image(directory / "m.png", OBJECT_INDEX == 2, oiio.UINT8)
    expected = render("id:2")
    assert np.array_equal(render("picture:m.png", directory), expected)
    assert not np.array_equal(render("id:3"), expected)


def test_resume_follows_the_ids_that_a_sidecar_manifest_selects():
    def is_rendered_again(manifest):
        Path("names.json").write_text(json.dumps(manifest))
        previous_inode = Path("out.png").stat().st_ino
        run_hatchwash(*arguments)
        return Path("out.png").stat().st_ino != previous_inode

    shot = write_shot(**{"cryptomatte/0/manif_file": "names.json"})
    arguments = "render", shot, "-p", write_preset("cube"), "-o", "out.png", "--skip-existing"
    Path("names.json").write_text(json.dumps(IDS))
    run_hatchwash(*arguments)
    assert not is_rendered_again(IDS | {"unselected": "3f800000"})
    assert is_rendered_again({"cube": IDS["floor"]})
