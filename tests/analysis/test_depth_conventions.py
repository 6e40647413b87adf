"""Detection of the depth's kind, range and background."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import (CAMERA, SHAPES, assert_matches_scene, expand_layers, get_fov, get_geometry_mask,
                      read_gbuffer, run_dump_passes, run_inspect, trace_scene, write_geometry, write_image)
from scenes import Camera, Plane, Sphere, save

PASSES = trace_scene()
NORMAL, DEPTH = PASSES["Normal"], PASSES["Depth"]
RADIAL_DEPTH = DEPTH * np.linalg.norm(CAMERA.compute_rays(), axis=-1, keepdims=True)
IS_GEOMETRY = get_geometry_mask(PASSES)


def set_background(depth, background):
    return np.where(IS_GEOMETRY[..., None], depth, background)


@pytest.mark.parametrize("kind, stored, background, depth_scale", [
    ("planar", DEPTH, 0, 1), ("planar", DEPTH, np.inf, 1), ("planar", DEPTH, 100.0025, 1), ("planar", DEPTH, -1, 1),
    ("planar", DEPTH * 1e-3, 1e10, 1e-3), ("planar", DEPTH * 1e5, 1e30, 1e5), ("radial", RADIAL_DEPTH, 1e10, 1),
    ("normalised", (DEPTH - 4) / 16, 1, 1 / 16), ("reversed", (20 - DEPTH) / 16, 0, 1 / 16),
    ("inverse", 2 / DEPTH, 0, 1 / 2), ("inverse", 50 / DEPTH, 0, 1 / 50),
    ("z-buffer", (1 / 0.5 - 1 / DEPTH) / (1 / 0.5 - 1 / 25), 1, 1 / 0.5 - 1 / 25)])
def test_depth_kind_is_detected(kind, stored, background, depth_scale):
    gbuffer = read_gbuffer(write_geometry(NORMAL, set_background(stored, background)))
    assert_matches_scene(gbuffer, depth_scale=depth_scale, tolerance=0.02)
    description = run_inspect("a.exr")
    assert description["conventions"]["depth-kind"] == kind and "depth-kind" not in description["assumed"]


@pytest.mark.parametrize("stored, background",
                         [(DEPTH / 20, 1), (2 / DEPTH, 0), (1 - DEPTH / 20, 0), (DEPTH / 65.535, 0)])
def test_depth_image_without_normals_is_nearest_at_the_bottom(stored, background):
    gbuffer = read_gbuffer("--depth", write_image("z.png", set_background(stored, background), oiio.UINT16))
    assert np.array_equal(gbuffer.inverse_depth > 0, IS_GEOMETRY)
    assert gbuffer.inverse_depth[-1, 0] > 1.2 * gbuffer.inverse_depth[40, 0] and gbuffer.normal[-1, 80, 2] > 0.7


def test_positions_replace_a_depth_that_contradicts_them():
    assert_matches_scene(read_gbuffer(save("a.exr", PASSES | {"Depth": RADIAL_DEPTH})), tolerance=0.002)


def test_noisy_positions_do_not_replace_blender_depth():
    noise = np.random.default_rng(3).normal(size=DEPTH.shape) * 0.03 * IS_GEOMETRY[..., None]
    gbuffer = read_gbuffer(save("a.exr", PASSES | {"Position": PASSES["Position"] + noise * CAMERA.compute_rays()}))
    assert np.allclose(gbuffer.inverse_depth[IS_GEOMETRY], 1 / DEPTH[IS_GEOMETRY, 0], rtol=1e-5)


def trace_dolly_frame(frame):
    """Returns the depth and the view-space normals of a frame that is mostly background."""
    camera = Camera(eye=(0.3 * frame, -9 + frame, 1.6), target=(0.5 * frame, 9, 3), focal=0.8)
    shapes = [Plane(normal=(0, 0, 1)), Sphere((-2, 0, 1)), Sphere((3, 4, 2), 2), Sphere((0, 14, 3), 3)]
    passes = trace_scene(camera, shapes, far_clip=40)
    return passes["Depth"], passes["Normal"] @ camera.compute_axes().T * [1, -1, -1]


@pytest.mark.parametrize("kind, encode", [("normalised", lambda z: z / 40), ("reversed", lambda z: 1 - z / 40),
                                          ("inverse", lambda z: 3 / z)])
def test_8_bit_conventions_are_equal_across_frames(kind, encode):
    for frame in 0, 3:
        depth, normal = trace_dolly_frame(frame)
        description = run_inspect("--normal", write_image("n.png", normal / 2 + 0.5, oiio.UINT8),
                                  "--depth", write_image("z.png", np.clip(encode(depth), 0, 1), oiio.UINT8))
        conventions = description["conventions"]
        assert (conventions["depth-kind"], conventions["normal-space"]) == (kind, "view")
        assert description["camera"]["horizontal_fov"] == pytest.approx(39.6, abs=0.01)


def test_z_buffer_with_a_close_near_plane_determines_the_lens():
    depth, normal = trace_dolly_frame(0)
    stored = np.clip((1 / 0.01 - 1 / depth) / (1 / 0.01 - 1 / 50), 0, 1)
    gbuffer = read_gbuffer(write_image("a.exr", expand_layers(Normal=(normal, "XYZ"), Depth=(stored, "Z"))))
    assert gbuffer.focal == pytest.approx(0.8, rel=0.04)


def pin_conventions(path):
    Path("shot.json").write_text(json.dumps(run_inspect(path)))
    return "--shot", "shot.json"


def write_mist(normal, radial_depth, start=5, length=25, exponent=2):
    mist = np.clip((radial_depth - start) / length, 0, 1) ** exponent
    channels = expand_layers(Normal=(normal, "XYZ"), Mist=(mist, "Z"))
    return write_image("a.exr", {f"ViewLayer.{name}": values for name, values in channels.items()}, Software="Blender")


@pytest.mark.parametrize("start, length, exponent, depth_scale", [
    (5, 25, 2, 1), (5, 25, 1, 1), (5, 25, 0.5, 1), (0, 40, 1, 1 / 40), (2, 50, 2, 1 / 50)])
def test_mist_is_decoded_as_depth(start, length, exponent, depth_scale):
    gbuffer = read_gbuffer(write_mist(NORMAL, RADIAL_DEPTH, start, length, exponent))
    assert_matches_scene(gbuffer, depth_scale=depth_scale, tolerance=0.02)
    assert np.allclose(read_gbuffer("a.exr", *pin_conventions("a.exr")).inverse_depth, gbuffer.inverse_depth, rtol=1e-3)


def test_clamped_mist_is_geometry_where_there_are_normals():
    camera = replace(CAMERA, eye=(0, -4, 1), target=(0, 0, 0.5))
    passes = trace_scene(camera, SHAPES, far_clip=500)
    radial_depth = passes["Depth"] * np.linalg.norm(camera.compute_rays(), axis=-1, keepdims=True)
    is_geometry = get_geometry_mask(passes)
    assert radial_depth.min() < 5 and radial_depth[is_geometry].max() > 30
    assert np.array_equal(read_gbuffer(write_mist(passes["Normal"], radial_depth)).inverse_depth > 0, is_geometry)


def test_sampling_noise_in_mist_does_not_blur_its_edges():
    radial_depth = np.full(DEPTH.shape, 14.0)
    radial_depth[30:60, 50:110] = 9
    radial_depth[::7, ::3] *= 1.01
    gbuffer = read_gbuffer(write_mist(0 * NORMAL + (0, -1, 0), radial_depth), "--fov", get_fov(CAMERA))
    ray_lengths = np.linalg.norm(CAMERA.compute_rays(), axis=-1)
    assert np.allclose(ray_lengths / gbuffer.inverse_depth, radial_depth[..., 0], rtol=1e-4)


UNIT_DEPTH = np.minimum(DEPTH[..., 0] / 16, 1)
COLOR_MAPS = {
    "rainbow": [(0, 0, 0.5), (0, 0.5, 1), (0.5, 1, 0.5), (1, 0.5, 0), (0.5, 0, 0)],
    "purple to yellow": [(0.27, 0, 0.33), (0.13, 0.57, 0.55), (0.99, 0.9, 0.14)],
    "heat": [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)],
}


@pytest.mark.parametrize("name", COLOR_MAPS)
@pytest.mark.parametrize("path", ["z.png", "z.jpg", "z.exr"])
def test_color_mapped_depth_is_refused(name, path):
    stops = np.array(COLOR_MAPS[name])
    colors = np.dstack([np.interp(UNIT_DEPTH, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
    options = ["--depth", write_image(path, colors, oiio.UINT8)]
    beauty = write_image("b.exr", PASSES["Combined"])
    for other_passes in [], ["--normal", write_image("n.exr", NORMAL), "--beauty", beauty]:
        message = run_dump_passes(*options, *other_passes, code=3)
        assert path in message and "color-mapped" in message and "gray" in message


@pytest.mark.parametrize("path, channels", [
    ("z.png", [UNIT_DEPTH] * 3), ("z.jpg", [UNIT_DEPTH] * 3), ("z.png", [UNIT_DEPTH, 0 * UNIT_DEPTH, 0 * UNIT_DEPTH]),
    ("z.exr", [DEPTH[..., 0], UNIT_DEPTH, 1 - UNIT_DEPTH])], ids=["gray", "gray JPEG", "red", "other data"])
def test_scalar_depth_in_a_color_image_is_accepted(path, channels):
    gbuffer = read_gbuffer("--depth", write_image(path, np.dstack(channels)))
    assert gbuffer.inverse_depth[-1, 0] > 1.2 * gbuffer.inverse_depth[40, 0] > 0
