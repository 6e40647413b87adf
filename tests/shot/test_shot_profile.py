"""The shot profile: what is decided once per shot, and how it reaches every chunk."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gbuffers import CAMERA, SHAPES, expand_layers, read_gbuffer, run_inspect, trace_scene, write_geometry, write_image
from program import run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace
from shots import read_directory, render_shot

FLOOR = Plane(normal=(0, 0, 1))
PATTERN = "shot/s.####.exr"


def save_sequence(frames, drop=(), directory="shot", first_frame=1):
    Path(directory).mkdir(exist_ok=True)
    for number, passes in enumerate(frames, first_frame):
        save(f"{directory}/s.{number:04}.exr", passes, ["Pref", "IndexOB", *drop])
    return f"{directory}/s.####.exr"


def trace_crane(heights, **camera):
    return [trace_scene(replace(CAMERA, eye=(3, -7, height), **camera), far_clip=99) for height in heights]


def scale_light(passes, gain):
    return passes | {name: passes[name] * gain for name in ("Combined", "DiffDir")}


def get_profile(*arguments):
    return run_inspect(*arguments)["profile"]


def write_shot_file(content):
    Path("shot.json").write_text(json.dumps(content))
    return "--shot", "shot.json"


def read_cameras(pattern, frames, *options):
    return [read_gbuffer(pattern, "--frames", frame, "--planes", 1, *options) for frame in frames]


def test_profile_does_not_depend_on_the_requested_frames():
    expected = get_profile(save_sequence(trace_crane([1.7, 4, 9])))
    assert expected["scene_scale"] == 1.78
    assert get_profile(PATTERN, "--frames", "3") == get_profile("shot/s.0003.exr") == expected
    assert get_profile(shutil.copy("shot/s.0003.exr", "alone.exr"))["scene_scale"] == 10


@pytest.mark.parametrize("names, has_siblings", [
    (["s9.exr", "s10.exr"], True), (["s.0999.exr", "s.1000.exr"], True), (["s.-001.exr", "s.0001.exr"], True),
    (["s_v001.exr", "s_v002.exr"], False), (["a1.exr", "b2.exr"], False)])
def test_siblings_of_a_numbered_file(names, has_siblings):
    for name, passes in zip(names, trace_crane([1.7, 9])):
        save(name, passes)
    assert get_profile(names[1])["scene_scale"] == (1.78 if has_siblings else 10)


def test_sample_is_bounded_and_appending_frames_keeps_the_profile():
    expected = get_profile(save_sequence(trace_crane([1.7, 9])))
    for number in range(3, 1000):
        Path(f"shot/s.{number:04}.exr").symlink_to("s.0002.exr")
    description = run_inspect(PATTERN)
    assert description["profile"] == expected and description["sampled_frames"] == [1, 3, 9, 33, 129, 500, 999]


def test_unreadable_frames_outside_the_request_are_skipped():
    save_sequence(trace_crane([1.7] * 4))
    Path("shot/s.0001.exr").write_bytes(Path("shot/s.0002.exr").read_bytes()[:9000])
    save("shot/s.0003.exr", trace_crane([9], size=(64, 36))[0])
    Path("shot/s.0004.exr").write_bytes(b"")
    for arguments in [PATTERN, "--frames", 2], ["shot/s.0002.exr"]:
        assert run_inspect(*arguments)["sampled_frames"] == [2]


@pytest.mark.parametrize("drop", [[], ["Position"]])
def test_shot_file_and_report_reproduce_the_sampled_profile(drop):
    save_sequence(trace_crane([1.7, 4, 9]), drop)
    render_shot(PATTERN, "expected/####.png", "--frames", 3, "--report", "report.json")
    write_shot_file(run_inspect(PATTERN))
    for number in 1, 2:
        Path(f"shot/s.{number:04}.exr").unlink()
    for path in "shot.json", "report.json":
        assert "shot.json" not in render_shot(PATTERN, "actual/####.png", "--shot", path).stderr
        assert read_directory("actual") == read_directory("expected")
        assert run_inspect(PATTERN, "--shot", path)["sampled_frames"] == []


def test_join_refuses_chunks_with_different_profiles():
    for number, passes in enumerate(trace_crane([1.7, 1.8, 9]), 1):
        pattern = save_sequence([scale_light(passes, 0.25)], directory=f"node{number}", first_frame=number)
        render_shot(pattern, f"{number}.mkv")
    run_hatchwash("join", "1.mkv", "2.mkv", "-o", "joined.mkv")
    message = run_hatchwash("join", "2.mkv", "3.mkv", "-o", "joined.mkv", code=3).stderr
    assert "shot profile" in message and "--shot" in message
    render_shot("node3/s.####.exr", "3.mkv", *write_shot_file(run_inspect("node1/s.####.exr")))
    run_hatchwash("join", "1.mkv", "2.mkv", "3.mkv", "-o", "all.mkv")


def test_single_values_override_the_sample():
    expected = get_profile(save_sequence(trace_crane([1.7]))) | {"scene_scale": 30, "noisy_depth": True}
    assert get_profile(PATTERN, *write_shot_file({"profile": {"scene_scale": 30, "noisy_depth": True}})) == expected


def test_profile_of_other_passes_keeps_only_the_scene_values():
    description = run_inspect(save_sequence(trace_crane([1.7])))
    description["profile"]["scene_scale"] = 30
    options = [PATTERN, "--position", "none", *write_shot_file(description)]
    assert "other passes" in run_hatchwash("inspect", *options).stderr
    assert [get_profile(*options)[key] for key in ("scene_scale", "pose_source")] == [30, "normal and depth"]


@pytest.mark.parametrize("profile, expected", [
    ([], "expected an object"), ({"scene_scal": 1}, 'did you mean "scene_scale"'), ({"alpha": 1}, "true or false"),
    ({"scene_scale": -1}, "from 0"), ({"pose_source": "fit"}, "position, header"), ({"lens": 1}, '"centre"'),
    ({"axes": [0] * 9, "eye": [0, 0, 0]}, "axis is zero"), ({"passes": {"normals": True}}, '"passes"')])
def test_invalid_profile_is_a_usage_error(profile, expected):
    save_sequence(trace_crane([1.7]))
    assert expected in run_hatchwash("inspect", PATTERN, *write_shot_file({"profile": profile}), code=2).stderr


def test_light_is_measured_after_a_fade_in_and_before_a_fade_out():
    [passes] = trace_crane([1.7])
    expected = get_profile(save_sequence([scale_light(passes, 1 / 8)], directory="steady"))
    assert expected["light_level"] == -3
    fade = [scale_light(passes, gain / 8) for gain in (0, 0.01, 0.1, 0.5, 1)]
    assert get_profile(save_sequence(fade, directory="in")) == get_profile(save_sequence(fade[::-1])) == expected


def test_pass_that_is_black_in_some_frames_is_used_in_all():
    passes = trace_scene()
    for number, gain in enumerate([0, 1], 1):
        Path(write_geometry(passes["Normal"], passes["Depth"], light=(passes["DiffDir"] * gain, "RGB"))).rename(
            f"s.{number}.exr")
    gbuffer = read_gbuffer("s.1.exr")
    assert gbuffer.light[gbuffer.inverse_depth > 0].max() < 0.01


def test_depth_is_denoised_in_all_frames_if_one_is_blurred():
    [sharp] = trace_crane([3])
    noise = np.random.default_rng(1).uniform(0.9, 1.1, sharp["Depth"].shape)
    assert not get_profile(save_sequence([sharp], ["Position"]))["noisy_depth"]
    assert get_profile(save_sequence([sharp, sharp | {"Depth": sharp["Depth"] * noise}], ["Position"]))["noisy_depth"]


@pytest.mark.parametrize("order", [1, -1])
def test_up_axis_holds_in_a_tilt_to_straight_down(order):
    for number, distance in enumerate([5, 2, 0.01][::order], 1):
        passes = trace(SHAPES, replace(CAMERA, eye=(0, -distance, 5), target=(0, 0, 3)))
        Path(write_geometry(passes["Normal"], passes["Depth"], P=(passes["Position"], "XYZ"))).rename(f"s.{number}.exr")
    assert {run_inspect(f"s.{number}.exr")["conventions"]["up"] for number in (1, 2, 3)} == {"z"}


def test_frame_that_alone_would_be_perspective_takes_the_projection_of_the_shot():
    y, x = (np.indices((90, 160)) + 0.5 - [[[45]], [[80]]]) / 40
    height = np.sqrt(np.maximum(1 - x * x - y * y, 0))[..., None]
    sphere = np.dstack([x, -y, height]) * (height > 0), np.where(height > 0, 5 - height, 1e10)
    card = (height > 0) * [0, 0, 1], np.where(height > 0, 5, 1e10)
    for name, (normal, depth) in {"s.1": card, "s.2": sphere, "alone": card}.items():
        write_image(f"{name}.exr", expand_layers(N=(normal, "XYZ"), depth=(depth, "Z")))
    assert read_gbuffer("s.1.exr").orthographic and not read_gbuffer("alone.exr").orthographic


@pytest.mark.parametrize("drop", [[], ["Position"]])
def test_focal_length_follows_a_zoom(drop):
    save_sequence([trace_crane([3], focal=focal)[0] for focal in (0.8, 1.1, 1.5)], drop)
    for options in [], write_shot_file(run_inspect(PATTERN)):
        cameras = read_cameras(PATTERN, [1, 2, 3], *options)
        assert [camera.focal for camera in cameras] == pytest.approx([0.8, 1.1, 1.5], rel=0.01)
        assert not any("shot.json" in camera.warnings for camera in cameras)


def test_fit_to_one_row_of_positions_is_rejected():
    passes = trace_scene(shapes=[Plane((0, 2, 0))], far_clip=99)
    is_strip = (np.indices(passes["Depth"].shape)[0] + 1) // 3 == 16
    strip = {name: np.where(is_strip, values, 1e10 if name == "Depth" else 0) for name, values in passes.items()}
    assert run_inspect(save("strip.exr", strip))["camera"]["source"] != "position"
    assert get_profile(save_sequence([passes, strip]))["fixed_background"]
    full, partial = read_cameras(PATTERN, [1, 2])
    assert np.allclose(partial.axes, full.axes, atol=2e-4) and np.allclose(partial.eye, full.eye, atol=0.01)


def test_tilt_to_the_sky_between_the_sampled_frames_is_found():
    frames = [trace_scene(replace(CAMERA, target=(0, 0, height))) for height in (0, 0, 0, 30, 2.5, 0, 0, 0)]
    assert get_profile(save_sequence(frames))["fixed_background"]


def test_unsampled_frame_without_a_pose_is_reported():
    frames = trace_crane([3] * 3)
    frames[1] = trace([Sphere((0, -99, 0))], CAMERA)
    assert "fixed_background" in read_gbuffer(save_sequence([*frames, frames[0]])).warnings


def test_object_that_reveals_the_heading_does_not_turn_the_floor():
    camera = Camera(eye=(0, 0, 3), target=(2, 3, 0), size=CAMERA.size)
    save_sequence([trace([FLOOR, Sphere((x, 3, 0.6), 0.6)], camera) for x in (-9, 1, 2)], ["Position"])
    empty, *others = read_cameras(PATTERN, [1, 2, 3])
    for gbuffer in others:
        assert gbuffer.focal == empty.focal and np.allclose(gbuffer.axes, empty.axes, atol=1e-4)


def test_color_mapped_depth_is_refused_although_the_first_frame_is_blank():
    ramp = np.indices((90, 160))[0][..., None] / 90
    write_image("depth.1.exr", np.zeros((90, 160, 3)))
    write_image("depth.2.exr", np.dstack([ramp, 1 - abs(2 * ramp - 1), 1 - ramp]))
    assert "depth.2.exr: the depth is color-mapped" in run_hatchwash("inspect", "--depth", "depth.#.exr", code=3).stderr
