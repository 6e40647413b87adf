"""Cropping, downsampling and non-square pixels."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import ndimage

from gbuffers import CAMERA, expand_layers, get_fov, read_gbuffer, trace_scene, unproject_pixels, write_image
from scenes import COMPONENTS, Camera, save


def get_interior_mask(gbuffer, object_index):
    return ndimage.binary_erosion(gbuffer.object.view(np.float32) == object_index, iterations=2)


@pytest.mark.parametrize("size, expected", [("80x45", (80, 45)), ("112x63", (112, 63)), ("500x500", (90, 90)),
                                            ("40x40", (40, 40)), ("1600x410", (160, 41))])
def test_cropping_and_downsampling_preserve_planes(size, expected):
    gbuffer = read_gbuffer(save("a.exr", trace_scene(), ()), "--size", size)
    assert (gbuffer.width, gbuffer.height) == expected
    is_floor = get_interior_mask(gbuffer, 1)
    assert is_floor.sum() > 100 and np.abs(unproject_pixels(gbuffer)[is_floor, 2]).max() < 1e-4
    assert np.allclose(gbuffer.albedo[is_floor], 0.8, atol=0.004)
    assert not gbuffer.normal[gbuffer.inverse_depth == 0].any()


@dataclass
class AnamorphicCamera(Camera):
    pixel_aspect_ratio: float = 1

    def compute_rays(self):
        return super().compute_rays() @ self.compute_axes().T / (1, self.pixel_aspect_ratio, 1) @ self.compute_axes()


def write_anamorphic_scene(pixel_aspect_ratio, dropped=()):
    """Writes passes whose display size is 320x180."""
    camera = AnamorphicCamera(CAMERA.eye, CAMERA.target, CAMERA.focal, (round(320 / pixel_aspect_ratio), 180),
                              pixel_aspect_ratio)
    layers = {f"ViewLayer.{name}": (values, COMPONENTS[name])
              for name, values in trace_scene(camera).items() if name not in dropped}
    return write_image("a.exr", expand_layers(**layers), PixelAspectRatio=float(pixel_aspect_ratio))


@pytest.mark.parametrize("pixel_aspect_ratio", [2, 4 / 3, 0.5])
@pytest.mark.parametrize("dropped", [(), ("Position",), ("Depth",), ("Normal",)])
def test_non_square_pixels_match_a_render_with_square_pixels(pixel_aspect_ratio, dropped):
    gbuffer = read_gbuffer(write_anamorphic_scene(pixel_aspect_ratio, dropped))
    expected = trace_scene(replace(CAMERA, size=(320, 180)))
    assert (gbuffer.width, gbuffer.height) == (320, 180)
    assert gbuffer.focal == pytest.approx(CAMERA.focal, rel=0.002)
    assert np.allclose(gbuffer.axes, CAMERA.compute_axes(), atol=0.002)
    assert (gbuffer.object.view(np.float32) != expected["IndexOB"][..., 0]).mean() < 0.005
    # Linear interpolation is exact on the floor, and approximate on the spheres.
    for object_index, depth_tolerance, normal_tolerance in (1, 1e-6, 1e-6), (2, 0.003, 0.008), (3, 0.003, 0.008):
        is_interior = get_interior_mask(gbuffer, object_index)
        assert np.abs(gbuffer.inverse_depth * expected["Depth"][..., 0] - 1)[is_interior].max() < depth_tolerance
        assert np.abs(gbuffer.normal - expected["Normal"])[is_interior].mean() < normal_tolerance


@pytest.mark.parametrize("size, expected", [("160x90", (160, 90)), ("1000x1000", (180, 180)), ("100x180", (100, 180)),
                                            ("640x200", (320, 100)), ("240x135", (240, 135))])
def test_non_square_pixels_are_cropped_by_their_display_size(size, expected):
    gbuffer = read_gbuffer(write_anamorphic_scene(2), "--size", size, "--fov", get_fov(CAMERA))
    assert (gbuffer.width, gbuffer.height) == expected
    points = unproject_pixels(gbuffer)
    assert np.abs(points[get_interior_mask(gbuffer, 1), 2]).max() < 1e-3
    radii = np.linalg.norm(points[get_interior_mask(gbuffer, 2)] - (-1.2, 0, 1), axis=-1)
    assert np.abs(radii - 1).max() < 0.005


def test_crop_is_rounded_to_stored_pixels_and_resampled_to_the_output_width():
    gbuffer = read_gbuffer(write_anamorphic_scene(2), "--size", "101x180")
    assert (gbuffer.width, gbuffer.height) == (101, 180)
    assert gbuffer.focal == pytest.approx(CAMERA.focal * 320 / 102)
