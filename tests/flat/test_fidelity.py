"""two-tone keeps the scene's time of day, its grays, its hues and its backdrop."""

import numpy as np
import pytest

from program import render_image
from scenes import Plane, Sphere, save, trace


def render_two_tone(passes, *options):
    return render_image(save("shot.exr", passes, drop=["Pref"]), "two-tone", *options)


def render_backdrop(color, *options):
    passes = trace([Sphere((1.5, 0, 0), 0.5)])
    passes["Combined"][passes["IndexOB"][..., 0] == 0] = color
    return render_two_tone(passes, *options)[:, :200]


def test_less_light_is_never_lighter():
    levels = [render_two_tone(trace([Plane(albedo=(0.4, 0.4, 0.4))], light=light)).mean() for light in (1, 0.05, 0.002)]
    assert levels[0] > 0.75 and levels[1] < 0.55 and levels[2] < 0.3


@pytest.mark.parametrize("albedo", [(0.7, 0.45, 0.35), (0.12, 0.06, 0.035)], ids=["pale skin", "dark skin"])
def test_shadow_keeps_the_order_of_the_color_channels(albedo):
    red, green, blue = render_two_tone(trace([Plane(albedo=albedo)], light=0.25)).mean(axis=(0, 1))
    assert red > 1.1 * green and green > blue


def test_gray_in_shadow_has_only_a_tint():
    assert np.ptp(render_two_tone(trace([Plane(albedo=(0.4, 0.4, 0.4))], light=0.25)).mean(axis=(0, 1))) < 0.06


def test_plain_backdrop_is_one_pale_wash_and_a_night_sky_is_dark():
    backdrop = render_backdrop((0.1, 0.11, 0.13))
    assert backdrop.mean() > 0.85 and backdrop[..., 1].std() < 0.02
    assert render_backdrop((0.004, 0.008, 0.024)).mean() < 0.3
    assert render_backdrop((0, 0, 0)).mean() > 0.95


def test_background_mode_paper_leaves_a_night_sky_bare():
    assert render_backdrop((0.004, 0.008, 0.024), "--set", "background.mode=paper").mean() > 0.95
