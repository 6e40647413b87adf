"""The paint keeps a scene's time of day, colors, background and small detail."""

import numpy as np
import pytest
from scipy.ndimage import binary_erosion, gaussian_filter
from scipy.stats import spearmanr

from paint_helpers import (LUMINANCE_WEIGHTS, NO_WOBBLE_OR_GRAIN, PAINT_PRESETS, UNIFORM_GLAZE_KEYS,
                           compute_correlation, compute_oklab_chroma, create_bands, decode_srgb, measure_hue_error,
                           render_rgb, trace_wall, write_preset)
from scenes import Camera, Plane, Sphere, trace

NO_MARGIN = ("--set", "air.margin=0")


def render_paint(passes, preset="watercolor", *options):
    return render_rgb(passes, preset, *NO_WOBBLE_OR_GRAIN, *options)


def blur_interior(image):
    return gaussian_filter(image, (2, 2, 0))[30:150, 40:280]


def paint_albedo(passes, albedo):
    return {**passes, "DiffCol": albedo, "Combined": albedo * passes["DiffDir"]}


def trace_against_background(background, shapes=(Sphere(radius=0.6, albedo=(0.6, 0.2, 0.1)),), **options):
    passes = trace(shapes, **options)
    passes["Combined"] = np.where(passes["Depth"] > 1e9, background, passes["Combined"])
    return passes


@pytest.mark.parametrize("preset", PAINT_PRESETS)
def test_night_is_dark_and_lamp_is_light(preset):
    passes = trace_wall(-5, (0.4, 0.4, 0.4))
    passes["DiffCol"][80:100, 150:170], passes["Combined"][80:100, 150:170] = 0, (8, 7, 5)
    image = render_paint(passes, preset).mean(2)
    assert np.median(image[30:150, 40:280]) < 0.36
    assert np.median(image[85:95, 155:165]) > 0.85


def test_fade_darkens_steadily_to_black():
    passes = trace_against_background((0.3, 0.5, 0.9), [Plane((0, 0, -1), (0, 0, 1)), Sphere()])
    levels = [render_paint(passes, "watercolor", "--exposure", stops).mean() for stops in (0, -1, -2, -4, -6, -12)]
    assert levels == sorted(set(levels), reverse=True)
    assert levels[-1] < 70 / 255


@pytest.mark.parametrize("preset", PAINT_PRESETS)
def test_gray_stays_gray_in_white_light(preset):
    image = blur_interior(render_paint(trace_wall(create_bands(0, -1, -2, -3, -5), (0.4, 0.4, 0.4)), preset))
    assert np.percentile(np.abs(compute_oklab_chroma(decode_srgb(image))), 75) < 0.032


def test_shadow_under_blue_sky_shifts_in_hue():
    passes = trace_wall(create_bands(0, -2), (0.5, 0.5, 0.5))
    passes["DiffDir"][:, 160:] *= (0.85, 1, 1.3)
    passes = paint_albedo(passes, passes["DiffCol"])
    painted = compute_oklab_chroma(decode_srgb(render_paint(passes)[40:140, 180:270].mean((0, 1))))
    assert painted.imag < 1.5 * compute_oklab_chroma(passes["Combined"][0, -1]).imag < 0


@pytest.mark.parametrize("skin", [(0.75, 0.48, 0.38), (0.42, 0.24, 0.13), (0.1, 0.045, 0.025)])
def test_skin_keeps_its_hue_in_light_and_shadow(skin):
    passes = trace_against_background(0.2, [Sphere(radius=1.1, albedo=skin)], ambient=0.15)
    is_skin = binary_erosion(passes["IndexOB"][..., 0] == 1, iterations=6)
    assert np.percentile(measure_hue_error(gaussian_filter(render_paint(passes), (1, 1, 0))[is_skin], skin), 95) < 25


def test_blooms_avoid_rounded_forms():
    def measure_blooms(shape):
        passes = trace([shape], light=0.6)
        without, blooming = (render_paint(passes, "watercolor", "--set", f"blooms.contrast={contrast}",
                                          "--set", "blooms.amount=1") for contrast in (0, 2))
        return np.abs(blooming - without)[45:135, 115:205].max()

    skin = (0.75, 0.48, 0.38)
    assert measure_blooms(Sphere(radius=1.2, albedo=skin)) < 0.01 < 0.04 < measure_blooms(Plane(albedo=skin))


@pytest.mark.parametrize("preset, min_correlation", [("watercolor", 0.85), ("ink-wash", 0.85), ("wet", 0.8)])
def test_values_keep_their_order_across_hues_and_light(preset, min_correlation):
    random = np.random.default_rng(1)
    albedo = np.kron(random.uniform(0.1, 0.9, (6, 8, 3)) ** 2 * random.uniform(0.2, 1, (6, 8, 1)), np.ones((30, 40, 1)))
    passes = paint_albedo(trace_wall(np.kron(random.uniform(-3, 0, (6, 8)), np.ones((30, 40)))), albedo)
    painted = gaussian_filter(decode_srgb(render_paint(passes, preset)) @ LUMINANCE_WEIGHTS, 4)
    centers = np.s_[45:150:30, 60:280:40]
    rendered = passes["Combined"] @ LUMINANCE_WEIGHTS
    assert spearmanr(painted[centers].ravel(), rendered[centers].ravel())[0] > min_correlation


def test_plain_backdrop_is_one_pale_wash_unless_mode_is_paper():
    passes = trace_against_background((0.12, 0.12, 0.12))
    wash, paper = (render_paint(passes, "watercolor", *options)[30:150, 40:100]
                   for options in ([], ["--set", "background.mode=paper"]))
    assert 0.7 < wash.mean() < 0.93 and wash.mean(2).std() < 0.02
    assert np.abs(compute_oklab_chroma(decode_srgb(wash.mean((0, 1))))) < 0.02
    assert np.median(paper) > 0.97


@pytest.mark.parametrize("sky", [(0.2, 0.4, 0.9), (0.9, 0.35, 0.1), (0.15, 0.6, 0.3)])
def test_sky_keeps_its_hue(sky):
    passes = trace_against_background(np.linspace(0.6, 1, 180)[:, None, None] * sky, [Plane((0, 0, -1), (0, 0, 1))])
    assert measure_hue_error(render_paint(passes)[25:70, 40:280].mean((0, 1)), sky) < 15


@pytest.mark.parametrize("ink, sign", [(0.85, 0.1), (0.03, 0.7)])
def test_thin_lettering_survives(ink, sign):
    # Strokes are 4 canvas pixels wide, and as far apart.
    is_stroke = np.zeros((1080, 400), bool)
    is_stroke[520:560, 120:280] = np.kron(np.random.default_rng(2).random((10, 40)) < 0.3, np.ones((4, 4)))
    passes = trace([Plane()], Camera(focal=4, size=(400, 1080)), light=0.7)
    passes = paint_albedo(passes, np.where(is_stroke, ink, sign)[..., None] * (1, 1, 1))
    painted = render_paint(passes, "watercolor", *NO_MARGIN, "--set", "brush.miss=0").mean(2)
    assert compute_correlation(painted[520:560, 120:280], passes["DiffCol"][520:560, 120:280, 0]) > 0.8


def test_pale_clay_in_soft_light_is_shaded():
    passes = trace([Plane((0, 2, 0), albedo=(0.85,) * 3), Sphere(albedo=(0.85,) * 3)])
    passes["DiffDir"] = np.repeat(0.85 + 0.2 * passes["Normal"][..., 2:], 3, axis=2)
    image = render_paint(paint_albedo(passes, passes["DiffCol"])).mean(2)
    assert image[40:60, 145:175].mean() - image[120:140, 145:175].mean() > 0.12


@pytest.mark.parametrize("color", ["e4002b", "001f5b", "ffd100", "009a44"])
def test_pigment_keeps_its_hue_at_any_dilution(color):
    pigment = np.frombuffer(bytes.fromhex(color), np.uint8) / 255
    ramp = trace_wall(np.linspace(0, -8, 320), (0.5, 0.5, 0.5))
    palette = render_rgb(ramp, write_preset("[wash]\ndensity = 1.5\n", pigments=f"colors = #{color}\npull = 1"))[90]
    preset = write_preset(f"[glaze]\ncolor = #{color}\n{UNIFORM_GLAZE_KEYS}")
    glazes = np.array([render_rgb(trace_wall(-2), preset, "--set", f"glaze.density={density}")[90, 160]
                       for density in (0.1, 0.4, 1)])
    for tints in (palette, glazes):
        # In a paler tint, one 8-bit level changes the hue by several degrees.
        is_measurable = np.abs(compute_oklab_chroma(decode_srgb(tints))) > 0.02
        assert measure_hue_error(tints[is_measurable], decode_srgb(pigment)).max() < 12
        assert tints[0].min() > pigment.min() + 0.3
        assert tints[-1] == pytest.approx(pigment, abs=0.03)


def test_image_is_continuous_in_wetness():
    passes = trace_against_background((0.3, 0.5, 0.9), [Plane((0, 0, -1), (0, 0, 1)), Sphere(albedo=(0.6, 0.1, 0.1))])
    below, above = (render_paint(passes, "watercolor", "--set", f"water.wetness={value}") for value in (0.499, 0.501))
    assert np.abs(above - below).max() < 0.03
