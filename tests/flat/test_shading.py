"""The shared denoiser, through the one layer that shows its result directly."""

import numpy as np
import pytest

from scenes import Plane, trace
from test_two_tone import SHADOW, STOPS, find_border_columns, render_layers


@pytest.mark.parametrize("stops", [0, -6])
def test_shadow_border_is_stable_under_render_noise_at_any_level(stops):
    layer = SHADOW.replace("threshold = -1", f"threshold = {stops - 1}") + "distortion = 0\n"
    images = []
    for seed in range(2):
        noise = np.random.default_rng(seed).gamma(6, 1 / 6, STOPS.shape)  # about 0.6 stops
        images.append(render_layers(trace([Plane()], light=2 ** (STOPS + stops) * noise), layer))
    assert np.abs(images[0] - images[1]).mean() < 0.004
    assert np.abs(np.median(find_border_columns(images[0])) - 160) < 25


def test_thin_shadow_survives_in_a_clean_render():
    light = np.ones(STOPS.shape)
    light[:, 100:103] = 0.1
    image = render_layers(trace([Plane()], light=light), SHADOW + "distortion = 0\n")[..., 1]
    assert image[:, 101].max() < 0.9 and image[:, :97].min() == image[:, 106:].min() == 1
