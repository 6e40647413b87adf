"""Cameras that are fitted to the position pass, or to the normals and the depth."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gbuffers import (BACKGROUND_DEPTH, CAMERA, SHAPES, assert_matches_scene, get_fov, get_geometry_mask, read_gbuffer,
                      run_inspect, trace_scene, unproject_pixels, write_card_scene, write_geometry)
from scenes import Camera, Plane, Sphere, save, trace

PASSES = trace_scene()
IS_GEOMETRY = get_geometry_mask(PASSES)


@pytest.mark.parametrize("shapes", [SHAPES, SHAPES[:1], [Plane((0, 2, 0))]], ids=["spheres", "floor", "wall"])
@pytest.mark.parametrize("dropped", [(), ("Depth",)])
@pytest.mark.parametrize("world_offset", [0, 100])
def test_unprojection_reproduces_the_positions(shapes, dropped, world_offset):
    passes = trace_scene(shapes=shapes)
    is_geometry = get_geometry_mask(passes)
    passes["Position"] = passes["Position"] + world_offset * is_geometry[..., None]
    error = np.linalg.norm(unproject_pixels(read_gbuffer(save("a.exr", passes, dropped))) - passes["Position"], axis=-1)
    error_in_1080p_pixels = error / passes["Depth"][..., 0] * 1920 * CAMERA.focal
    assert error_in_1080p_pixels[is_geometry].max() < 0.05


def test_view_space_positions_do_not_set_the_pose():
    position = (PASSES["Position"] - CAMERA.eye) @ CAMERA.compute_axes().T * (1, -1, 1) * IS_GEOMETRY[..., None]
    gbuffer = read_gbuffer(write_geometry(PASSES["Normal"], PASSES["Depth"], P=(position, "XYZ")))
    assert_matches_scene(gbuffer)
    assert np.allclose(gbuffer.axes, CAMERA.compute_axes(), atol=0.003)


def test_principal_point_of_a_cropped_render():
    passes = {name: values[10:, 50:] for name, values in PASSES.items()}
    gbuffer = read_gbuffer(save("a.exr", passes))
    assert np.abs(unproject_pixels(gbuffer) - passes["Position"])[get_geometry_mask(passes)].max() < 1e-3
    assert gbuffer.center == pytest.approx([-25 / 110, -5 / 110], abs=1e-4)


def test_principal_point_far_outside_the_image():
    camera = Camera(eye=(0, -9, 1.5), target=(-6, 0, -1), focal=0.7, size=(640, 360))
    passes = trace_scene(camera, [*SHAPES, Plane((0, 9, 0)), Sphere((0, -5, 2), 0.4)], far_clip=99)
    gbuffer = read_gbuffer(save("a.exr", {name: values[40:140, 480:] for name, values in passes.items()}))
    assert gbuffer.focal == pytest.approx(2.8, rel=1e-3)
    assert gbuffer.center == pytest.approx([-1.5, 90 / 160], abs=1e-3)


@pytest.mark.parametrize("distance", [10, 2000])
def test_orthographic_projection_is_detected(distance):
    y, x = (np.indices((90, 160)) + 0.5 - [[[45]], [[80]]]) / 160 * 6
    points = np.dstack([x, y, -np.sqrt(np.maximum(4 - x * x - y * y, 0))])
    is_sphere = points[..., 2:] < 0
    passes = {"Normal": points @ CAMERA.compute_axes() / 2 * is_sphere,
              "Position": points @ CAMERA.compute_axes() * is_sphere,
              "Depth": np.where(is_sphere, points[..., 2:] + distance, BACKGROUND_DEPTH)}
    for dropped in (), ("Position",):
        gbuffer = read_gbuffer(save("a.exr", passes, dropped))
        assert gbuffer.orthographic and gbuffer.view_width == pytest.approx(6, rel=0.01)
        error = (unproject_pixels(gbuffer) - passes["Position"])[is_sphere[..., 0]]
        if dropped:  # the eye is unknown
            assert np.abs(error - error.mean(0)).max() < 0.03
        else:
            assert np.abs(error).max() < 0.002


def test_underdetermined_frames_get_an_upright_camera():
    empty = {name: np.full_like(values, BACKGROUND_DEPTH if name == "Depth" else 0) for name, values in PASSES.items()}
    for path in write_card_scene(), save("empty.exr", empty):
        assert np.allclose(read_gbuffer(path).axes, Camera().compute_axes(), atol=1e-6)
    assert {"depth-kind", "fov"} <= set(run_inspect("base.exr")["assumed"])
    for plane in Plane(normal=(0, 0, 1)), Plane((0, 2, 0)):
        gbuffer = read_gbuffer(save("plane.exr", trace_scene(shapes=[plane]), ["Position"]))
        assert abs(gbuffer.axes[0][2]) < 1e-3 and gbuffer.axes[1][2] < -0.8
        assert np.ptp(unproject_pixels(gbuffer)[gbuffer.inverse_depth > 0] @ plane.normal) < 1e-3


@pytest.mark.parametrize("focal", [0.3, 2.5, 9])
def test_wide_angle_and_telephoto_lenses(focal):
    camera = replace(CAMERA, eye=np.multiply(CAMERA.eye, max(focal, 0.5)), focal=focal, size=(320, 180))
    for dropped in (), ["Position"]:
        gbuffer = read_gbuffer(save("a.exr", trace_scene(camera, far_clip=200), dropped))
        assert not gbuffer.orthographic and gbuffer.focal == pytest.approx(focal, rel=0.03)


def test_half_depth_gives_a_constant_focal_length():
    camera = Camera(eye=(0, -9, 1.5), target=(3, 0, 1.2), focal=27 / 36, size=(640, 360))
    for x in 1, 3:
        passes = trace_scene(camera, [Plane(normal=(0, 0, 1)), Plane((0, 6, 0)), Sphere((x, -4, 1))], far_clip=40)
        gbuffer = read_gbuffer(save("a.exr", passes, ["Position"], half=True))
        assert gbuffer.focal == pytest.approx(camera.focal)
        assert np.abs(gbuffer.axes - camera.compute_axes()).max() < 0.002


def test_moving_object_does_not_change_a_fit_to_normals():
    room = [Plane(normal=(0, 0, 1)), Plane((0, 3, 0)), Plane((-4, 0, 0), (1, 0, 0))]
    for x in -1, 0.5, 2:
        gbuffer = read_gbuffer(save("a.exr", trace(room + [Sphere((x, -1, 1))], CAMERA), ["Position"]))
        assert np.abs(gbuffer.axes - CAMERA.compute_axes()).max() < 5e-5
        assert abs(gbuffer.focal / CAMERA.focal - 1) < 1e-4


def get_warnings(path, fov=None, eye=None):
    """Returns the warnings for a shot file with this field of view, this eye and the true axes, or both."""
    camera = {}
    if fov:
        camera["horizontal_fov"] = fov
    if eye:
        camera["matrix_world"] = np.c_[(CAMERA.compute_axes() * [[1], [-1], [-1]]).T, eye].tolist()
    Path("shot.json").write_text(json.dumps({"camera": camera}))
    return read_gbuffer(path, "--shot", "shot.json").warnings


@pytest.mark.parametrize("fov, eye, is_wrong", [
    (get_fov(CAMERA), CAMERA.eye, False), (get_fov(CAMERA), None, False), (None, CAMERA.eye, False),
    (60, CAMERA.eye, True), (90, None, True), (None, (4, -7, 3), True), (get_fov(CAMERA), (300, -700, 300), True)])
def test_user_camera_is_checked_against_the_positions(fov, eye, is_wrong):
    assert bool(get_warnings(save("a.exr", PASSES), fov, eye)) == is_wrong


def test_view_space_positions_do_not_contradict_the_user_camera():
    position = (PASSES["Position"] - CAMERA.eye) @ CAMERA.compute_axes().T * (1, -1, 1) * IS_GEOMETRY[..., None]
    path = write_geometry(PASSES["Normal"], PASSES["Depth"], P=(position, "XYZ"), albedo=(PASSES["DiffCol"], "RGB"),
                          combineddiffuse=(PASSES["Combined"], "RGB"))
    assert not get_warnings(path, get_fov(CAMERA), CAMERA.eye)
