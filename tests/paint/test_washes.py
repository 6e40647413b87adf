"""Single wet layers, on walls with known lighting."""

import numpy as np
import pytest

from paint_helpers import (LUMINANCE_WEIGHTS, UNIFORM_GLAZE_KEYS, create_bands, decode_srgb, measure_hue_error,
                           render_rgb, to_absorbance, trace_wall, write_preset)
from scenes import Plane, Sphere, trace

BLUE, YELLOW = np.array([0x99, 0xbb, 0xee]) / 255, np.array([0xff, 0xdd, 0x88]) / 255


def format_glaze(name, color, threshold, extra_keys=""):
    return f"[glaze {name}]\ncolor = {color}\nthreshold = {threshold}\ndensity = 1\n{UNIFORM_GLAZE_KEYS}{extra_keys}\n"


def test_overlapping_glazes_multiply():
    preset = write_preset(format_glaze("a", "#9be", -1) + format_glaze("b", "#fd8", -3))
    image = render_rgb(trace_wall(create_bands(0, -2, -4, -4)), preset)
    assert image[90, 30] == pytest.approx([1, 1, 1], abs=0.005)
    assert image[90, 120] == pytest.approx(BLUE, abs=0.01)
    assert image[90, 250] == pytest.approx(BLUE * YELLOW, abs=0.01)


def test_rim_has_strength_and_hue_of_its_glaze():
    preset = write_preset(format_glaze("a", "#9be", -1, "rim = 2") + format_glaze("b", "#fd8", -3, "rim = 0"),
                          water="wetness = 0\ntransparency = 0")
    row = to_absorbance(render_rgb(trace_wall(create_bands(0, -2, -4, -4)), preset))[90]
    interior, rim = row[120], row[70 + row[70:90].sum(1).argmax()]
    assert rim.sum() > 1.15 * interior.sum()
    assert rim / rim.sum() == pytest.approx(interior / interior.sum(), abs=0.02)
    assert row[150:180].sum(1).max() < 1.03 * row[250].sum()


def test_threshold_moves_glaze_edge_but_not_density_variation():
    passes = trace_wall(create_bands(-1.5, -4))
    high_threshold, low_threshold = (
        render_rgb(passes, write_preset(f"[glaze]\nthreshold = {stops}\nlocal = 0\n"))[..., 0] for stops in (-1, -2))
    assert high_threshold[:, :140].max() < 0.95 and low_threshold[:, :140].min() == 1
    assert high_threshold[:, 180:].std() > 0.01
    assert np.abs(high_threshold - low_threshold)[:, 180:].max() < 0.005


def test_palette_shifts_hue_and_zero_saturation_gives_gray():
    layers, passes = format_glaze("a", "#9be", -1), trace_wall(-2)
    shifted = render_rgb(passes, write_preset(layers, pigments="colors = #88f #f80 #223\npull = 1"))[90, 160]
    assert measure_hue_error(shifted, decode_srgb(np.array([0x88, 0x88, 0xff]) / 255)) < 5
    assert shifted @ LUMINANCE_WEIGHTS == pytest.approx(BLUE @ LUMINANCE_WEIGHTS, abs=0.04)
    gray = render_rgb(passes, write_preset(layers, pigments="saturation = 0"))[90, 160]
    assert np.ptp(gray) < 0.005 and gray[0] < 0.8


def test_granulation_appears_only_in_painted_pixels():
    preset = write_preset(format_glaze("a", "#9be", -1), paper="color = #fff\nrelief = 0\nmottle = 0\nscale = 4")
    image = render_rgb(trace_wall(create_bands(0, -2)), preset)
    assert image[:, :140].min() == 1
    assert image[:, 200:, 0].std() > 0.01


def test_wash_mask_applies_to_later_wet_layers():
    passes = trace([Plane((0, 2, 0), albedo=(0.1, 0.3, 0.6)), Sphere(albedo=(0.3, 0.05, 0.05))])
    image = render_rgb(passes, "watercolor", "--set", "wash.except=id:2", "--set", "paper.grain=0", "--set",
                       "paper.color=#fff", drop=["Pref"])
    y, x = np.indices(image.shape[:2])
    radius = np.hypot(x - 159.5, y - 89.5)
    assert image[radius < 60].min() > 0.99
    assert image[(radius > 70) & (radius < 80)].mean() < 0.85


def test_holes_expose_small_fraction_of_paper():
    def measure_bare_fraction(holes):
        preset = write_preset(format_glaze("a", "#9be", -1, f"holes = {holes}"))
        return (render_rgb(trace_wall(-2), preset, "--size", "1280x720").min(2) > 0.95).mean()

    assert measure_bare_fraction(0) == 0
    assert 0.01 < measure_bare_fraction(0.5) < 0.1 < measure_bare_fraction(1) < 0.4
