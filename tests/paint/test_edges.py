"""Edges between washes: gaps, runs, foliage and halos. The images have 1080 rows, so a pixel is a canvas pixel."""

import numpy as np
import pytest
from scipy.ndimage import binary_erosion, distance_transform_edt, gaussian_filter

from paint_helpers import (NO_WOBBLE_OR_GRAIN, UNIFORM_GLAZE_KEYS, compute_correlation, render_rgb, to_absorbance,
                           write_preset)
from scenes import Blades, Camera, Leaves, Plane, Sphere, trace

SIZE = (400, 1080)
RED, BLUE, GREEN, PALE = (0.6, 0.08, 0.05), (0.1, 0.2, 0.6), (0.1, 0.3, 0.05), (0.6, 0.6, 0.6)
NO_WOBBLE_GRAIN_OR_MARGIN = (*NO_WOBBLE_OR_GRAIN, "--set", "air.margin=0")


def create_camera(eye=(0, -5, 0)):
    return Camera(eye, (0, 0, 0), 4, SIZE)


def trace_split_wall(left_albedo, right_albedo, light=0.7):
    passes = trace([Plane()], create_camera(), light=light)
    is_left = np.arange(SIZE[0])[:, None] < 200
    passes["DiffCol"] = np.where(is_left, left_albedo, right_albedo) * np.ones_like(passes["DiffCol"])
    passes["Combined"] = passes["DiffCol"] * passes["DiffDir"]
    return passes


def compute_redness(image):
    return to_absorbance(image) @ (-1, 1, 0)


def test_gaps_are_narrow_and_cover_part_of_an_edge():
    is_bare = render_rgb(trace_split_wall(RED, BLUE), write_preset("[wash]\nturbulence = 0\n[gaps]\n")).min(2) > 0.9
    widths = is_bare.sum(1)
    assert not is_bare[:, :190].any() and not is_bare[:, 210:].any()
    assert 0.1 < (widths > 0).mean() < 0.7
    assert 2 <= np.median(widths[widths > 0]) <= 7


def test_hard_shadow_edge_is_antialiased():
    y, x = np.indices(SIZE[::-1])
    passes = trace([Plane()], create_camera(), light=2 ** np.clip(x - 150 - 0.1 * y, -3, 0))
    preset = write_preset(f"[glaze]\ncolor = #888\nthreshold = -1.5\nsoftness = 0\n{UNIFORM_GLAZE_KEYS}")
    darkness = 1 - render_rgb(passes, preset)[20:-20, :, 1]
    edge_x = darkness.sum(1) / darkness[0, 0]
    assert (edge_x - gaussian_filter(edge_x, 10, mode="nearest"))[40:-40].std() < 0.15


def test_deepen_increases_density_below_threshold():
    light = np.broadcast_to(2.0 ** np.repeat([-1.6, -2.6], 200), SIZE[::-1])
    preset = write_preset(f"[glaze]\nthreshold = -1\ndeepen = 0.5\n{UNIFORM_GLAZE_KEYS}")
    row = to_absorbance(render_rgb(trace([Plane()], create_camera(), light=light), preset))[540, :, 0]
    assert row[330] / row[70] == pytest.approx(1.5, abs=0.05)


def test_wet_preset_runs_strong_color_into_adjacent_pale_color():
    image = render_rgb(trace_split_wall(RED, PALE), "wet", *NO_WOBBLE_GRAIN_OR_MARGIN, "--set", "flood.density=0")
    redness = compute_redness(image)
    assert (redness[:, 208] > 0.15).mean() > 0.2
    assert redness[:, 270:].mean() < 0.05


@pytest.mark.parametrize("preset", ["watercolor", "wet"])
def test_foreground_object_has_no_halo(preset):
    occluder = Sphere((0, -2, 0), 0.2, RED)
    scenes = [trace([Plane(albedo=PALE), *shapes], create_camera(), light=0.7) for shapes in ([], [occluder])]
    empty, occluded = (render_rgb(passes, preset, *NO_WOBBLE_GRAIN_OR_MARGIN) for passes in scenes)
    distance = distance_transform_edt(scenes[1]["IndexOB"][..., 0] != 2)
    assert np.abs((occluded - empty)[(distance > 12) & (distance < 40)].mean(0)).max() < 0.03


def test_lawn_is_one_wash_even_beside_foreground_object():
    lawn = [Plane(normal=(0, 0, 1), albedo=GREEN), *(Blades((0, y / 14, 0), albedo=GREEN) for y in range(-14, 14))]
    occluder = Sphere((0, -2, 1.25), 0.08, RED)
    scenes = [trace([*lawn, *shapes], create_camera((0, -4, 2.5)), light=0.3) for shapes in ([], [occluder])]
    empty, occluded = (render_rgb(passes, "watercolor", *NO_WOBBLE_GRAIN_OR_MARGIN).mean(2) for passes in scenes)
    distance = distance_transform_edt(scenes[1]["IndexOB"][..., 0] != 30)
    assert (empty - gaussian_filter(empty, 4))[440:640].std() < 0.02
    assert abs((occluded - empty)[(distance > 10) & (distance < 30)].mean()) < 0.02


def test_leaves_merge_into_large_shapes():
    hedge = [*(Leaves((0, y, 0), albedo=GREEN) for y in (0, 0.06, 0.12, 0.18)), Plane((0, 0.24, 0), albedo=GREEN)]
    passes = trace(hedge, create_camera())
    for name in ("DiffDir", "Combined"):
        passes[name] = passes[name] * np.where(passes["IndexOB"] <= 2, 1.5, 0.2)

    def measure_autocorrelation(*options):
        gray = render_rgb(passes, "watercolor", *NO_WOBBLE_GRAIN_OR_MARGIN, *options).mean(2)
        gray -= gaussian_filter(gray, 30)
        return compute_correlation(gray[:, 6:], gray[:, :-6])

    assert measure_autocorrelation() > measure_autocorrelation("--set", "brush.foliage=0") + 0.2


def test_ink_wash_has_closed_outline_and_misregistered_wash():
    passes = trace([Sphere(radius=0.4, albedo=BLUE)], create_camera(), light=1)
    is_sphere = passes["IndexOB"][..., 0] == 1
    image = render_rgb(passes, "ink-wash", *NO_WOBBLE_GRAIN_OR_MARGIN)
    is_ink, is_blue = image.max(2) < 0.7, image @ (-1, 0, 1) > 0.03
    assert (distance_transform_edt(~is_ink)[is_sphere & ~binary_erosion(is_sphere)] < 3).mean() > 0.9
    assert is_blue[binary_erosion(is_sphere, iterations=15)].mean() > 0.8
    overshoot = is_blue & (distance_transform_edt(~is_sphere) > 3)
    undershoot = ~is_blue & binary_erosion(is_sphere, iterations=3)
    assert (overshoot | undershoot).sum() > 300


def test_graded_wash_has_no_rims_at_quad_boundaries():
    preset = write_preset("[glaze]\ndensity = 1.5\nturbulence = 3\n", water="wetness = 0\nrim = 2\ntransparency = 0")
    differences = np.abs(np.diff(render_rgb(trace([Plane()], create_camera(), light=0.1), preset).mean(2), axis=1))
    inside_quads, between_quads = differences[:, ::2].mean(), differences[:, 1::2].mean()
    assert between_quads < 1.5 * inside_quads


def test_glaze_is_misregistered_against_wash():
    passes = trace_split_wall((1, 1, 0.2), (1, 1, 1), np.repeat([0.25, 1], 200))
    layers = f"[wash]\nturbulence = 0\n[glaze]\ncolor = #8ff\nthreshold = -1\n{UNIFORM_GLAZE_KEYS}"

    def measure_misregistration(miss):
        preset = write_preset(layers, brush=f"miss = {miss}", pigments="variation = 0")
        glaze_mask, wash_mask = np.moveaxis(render_rgb(passes, preset)[..., ::2] < (0.85, 0.8), 2, 0)
        return (glaze_mask.sum(1) - wash_mask.sum(1)).std()

    assert measure_misregistration(0) < 0.5 and 1 < measure_misregistration(3) < 5


def test_color_runs_in_shadow_but_not_in_full_light():
    def measure_run_fraction(light):
        preset = write_preset("[wash]\n[runs]\n", water="wetness = 0\nrun = 34\nrim = 0")
        return (compute_redness(render_rgb(trace_split_wall(RED, PALE, light), preset))[:, 212] > 0.15).mean()

    assert 0.2 < measure_run_fraction(0.3) < 0.9 and measure_run_fraction(1) == 0


def test_wet_preset_does_not_bleed_narrow_object_into_floor():
    floor, camera = Plane(normal=(0, 0, 1), albedo=PALE), create_camera((0, -4, 2))
    pole = [Sphere((0, 0, z), 0.08, RED) for z in np.arange(0.08, 0.9, 0.04)]
    scenes = [trace([floor, *shapes], camera, light=0.4) for shapes in ([], pole)]
    empty, occluded = (compute_redness(render_rgb(passes, "wet", *NO_WOBBLE_GRAIN_OR_MARGIN)) for passes in scenes)
    distance = distance_transform_edt(scenes[1]["IndexOB"][..., 0] == 1)
    assert ((occluded - empty)[(distance > 10) & (distance < 40)] > 0.06).mean() < 0.05


def test_pale_foreground_object_is_lighter_than_wall_in_same_shadow():
    passes = trace([Plane((0, 2, 0), albedo=PALE), Sphere(radius=0.1, albedo=PALE)], create_camera(), light=0.3)
    is_sphere = passes["IndexOB"][..., 0] == 2
    preset = write_preset(f"[glaze]\ncolor = #89d #a8c\n{UNIFORM_GLAZE_KEYS}", pigments="variation = 0")
    density = to_absorbance(render_rgb(passes, preset)).mean(2)
    assert density[is_sphere & ~binary_erosion(is_sphere, iterations=10)].mean() < 0.8 * density[:100].mean()
