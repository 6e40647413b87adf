"""Temporal coherence: brush marks move with their surfaces, the paper is fixed, and nothing else changes."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, map_coordinates, maximum_filter, minimum_filter

from paint_helpers import (NO_WOBBLE_OR_GRAIN, compute_correlation, create_bands, render_rgb, to_absorbance, trace_wall,
                           write_preset)
from program import render_image
from scenes import Camera, Plane, Sphere, save, trace

SHIFT = 24  # pixels
RED = (0.6, 0.15, 0.1)


def filter_band_pass(image, fine_sigma, coarse_sigma):
    density = to_absorbance(image).mean(2)
    return gaussian_filter(density, fine_sigma) - gaussian_filter(density, coarse_sigma)


def render_camera_shift(preset, *options, stops=-1):
    """Returns two images of a wall, between which the camera moves SHIFT pixels to the right."""
    distance = SHIFT / 320 * 5
    return [render_rgb(trace_wall(stops, RED, Camera((x, -5, 0), (x, 0, 0))), preset, *options) for x in (0, distance)]


def test_turbulence_follows_surface_and_paper_grain_does_not():
    smooth, rough = (render_camera_shift(write_preset("[wash]\n", paper=f"scale = 4\ngrain = {grain}"))
                     for grain in (0, 1))
    before, after = (filter_band_pass(image, 0, 10) for image in smooth)
    assert compute_correlation(before[:, 40 + SHIFT:-40], after[:, 40:-40 - SHIFT]) > 0.9
    assert compute_correlation(before, after) < 0.5
    grains = (filter_band_pass(a, 0, 2) - filter_band_pass(b, 0, 2) for a, b in zip(rough, smooth))
    # Normalizes the grain's amplitude, which depends on the pools and so follows the surface.
    before, after = (grain / np.sqrt(gaussian_filter(grain ** 2, 3)) for grain in grains)
    assert compute_correlation(before, after) > 0.7
    assert abs(compute_correlation(before[:, SHIFT:], after[:, :-SHIFT])) < 0.2


def test_watercolor_follows_surface_inside_margin():
    before, after = (filter_band_pass(image, 0, 1) for image in render_camera_shift("watercolor", *NO_WOBBLE_OR_GRAIN))
    assert compute_correlation(before[30:150, 40 + SHIFT:-40], after[30:150, 40:-40 - SHIFT]) > 0.9


def test_marks_keep_screen_size_and_follow_surface_during_zoom():
    cameras = [Camera(focal=2 ** (index / 12)) for index in range(13)]
    frames = [trace_wall(-1, RED, camera) for camera in cameras]
    images = [render_rgb(passes, write_preset("[wash]\n[glaze]\nthreshold = 0\n[blooms]\n")) for passes in frames]
    textures = [filter_band_pass(image, 0.5, 10) for image in images]
    sizes = [texture.std() / np.hypot(*np.gradient(texture)).mean() for texture in textures]
    assert sizes == pytest.approx(np.full(13, np.mean(sizes)), rel=0.25)
    for camera, passes, before, after in zip(cameras, frames[1:], textures, textures[1:]):
        assert compute_correlation(map_coordinates(before, camera.project(passes["Position"])), after) > 0.8


def test_screen_projection_is_static_unless_layer_overrides_it():
    preset = write_preset("[wash]\n[glaze]\nprojection = surface\nturbulence = 3\n", brush="projection = screen")
    before, after = render_camera_shift(preset, stops=create_bands(0, -2))
    assert before[:, :140].std((0, 1)).max() > 0.01
    assert np.abs(before - after)[:, :140].max() < 0.01
    assert np.abs(before - after)[:, 180:].mean() > 0.01


def test_sky_marks_follow_view_direction():
    def render_sky_texture(camera):
        passes = trace([Plane((0, 0, -1), (0, 0, 1)), Sphere((0, 3, -1))], camera)
        passes["Combined"] = np.where(passes["Depth"] > 1e9, (0.2, 0.4, 0.9), passes["Combined"])
        return filter_band_pass(render_rgb(passes, write_preset("[sky]\n")), 1, 10)[5:55]

    cameras = Camera(focal=2), Camera(target=(5 * SHIFT / 640, 0, 0), focal=2)
    before, after = map(render_sky_texture, cameras)
    assert compute_correlation(before[:, 40 + SHIFT:-40], after[:, 40:-40 - SHIFT]) > 0.8
    assert compute_correlation(before, after) < 0.5


def trace_landscape(scale=1, occluder_x=None):
    """Returns the passes of a ground plane with spheres at three distances, and optionally a large, near occluder."""
    shapes = [Plane(normal=(0, 0, 1), albedo=(0.5, 0.4, 0.3))]
    shapes += [Sphere(np.multiply(center, scale), center[2] * scale, albedo) for center, albedo in
               [((-2, 4, 1), RED), ((3, 9, 1.5), (0.8, 0.8, 0.8)), ((-16, 130, 18), (0.1, 0.3, 0.1))]]
    if occluder_x:
        shapes.append(Sphere((occluder_x, -2.5, 1.5), 0.45, (0.1, 0.1, 0.4)))
    passes = trace(shapes, Camera((0, -5 * scale, 1.6 * scale), (0, 0, 1.4 * scale)), ambient=0.15)
    passes["Combined"] = np.where(passes["Depth"] > 1e9, (0.2, 0.4, 0.9), passes["Combined"])
    return passes


def test_foreground_occluder_does_not_change_distant_pixels():
    scenes = trace_landscape(), trace_landscape(occluder_x=0.7)
    near_occluder = gaussian_filter((scenes[1]["IndexOB"][..., 0] == 5).astype(float), 10, truncate=1) > 0
    empty, occluded = (render_rgb(passes, "watercolor", *NO_WOBBLE_OR_GRAIN) for passes in scenes)
    difference = gaussian_filter((empty - occluded).mean(2) * ~near_occluder, 1)
    assert 0.15 < near_occluder.mean() < 0.5
    assert np.abs(difference).max() < 0.02


def test_occluding_one_of_two_ground_levels_does_not_change_haze():
    camera = Camera((0, -5, 1.6), (0, 0, 1.4))
    for frame, occluders in enumerate([[], [Sphere((0.15, -3, 1), 0.3)]]):
        upper, lower = (trace([Plane((0, 0, z), (0, 0, 1), RED), *occluders], camera, light=0.5) for z in (0, -10))
        save(f"shot.{frame}.exr", {name: np.concatenate([lower[name][:130], upper[name][130:]]) for name in upper})
    preset = write_preset("[wash]\nturbulence = 0\n", pigments="variation = 0")
    empty, occluded = (render_image(f"shot.{frame}.exr", preset)[:, :60] for frame in (0, 1))
    assert np.abs(empty - occluded).max() < 0.01


def test_colors_do_not_depend_on_scene_units():
    meters, centimeters = (render_rgb(trace_landscape(scale), "watercolor", *NO_WOBBLE_OR_GRAIN) for scale in (1, 100))
    assert meters.mean() == pytest.approx(centimeters.mean(), abs=0.03)
    is_distant = trace_landscape()["IndexOB"][..., 0] == 4
    assert meters[is_distant].mean(0) == pytest.approx(centimeters[is_distant].mean(0), abs=0.06)


def test_haze_applies_without_explicit_depth_range():
    passes = trace_landscape()
    passes["DiffCol"][...] = RED
    passes["DiffDir"][...] = 0.5
    passes["Combined"] = passes["DiffCol"] * 0.5
    preset = write_preset("[wash]\nturbulence = 0\n", pigments="variation = 0")
    redness = to_absorbance(render_rgb(passes, preset)) @ (-1, 0, 1)
    ids = passes["IndexOB"][..., 0]
    assert np.median(redness[ids == 4]) < 0.6 * np.median(redness[ids == 2])


def test_render_noise_does_not_flicker():
    def render_with_noise(seed):
        passes = trace_landscape()
        noise = np.random.default_rng(seed).lognormal(0, 0.15, passes["Depth"].shape)
        passes["DiffDir"] = passes["DiffDir"] * noise
        passes["Combined"] = np.where(passes["Depth"] > 1e9, passes["Combined"], passes["Combined"] * noise)
        return render_rgb(passes, "watercolor", *NO_WOBBLE_OR_GRAIN).mean(2)

    assert (np.abs(render_with_noise(1) - render_with_noise(2)) > 0.08).mean() < 0.005


@pytest.mark.parametrize("preset", ["watercolor", "two-tone"])
def test_rest_position_blended_at_silhouettes_does_not_flicker(preset):
    def render_with_noise(seed):
        passes = trace_landscape()
        ids = passes["IndexOB"][..., 0]
        is_silhouette = maximum_filter(ids, 3) != minimum_filter(ids, 3)
        sigma = np.where(is_silhouette, 1, 0.05 * maximum_filter(is_silhouette, 3))[..., None]
        passes["Pref"] = passes["Pref"] + sigma * np.random.default_rng(seed).normal(0, 1, passes["Pref"].shape)
        return render_rgb(passes, preset, *NO_WOBBLE_OR_GRAIN, drop=["IndexOB"]).mean(2)

    assert (np.abs(render_with_noise(1) - render_with_noise(2)) > 0.04).mean() < 0.003
