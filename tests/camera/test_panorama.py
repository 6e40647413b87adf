"""Equirectangular panoramas."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from gbuffers import SHAPES, get_geometry_mask, read_gbuffer, run_inspect, trace_scene
from program import render_image, run_hatchwash
from scenes import Camera, save


@dataclass
class PanoramicCamera(Camera):
    def compute_rays(self):
        y, x = np.indices(self.size[::-1]) + 0.5
        longitude, latitude = (x / self.size[0] - 0.5) * 2 * np.pi, (y / self.size[1] - 0.5) * np.pi
        view_rays = [np.sin(longitude) * np.cos(latitude), np.sin(latitude), np.cos(longitude) * np.cos(latitude)]
        return np.dstack(view_rays) @ self.compute_axes()


# It faces away from the red sphere, which is on the seam.
CAMERA = PanoramicCamera(eye=(-1.2, -2.2, 1.5), target=(-1.3, -9, 1.5))
PASSES = trace_scene(CAMERA, SHAPES)
IS_GEOMETRY = get_geometry_mask(PASSES)


@pytest.mark.parametrize("dropped, options", [
    ([], []), (["Depth"], []), (["Normal"], []), (["Position"], ["--projection", "equirectangular"])])
def test_camera_depth_and_normals(dropped, options):
    description = run_inspect(save("a.exr", PASSES, dropped), *options)
    assert description["conventions"]["projection"] == "equirectangular"
    assert description["profile"]["scene_scale"] == 1.78
    gbuffer = read_gbuffer("a.exr", *options)
    assert np.allclose(gbuffer.axes, CAMERA.compute_axes(), atol=0.003)
    assert np.allclose((gbuffer.inverse_depth * PASSES["Depth"][..., 0])[IS_GEOMETRY], 1, atol=0.003)
    assert np.quantile(np.abs(gbuffer.normal - PASSES["Normal"])[IS_GEOMETRY], 0.95) < 0.03


def test_field_of_view_has_no_effect():
    options = ["--projection", "equirectangular", "--fov", 90]
    assert "--fov has no effect" in run_hatchwash("inspect", save("a.exr", PASSES), *options).stderr


def test_strokes_continue_across_the_seam():
    Path("hatch.ini").write_text("[hatch]\n")
    image = render_image(save("a.exr", PASSES), "hatch.ini")[..., 1]
    inner_step = max(np.abs(image[:, 1] - image[:, 0]).mean(), np.abs(image[:, -1] - image[:, -2]).mean())
    assert image[:, 0].std() > 0.1 and np.abs(image[:, 0] - image[:, -1]).mean() < 1.5 * inner_step
