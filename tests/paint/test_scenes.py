"""The paint presets on difficult materials, lighting and thin features, and on invalid input."""

import numpy as np
import pytest
from scipy.ndimage import median_filter

from paint_helpers import NO_WOBBLE_OR_GRAIN, PAINT_PRESETS, create_bands, render_rgb, trace_wall
from program import render_image
from scenes import Camera, Plane, Sphere, save, trace

INTERIOR = np.s_[40:140, 50:270]  # excludes the margin


def render_watercolor(passes, *options, **save_options):
    return render_rgb(passes, "watercolor", *NO_WOBBLE_OR_GRAIN, *options, **save_options)


@pytest.mark.parametrize("preset", PAINT_PRESETS)
def test_black_albedo_is_dark_in_full_sun(preset):
    assert 0.1 < render_rgb(trace_wall(0, (0.01, 0.01, 0.01)), preset, *NO_WOBBLE_OR_GRAIN)[INTERIOR].mean() < 0.45


def test_white_albedo_in_full_sun_is_bare_paper():
    assert np.median(render_watercolor(trace_wall(0, (0.9, 0.9, 0.9)))[INTERIOR]) > 0.97


@pytest.mark.parametrize("preset", [*PAINT_PRESETS, "two-tone"])
def test_pale_skin_stays_warm_in_shadow_and_dark_skin_stays_dark_in_sun(preset):
    passes = trace_wall(create_bands(0, -1.3, -1.3, 0), (0.9, 0.65, 0.5))
    pale = render_rgb(passes, preset, *NO_WOBBLE_OR_GRAIN)[40:140, 100:220].mean((0, 1))
    assert pale[0] > pale[2] + 0.1
    dark = render_rgb(trace_wall(0, (0.11, 0.04, 0.02)), preset, *NO_WOBBLE_OR_GRAIN)[INTERIOR].mean((0, 1))
    assert dark[0] > dark[2] + 0.15 and dark.mean() < 0.65


@pytest.mark.parametrize("stops", [-2, 0, 2])
def test_cast_shadow_is_visible_at_any_exposure_with_adapt(stops):
    passes = trace_wall(create_bands(0, 0, 0, -2, 0, 0, 0, 0) + stops, (0.5, 0.45, 0.4))
    image = render_watercolor(passes, "--set", "brush.adapt=1")[40:140]
    assert image[:, 170:240].mean() - image[:, 124:156].mean() > 0.1


def test_adapt_restores_brightness_of_dim_shot():
    passes = trace([Plane((0, 2, 0), albedo=(0.4, 0.4, 0.4)), Sphere(radius=0.6, albedo=(0, 0, 0))], light=0.8)
    sphere_mask = passes["IndexOB"][..., 0] == 2
    passes["Combined"][sphere_mask] = (0.2, 0.1, 0.05)
    dim_passes = {**passes, "DiffDir": passes["DiffDir"] / 8, "Combined": passes["Combined"] / 8}
    normal, dim = render_watercolor(passes), render_watercolor(dim_passes)
    adapted = render_watercolor(dim_passes, "--set", "brush.adapt=1")
    for region in (sphere_mask, np.s_[40:140, 50:100]):
        assert adapted[region].mean() == pytest.approx(normal[region].mean(), abs=0.2)
        assert dim[region].mean() < adapted[region].mean() - 0.1


def test_light_color_tints_paint():
    def measure_red_minus_blue(light):
        passes = trace_wall(-0.5, (0.5, 0.5, 0.5))
        passes["DiffDir"], passes["Combined"] = passes["DiffDir"] * light, passes["Combined"] * light
        return render_watercolor(passes)[INTERIOR].mean((0, 1)) @ (1, 0, -1)

    assert measure_red_minus_blue((1.4, 0.9, 0.4)) > measure_red_minus_blue((0.6, 1.1, 1.6)) + 0.1


def test_white_albedo_in_red_light_is_not_bare_paper():
    passes = trace_wall(0, (0.9, 0.9, 0.9))
    passes["DiffDir"], passes["Combined"] = (passes[name] * (2.4, 0.4, 0.4) for name in ("DiffDir", "Combined"))
    assert np.median(render_watercolor(passes)[INTERIOR] @ (1, -1, 0)) > 0.06


def test_wire_with_aliased_depth_is_continuous_against_background():
    passes = trace([Plane((0, 0, -3), (0, 0, 1))])
    y, x = np.indices((180, 320))
    distance = np.abs(y - 40 - 0.07 * x)[..., None]
    coverage = 0.4 * np.maximum(1 - distance, 0)
    passes["Normal"] = passes["Normal"] + coverage * (0, -1, 0)
    passes["Combined"] = passes["Combined"] * (1 - coverage)
    passes["Depth"] = np.where(distance < 0.2, 5, passes["Depth"])
    darkness = 1 - render_watercolor(passes, drop=["Pref", "IndexOB", "Position"]).mean(2)
    column_sums = ((darkness - np.median(darkness[30:75])) * (distance[..., 0] < 3))[:, 60:260].sum(0)
    assert np.median(column_sums) > 0.1
    assert np.percentile(column_sums, 2) > 0.45 * np.median(column_sums)
    assert (column_sums / median_filter(column_sums, 21)).min() > 0.5


def test_wire_with_aliased_depth_is_continuous_against_geometry():
    passes = trace([Plane((0, 0, -1), (0, 0, 1), (0.05, 0.2, 0.3))], ambient=0.3)
    y, x = np.indices((180, 320))
    distance = np.abs(y - 110 - 0.12 * x)[..., None]
    coverage = 0.4 * np.maximum(1 - distance, 0)
    passes["Normal"] = passes["Normal"] * (1 - coverage) + coverage * (0, -1, 0)
    passes["Depth"] = np.where(distance < 0.25, 1.5, passes["Depth"])
    for name in ("DiffCol", "Combined"):
        passes[name] = passes[name] * (1 - coverage)
    darkness = 1 - render_watercolor(passes, drop=["Pref", "IndexOB", "Position"]).mean(2)
    column_sums = ((darkness - median_filter(darkness, (9, 1))) * (distance[..., 0] < 2))[:, 60:260].sum(0)
    assert np.median(column_sums) > 0.1
    assert (column_sums > 0.3 * np.median(column_sums)).mean() > 0.95


def test_specular_noise_leaves_no_specks():
    passes = trace_wall(-0.5, (0.05, 0.2, 0.3))
    noise = np.random.default_rng(1).gamma(4, 0.04, passes["Depth"].shape)
    noisy, clean = (render_watercolor({**passes, "Combined": passes["Combined"] + specular}).mean(2)
                    for specular in (noise, noise.mean()))
    assert (np.abs(noisy - clean)[INTERIOR] > 0.1).mean() < 0.002


def test_margin_leaves_border_bare_and_zero_margin_fills_it():
    passes = trace_wall(-1, (0.1, 0.2, 0.5))
    with_margin, filled = (render_watercolor(passes, *options)[..., 0] for options in ([], ["--set", "air.margin=0"]))
    border_mask = np.ones(filled.shape, bool)
    border_mask[1:-1, 1:-1] = False
    assert (with_margin[border_mask] > 0.95).mean() > 0.9
    assert filled[border_mask].max() < 0.9


def test_non_finite_values_affect_only_nearby_pixels():
    clean = trace([Plane((0, 2, 0), albedo=(0.1, 0.3, 0.6)), Sphere()], ambient=0.2)
    corrupted = {name: np.array(values, float) for name, values in clean.items()}
    for i, name in enumerate(["Combined", "DiffDir", "DiffCol", "Normal", "Depth"]):
        corrupted[name][50 + 4 * i, 60:72:3] = np.array([np.nan, np.inf, -np.inf, 1e30])[:, None]
    difference = np.abs(render_watercolor(clean) - render_watercolor(corrupted)).max(2)
    assert (difference > 0.1).mean() < 0.005
    assert difference[:, 120:].max() < 0.03


@pytest.mark.parametrize("preset", ["wet", "ink-wash"])
def test_tiny_portrait_image_is_painted(preset):
    size = (37, 65)
    passes = trace([Sphere(albedo=(0.7, 0.05, 0.05))], Camera(size=size, focal=1.2))
    image = render_image(save("shot.exr", passes), preset)[..., :3]
    assert image.shape[1::-1] == size
    x, y = np.floor_divide(size, 2)
    assert image[y - 3:y + 4, x - 3:x + 4].mean((0, 1)) @ (1, 0, -1) > 0.15
    assert np.median(image) > 0.9
