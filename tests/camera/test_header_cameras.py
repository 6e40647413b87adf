"""Cameras in EXR headers give world positions without a position pass."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from gbuffers import (BACKGROUND_DEPTH, CAMERA, Z_UP_TO_Y_UP, assert_matches_scene, get_fov, get_geometry_mask,
                      read_gbuffer, run_inspect, trace_scene, unproject_pixels, write_geometry)
from scenes import Camera

PASSES = trace_scene()
NORMAL, DEPTH = PASSES["Normal"], PASSES["Depth"]
MATRIX_WORLD = np.c_[(CAMERA.compute_axes() * [[1], [-1], [-1]]).T, CAMERA.eye].tolist()
ASPECT_RATIO = 16 / 9
TO_UNREAL_WORLD = np.diag([1, -1, 1])


def measure_position_error(gbuffer, passes=PASSES, unit=1):
    return np.abs(unproject_pixels(gbuffer) / unit - passes["Position"])[get_geometry_mask(passes)].max()


def assert_uses_header(normal, header):
    gbuffer = read_gbuffer(write_geometry(normal, DEPTH, header))
    assert_matches_scene(gbuffer)
    assert measure_position_error(gbuffer) < 1e-4
    description = run_inspect("a.exr")
    assert description["camera"]["source"] == "header" and description["fps"] == pytest.approx(24000 / 1001)


def test_arnold_header():
    axes = CAMERA.compute_axes() @ Z_UP_TO_Y_UP.T * [[1], [-1], [1]]
    to_camera = np.c_[np.vstack([axes.T, -axes @ Z_UP_TO_Y_UP @ CAMERA.eye]), [0, 0, 0, 1]]
    projection = [[2 * CAMERA.focal, 0, 0, 0], [0, 2 * CAMERA.focal * ASPECT_RATIO, 0, 0],
                  [0, 0, 1, 1], [0, 0, -0.1, 0]]
    assert_uses_header(NORMAL @ Z_UP_TO_Y_UP.T, {
        "arnold/version": "7", "arnold/fps": 23.976, "worldToCamera": tuple(to_camera.ravel()),
        "worldToNDC": tuple((to_camera @ projection).ravel())})


def test_blender_addon_note():
    note = {"fps": [24000, 1001], "camera": {"focal": CAMERA.focal, "matrix_world": MATRIX_WORLD}}
    assert_uses_header(NORMAL, {"Note": f"take 2 hatchwash:{json.dumps(note)}"})


@dataclass
class UnrealCamera(Camera):
    pitch: float = -20
    yaw: float = -110
    roll: float = 0

    def compute_axes(self):
        """Converts the rows of Unreal's FRotationMatrix, which are forward, right and up."""
        angles = np.radians([self.pitch, self.yaw, self.roll])
        (sp, sy, sr), (cp, cy, cr) = np.sin(angles), np.cos(angles)
        forward, right = (cp * cy, cp * sy, sp), (sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp)
        up = np.array([-(cr * sp * cy + sr * sy), cy * sr - cr * sp * sy, cr * cp])
        return np.array([right, -up, forward]) @ TO_UNREAL_WORLD


@pytest.mark.parametrize("roll, pose_prefix, lens", [
    (0, "unreal/camera", {"unreal/camera/FinalImage/fov": get_fov(CAMERA)}),
    (25, "unreal/camera", {"unreal/camera/FinalImage/focalLength": 36 * CAMERA.focal,
                           "unreal/camera/FinalImage/sensorWidth": 36}),
    (-70, "unreal/layerData/rgba", {"unreal/layerData/rgba/fov": get_fov(CAMERA)}), (10, "unreal/camera", {})])
def test_unreal_header(roll, pose_prefix, lens):
    camera = UnrealCamera(CAMERA.eye, focal=CAMERA.focal, size=CAMERA.size, roll=roll)
    passes = trace_scene(camera)
    values = {f"{pose_prefix}/curPos/{axis}": 100 * value for axis, value in zip("xyz", TO_UNREAL_WORLD @ camera.eye)}
    values |= {f"{pose_prefix}/curRot/{name}": getattr(camera, name) for name in ("pitch", "yaw", "roll")}
    header = {key: f"{value:.6f}" for key, value in (values | lens | {"unreal/frameRate": 30}).items()}
    gbuffer = read_gbuffer(write_geometry(passes["Normal"] @ TO_UNREAL_WORLD, 100 * passes["Depth"], header))
    assert np.abs(gbuffer.normal - passes["Normal"]).max() < 0.01
    assert measure_position_error(gbuffer, passes, unit=100) < (1e-4 if lens else 0.01)
    description = run_inspect("a.exr")
    assert (description["camera"]["source"], description["fps"]) == ("header", 30)


def create_redshift_header(to_world, right_sign=1, **camera_attributes):
    rows = np.vstack([CAMERA.compute_axes() * [[right_sign], [-1], [1]], CAMERA.eye]) @ to_world.T
    attributes = {"transform": tuple(np.c_[rows, [0, 0, 0, 1]].ravel()), **camera_attributes}
    return {"rs/version": "3.5", **{f"rs/camera/{name}": value for name, value in attributes.items()}}


@pytest.mark.parametrize("to_world", [Z_UP_TO_Y_UP, np.diag([1, 1, -1]) @ Z_UP_TO_Y_UP], ids=["right", "left"])
@pytest.mark.parametrize("right_sign, fov", [(1, get_fov(CAMERA)), (-1, float(np.radians(get_fov(CAMERA))))])
def test_redshift_header_gives_the_pose_and_the_lens_is_fitted(to_world, right_sign, fov):
    header = create_redshift_header(to_world, right_sign, fov=fov, shift=(0.0, 0.0))
    gbuffer = read_gbuffer(write_geometry(NORMAL @ to_world.T, DEPTH, header))
    assert_matches_scene(gbuffer)
    assert measure_position_error(gbuffer) < 0.01
    assert run_inspect("a.exr")["camera"]["source"] == "header"


@pytest.mark.parametrize("shift_unit", [1, 2, -1])
def test_redshift_shift_is_verified_against_the_passes(shift_unit):
    passes = {name: values[:80, 30:] for name, values in PASSES.items()}
    header = create_redshift_header(Z_UP_TO_Y_UP, fov=0.8, shift=(shift_unit * 15 / 130, shift_unit * 5 / 80))
    gbuffer = read_gbuffer(write_geometry(passes["Normal"] @ Z_UP_TO_Y_UP.T, passes["Depth"], header))
    assert gbuffer.center == pytest.approx([-15 / 130, 5 / 130], abs=1e-3)
    assert measure_position_error(gbuffer, passes) < 0.02


def test_redshift_orthographic_height():
    view_width = 6
    y, x = (np.indices((90, 160)) + 0.5 - [[[45]], [[80]]]) / 160 * view_width
    points = np.dstack([x, y, -np.sqrt(np.maximum(4 - x * x - y * y, 0))])
    is_sphere, view_points = points[..., 2:] < 0, points + (0, 0, 10)
    passes = {"Depth": np.where(is_sphere, view_points[..., 2:], BACKGROUND_DEPTH),
              "Position": CAMERA.eye + view_points @ CAMERA.compute_axes()}
    header = create_redshift_header(Z_UP_TO_Y_UP, orthoHeight=view_width / ASPECT_RATIO)
    normal = points / 2 @ CAMERA.compute_axes() @ Z_UP_TO_Y_UP.T * is_sphere
    gbuffer = read_gbuffer(write_geometry(normal, passes["Depth"], header))
    assert gbuffer.orthographic and gbuffer.view_width == pytest.approx(view_width)
    assert measure_position_error(gbuffer, passes) < 1e-3
