"""Detection of the normals' encoding and space, and of the world's axes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import (CAMERA, SHAPES, Z_UP_TO_Y_UP, assert_matches_scene, encode_srgb, expand_layers, get_fov,
                      get_geometry_mask, read_gbuffer, run_inspect, trace_scene, write_geometry, write_image)
from scenes import Camera, Plane, Sphere

PASSES = trace_scene()
NORMAL, DEPTH = PASSES["Normal"], PASSES["Depth"]
IS_GEOMETRY = get_geometry_mask(PASSES)


@pytest.mark.parametrize("to_world, expected", [
    (np.eye(3), "z right"), (Z_UP_TO_Y_UP, "y right"), (np.diag([1, -1, 1]), "z left"),
    (np.diag([1, 1, -1]) @ Z_UP_TO_Y_UP, "y left")])
@pytest.mark.parametrize("is_packed", [False, True])
def test_world_axes_are_detected(to_world, expected, is_packed):
    normal = NORMAL @ to_world.T
    gbuffer = read_gbuffer(write_geometry(normal / 2 + 0.5 if is_packed else normal, DEPTH))
    assert_matches_scene(gbuffer)
    assert np.allclose(gbuffer.axes, CAMERA.compute_axes(), atol=0.003)
    conventions = run_inspect("a.exr")["conventions"]
    assert f"{conventions['up']} {conventions['handedness']}" == expected


@pytest.mark.parametrize("space, signs", [
    ("view", (1, -1, -1)), ("view-y-down", (1, 1, -1)), ("view-z-away", (1, -1, 1))])
def test_view_space_is_detected(space, signs):
    view_normal = NORMAL @ CAMERA.compute_axes().T
    gbuffer = read_gbuffer(write_geometry(view_normal * signs, DEPTH))
    assert_matches_scene(gbuffer, view_normal @ gbuffer.axes)
    assert run_inspect("a.exr")["conventions"]["normal-space"] == space
    assert_matches_scene(read_gbuffer(write_geometry(view_normal * signs, DEPTH, P=(PASSES["Position"], "XYZ"))))


def test_vray_ray_space_is_detected():
    forward = CAMERA.compute_rays() / np.linalg.norm(CAMERA.compute_rays(), axis=-1, keepdims=True)
    right = np.cross(CAMERA.compute_axes()[1], forward)
    right /= np.linalg.norm(right, axis=-1, keepdims=True)
    stored = np.dstack([(NORMAL * axis).sum(-1) for axis in (right, np.cross(forward, right), forward)])
    stored[~IS_GEOMETRY] = 0, 0, 1
    matrix = np.c_[np.vstack([CAMERA.compute_axes() * [[1], [-1], [-1]], CAMERA.eye]), [0, 0, 0, 1]]
    header = {"vrayInfo/w": "160", "cameraFov": get_fov(CAMERA), "cameraTransforX": tuple(matrix.ravel())}
    path = Path(write_image("a.exr", expand_layers(normals=(stored, "XYZ")), **header))
    # OpenImageIO reserves the attribute's real name.
    path.write_bytes(path.read_bytes().replace(b"cameraTransforX", b"cameraTransform"))
    assert np.abs(read_gbuffer(path).normal - NORMAL).max() < 0.01


def test_back_faces_are_flipped():
    is_flipped = (PASSES["IndexOB"] == 3) & ((NORMAL * CAMERA.compute_rays()).sum(-1, keepdims=True) < -0.2)
    assert_matches_scene(read_gbuffer(write_geometry(np.where(is_flipped, -NORMAL, NORMAL), DEPTH)))


def test_blender_camera_that_looks_down_keeps_z_up():
    camera = replace(CAMERA, eye=(0, -0.01, 9), target=(0, 0, 0))
    passes = trace_scene(camera)
    gbuffer = read_gbuffer(write_geometry(passes["Normal"], passes["Depth"], {"Software": "Blender 5.2"}))
    assert np.allclose(gbuffer.axes, camera.compute_axes(), atol=0.005)


def test_gray_background_does_not_indicate_srgb():
    sphere = trace_scene(shapes=SHAPES[1:2])["Normal"]
    description = run_inspect("--normal", write_image("n.exr", sphere / 2 + 0.5),
                              "--depth", write_image("z.exr", np.ones((90, 160))))
    assert description["conventions"]["normal-encoding"] == "packed"


def test_space_and_up_axis_are_detected_without_depth():
    camera = Camera(eye=(0, -9, 1.6), target=(0, 9, 3), focal=0.8)
    shapes = [Plane(normal=(0, 0, 1)), Sphere((-2, 0, 1)), Sphere((3, 4, 2), 2), Sphere((0, 14, 3), 3)]
    normal = trace_scene(camera, shapes, far_clip=40)["Normal"]
    for stored, expected in ((normal, ("world", "z")), (normal @ Z_UP_TO_Y_UP.T, ("world", "y")),
                             (normal @ camera.compute_axes().T * [1, -1, -1], ("view", "z"))):
        conventions = run_inspect(write_image("a.exr", expand_layers(N=(stored, "XYZ"))))["conventions"]
        assert (conventions["normal-space"], conventions["up"]) == expected


def trace_room():
    """Returns passes in which the back wall's normal, (0, -1, 0), has no positive component."""
    return trace_scene(shapes=[*SHAPES, Plane((0, 3, 0))], far_clip=99)


@pytest.mark.parametrize("dtype, encode", [(oiio.UINT8, np.copy), (oiio.UINT16, np.copy), (oiio.UINT8, encode_srgb)])
def test_normals_clipped_to_black_are_geometry(dtype, encode):
    passes = trace_room()
    gbuffer = read_gbuffer("--normal", write_image("n.png", encode(np.maximum(passes["Normal"], 0)), dtype))
    assert (gbuffer.coverage == 1).all() and gbuffer.inverse_depth.all()
    assert "negative values" in gbuffer.warnings
    only_y_was_clipped = (passes["Normal"][..., ::2] >= 0).all(-1) & (passes["Normal"][..., 1] <= 0)
    assert (gbuffer.normal * passes["Normal"]).sum(-1)[only_y_was_clipped].min() > 0.98


def test_clipped_normals_are_background_where_transparent_or_without_albedo():
    clipped = np.maximum(NORMAL, 0)
    assert (clipped[IS_GEOMETRY] == 0).all(-1).any()
    with_alpha = read_gbuffer("--normal", write_image("n.png", np.dstack([clipped, IS_GEOMETRY]), oiio.UINT8))
    assert np.array_equal(with_alpha.inverse_depth > 0, IS_GEOMETRY)
    options = ["--normal", write_image("n.png", clipped, oiio.UINT8),
               "--albedo", write_image("a.png", encode_srgb(PASSES["DiffCol"]), oiio.UINT8)]
    for planes in -1, 1:
        assert np.array_equal(read_gbuffer(*options, "--planes", planes).inverse_depth > 0, IS_GEOMETRY)


def test_clipped_normals_are_replaced_by_those_of_the_depth():
    passes = trace_room()
    gbuffer = read_gbuffer("--normal", write_image("n.png", np.maximum(passes["Normal"], 0), oiio.UINT8),
                           "--depth", write_image("z.exr", passes["Depth"]), "--fov", get_fov(CAMERA))
    view_normal, expected = gbuffer.normal @ np.transpose(gbuffer.axes), passes["Normal"] @ CAMERA.compute_axes().T
    assert gbuffer.inverse_depth.all() and np.median((view_normal * expected).sum(-1)) > 0.999
