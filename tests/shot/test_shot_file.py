"""The file of --shot, and the options that it can replace."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from gbuffers import CAMERA, expand_layers, read_gbuffer, run_inspect, trace_scene, write_image
from program import PROGRAM, run_hatchwash
from scenes import Camera, save

PASSES = trace_scene()
FOV = np.degrees(2 * np.arctan(0.5 / CAMERA.focal))
MATRIX = np.vstack([np.column_stack([CAMERA.compute_axes().T * [1, -1, -1], CAMERA.eye]), [0, 0, 0, 1]])
VALID_CAMERA = {"horizontal_fov": FOV, "matrix_world": MATRIX.tolist()}
SHEAR = np.eye(4) + 0.4 * np.eye(4, k=1)


@pytest.fixture(autouse=True)
def write_shot(change_to_temporary_directory):
    save("a.exr", PASSES, ["Position"])


def write_shot_file(content):
    Path("shot.json").write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    return "--shot", "shot.json"


def get_inspect_messages(*options, code=0):
    return run_hatchwash("inspect", "a.exr", *options, code=code).stderr


@pytest.mark.parametrize("content", [
    {"camera": VALID_CAMERA, "conventions": {"up": " Z ", "background": None}},
    VALID_CAMERA,
    {"camera": {"horizontal_fov": {"0001": FOV, "2": 2}, "matrix_world": {"2": np.eye(4).tolist(),
                                                                          "1": MATRIX[:3].tolist()}}},
    {"camera": {"horizontal_fov": f"{FOV}deg", "matrix_world": (MATRIX * [2, 2, 2, 1]).tolist(), "centre": [0, 0]}},
    {"frame": 1, "fps": [24, 1],
     "camera": {"projection": "perspective", "focal": CAMERA.focal, "matrix_world": MATRIX[:3].tolist()}}],
    ids=["constant", "top-level", "per-frame", "scaled", "add-on"])
def test_camera_is_applied(content):
    options = write_shot_file(content)
    camera = run_inspect("a.exr", *options)["camera"]
    assert camera["horizontal_fov"] == pytest.approx(FOV) and camera["eye"] == pytest.approx(CAMERA.eye)
    assert camera["forward"] == pytest.approx(CAMERA.compute_axes()[2])
    assert not get_inspect_messages(*options)


@pytest.mark.parametrize("changes, expected", [
    ({"matrix_world": MATRIX.T.tolist()}, '"matrix_world": the matrix is transposed'),
    ({"matrix_world": {"1": MATRIX.tolist(), "9": MATRIX.T.tolist()}}, '"matrix_world": frame 9'),
    ({"matrix_world": (MATRIX @ SHEAR).tolist()}, "perpendicular"),
    ({"matrix_world": MATRIX.flatten().tolist()}, "rows of four"),
    ({"matrix_world": {"first": MATRIX.tolist()}}, '"first" is not a frame number'),
    ({"matrix_world": {"1": MATRIX.tolist(), "01": MATRIX.tolist()}}, "frame 1 occurs twice"),
    ({"horizontal_fov": 0.85}, '"horizontal_fov": 0.85 seems to be in radians'),
    ({"horizontal_fov": {"1": 1.57, "2": 1.6}}, "radians"),
    ({"horizontal_fov": 1.2, "source": "position"}, "radians"),
    ({"horizontal_fov": 200}, '"horizontal_fov"'),
    ({"center": [0, 0]}, 'unknown key "center"; did you mean "centre"'),
    ({"fov": 40}, 'unknown key "fov"; did you mean "horizontal_fov"'),
    ({"eye": [0, 0, 1]}, '"eye" has no effect'),
    ({"view_width": 4}, '"view_width" has no effect'),
    ({"focal": 1}, '"focal" has no effect'),
    ({"projection": "orthographic"}, '"horizontal_fov" has no effect'),
    ({"projection": 1}, '"projection"'),
    ({"horizontal_fov": None, "centre": [0.1, 0]}, '"centre" has no effect'),
    ({"centre": [0.1]}, '"centre": expected two numbers')])
def test_invalid_camera_is_a_usage_error(changes, expected):
    message = get_inspect_messages(*write_shot_file({"camera": VALID_CAMERA | changes}), code=2)
    assert "shot.json" in message and expected in message


@pytest.mark.parametrize("content, expected", [
    ({"camra": {}}, 'did you mean "camera"'),
    ({"conventions": {"depth_kind": "planar"}}, 'did you mean "depth-kind"'),
    ({"conventions": {"up": "x"}}, "z, y"),
    ({"conventions": {}, "up": "y"}, '"up" has no effect'),
    ({"conventions": {}, "depth-kind": "radial"}, 'move it into "conventions"'),
    ({"camera": {}, "horizontal_fov": 40}, 'move it into "camera"'),
    ({"camera": {}, "fps": 30}, '"fps" has no effect'),
    ({"camera": {}, "frame": 3}, '"frame" has no effect'),
    ({"camera": []}, "must be an object"),
    ({}, "inspect --json"),
    ('{"camera": {"focal": 1, "focal": 2}}', "occurs twice")])
def test_invalid_key_is_a_usage_error(content, expected):
    assert expected in get_inspect_messages(*write_shot_file(content), code=2)


@pytest.mark.parametrize("text, expected", [
    ("", "empty"), ("[]", "line 1"),
    ('{\n"camera": {\n"focal": 1,\n}}', "line 4: expected JSON in UTF-8: a comma"),
    ('{"camera": {}} x', "line 1"),
    ('{"camera":\n{"focal": [1,\n,]}}', "line 3"), ('{"camera": {}', "line 1"),
    ('{"frames": ' + "[" * 1000, "nested"), ('{"camera": {"centre": [' + "0," * 600_000, "1 MB")],
    ids=range(8))
def test_malformed_json_is_an_input_error(text, expected):
    assert expected in get_inspect_messages(*write_shot_file(text), code=3)


@pytest.mark.parametrize("dropped, options", [
    ([], []), (["Position"], []), (["Position", "Depth"], ["--fov", "2deg"]),
    (["Position"], ["--projection", "orthographic"])])
def test_inspect_output_loads_without_warnings(dropped, options):
    description = run_inspect(save("a.exr", PASSES, dropped), *options)
    shot_option = write_shot_file(description)
    assert run_inspect("a.exr", *shot_option)["conventions"] == description["conventions"]
    assert "shot.json" not in read_gbuffer("a.exr", *shot_option).warnings


def test_measured_telephoto_lens_is_not_taken_for_radians():
    camera = Camera(eye=(30, -70, 30), target=(0, 0, 0.5), focal=20, size=CAMERA.size)
    description = run_inspect(save("a.exr", trace_scene(camera, far_clip=200)))
    assert description["camera"]["horizontal_fov"] < 3
    assert run_inspect("a.exr", *write_shot_file(description))["camera"] == description["camera"]


def test_edits_to_informational_values_are_reported():
    description = run_inspect(save("a.exr", PASSES))
    description["fps"], description["camera"]["horizontal_fov"] = 30, 70
    warnings = read_gbuffer("a.exr", *write_shot_file(description)).warnings
    assert '"fps" differs' in warnings and '"horizontal_fov" differs' in warnings


def test_position_that_contradicts_the_camera_is_reported():
    save("a.exr", PASSES)
    assert not read_gbuffer("a.exr", *write_shot_file({"camera": VALID_CAMERA})).warnings
    inverted = VALID_CAMERA | {"matrix_world": np.linalg.inv(MATRIX).tolist()}
    assert "contradicts the camera" in read_gbuffer("a.exr", *write_shot_file({"camera": inverted})).warnings


def test_missing_camera_frame_fails():
    for frame in 1, 2:
        save(f"s.{frame}.exr", PASSES, ["Position"])
    options = write_shot_file("\ufeff" + json.dumps(VALID_CAMERA | {"matrix_world": {"2": MATRIX.tolist()}}))
    assert read_gbuffer("s.#.exr").warnings.count("strokes slide") == 1
    assert not read_gbuffer("s.#.exr", *options, "--frames", 2).warnings
    assert "no frame 1" in run_hatchwash("inspect", "s.#.exr", *options, code=3).stderr


def test_inspect_output_overrides_detection_and_options_override_it():
    y_up_normal = PASSES["Normal"][..., [0, 2, 1]] * [1, 1, -1]
    reversed_depth = np.maximum((20 - PASSES["Depth"]) / 16, 0)
    write_image("a.exr", expand_layers(N=(y_up_normal, "XYZ"), depth=(reversed_depth, "Z")))
    description = run_inspect("a.exr")
    options = write_shot_file(description)
    wall_normal, wall_depth = 0 * y_up_normal + (1, 0, 0), 0 * reversed_depth + 0.75
    write_image("wall.exr", expand_layers(N=(wall_normal, "XYZ"), depth=(wall_depth, "Z")))
    wall = run_inspect("wall.exr", *options)
    assert wall["conventions"] == description["conventions"] != run_inspect("wall.exr")["conventions"]
    assert wall["camera"]["horizontal_fov"] == pytest.approx(description["camera"]["horizontal_fov"])
    assert run_inspect("a.exr", *options)["assumed"] == []
    assert run_inspect("a.exr", *options, "--up", "Z")["conventions"]["up"] == "z"


@pytest.mark.parametrize("option, value, code, expected", [
    ("--exposure", "1,5", 2, "decimal comma"), ("--exposure", "nan", 2, "not a number"), ("--up", "x", 2, "z, y"),
    ("--depth-range", "9..1", 2, "near to far"), ("--fov", "180", 2, "degrees"), ("--shot", "no.json", 3, "no.json")])
def test_invalid_option_fails(option, value, code, expected):
    assert expected in get_inspect_messages(option, value, code=code)


def test_fov_option_in_radians_fails():
    assert "radians" in get_inspect_messages("--fov", 1.05, code=2)
    assert run_inspect("a.exr", "--fov", "1.05deg")["camera"]["horizontal_fov"] == pytest.approx(1.05)


@pytest.mark.parametrize("options", [
    ["--fov", 40, "--projection", "orthographic"], ["--depth-kind", "radial", "--depth", "none"],
    ["--depth-range", "1..9", "--depth-kind", "planar"], ["--light-kind", "lit", "--light", "none"],
    ["--indirect", "DiffDir", "--light", "none"], ["--normal-space", "view", "--normal", "none"]])
def test_option_without_effect_is_reported(options):
    assert f"{options[0]} has no effect" in read_gbuffer("a.exr", *options).warnings


def measure_peak_megabytes(frame_count):
    with open("shot.json", "w") as file:
        rows = json.dumps(MATRIX[:3].round(3).tolist())
        members = (f'"{frame}": {rows}' for frame in range(frame_count, 0, -1))
        file.write(f'{{"horizontal_fov": {FOV}, "matrix_world": {{{",".join(members)}}}}}')
    command = ["/usr/bin/time", "-f", "%M", PROGRAM, "inspect", "a.exr", "--shot", "shot.json"]
    return int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]) / 1024


@pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ, reason="AddressSanitizer quarantines freed memory")
def test_memory_does_not_grow_with_the_file():
    assert measure_peak_megabytes(50_000) < measure_peak_megabytes(1) + 2
