"""Drawing-on: a layer is absent at 0 and unchanged at 1, and in between it is neither a fade nor a wipe."""

from pathlib import Path

import numpy as np
import pytest

from program import read_image, render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

WET_LAYER = """#pragma layer tint wet "A uniform wash"
#include "api/pigment.glsl"
void draw(inout Composite composite) { add_pigment(composite, Quad(1), to_color_quad(vec3(0.5)), 1.0); }
"""
SETTINGS = "[preset]\nlayers = tint.glsl\n[paper]\ncolor = #fff\ngrain = 0\n[water]\nrim = 0\n[wobble]\namount = 0\n"


def render_darkness(layer, frames="1-5"):
    """Returns the constant image, and the frames of a reveal from frame 1 to frame 5."""
    shot = save("scene.exr", trace([Plane((0, 1, 0)), Sphere()], Camera(size=(160, 90)), light=0.15), drop=("Pref",))
    Path("tint.glsl").write_text(WET_LAYER)
    Path("test.ini").write_text(f"{SETTINGS}{layer}\n")
    constant = render_image(shot, "test.ini")
    Path("test.ini").write_text(f"{SETTINGS}{layer}\nreveal = keyframes(1: 0, 5: 1)")
    run_hatchwash("render", shot, "-p", "test.ini", "--frames", frames, "-o", "frame#.png")
    return 1 - constant[..., 1], [1 - read_image(path)[..., 1] for path in sorted(Path().glob("frame*.png"))]


@pytest.mark.parametrize("layer", ["[fill]", "[tint]", "[hatch]\nspacing = 60\nwidth = 20"])
def test_layer_grows_at_full_strength(layer):
    complete, frames = render_darkness(layer)
    assert frames[0].max() == 0 and np.abs(frames[4] - complete).max() < 0.005
    inked = complete > 0.9 * complete.max()
    areas = [np.mean(frame[inked] > 0.5 * complete[inked]) for frame in frames]
    assert np.diff(areas).min() > 0.03
    halfway = frames[2][inked] / complete[inked]
    assert np.mean((halfway < 0.1) | (halfway > 0.9)) > 0.6
    for half in [np.s_[:45], np.s_[45:], np.s_[:, :80], np.s_[:, 80:]]:
        assert 0.1 < frames[2][half].sum() / complete[half].sum() < 0.95


def test_wash_has_a_darker_front():
    complete, (halfway,) = render_darkness("[tint]", "3")
    assert halfway.max() > 1.2 * complete.max()


def test_reveal_order_comes_first():
    complete, (early,) = render_darkness("[fill]\nreveal_order = id:2", "2")
    is_sphere = np.hypot(*(np.indices(early.shape) - np.array([44.5, 79.5])[:, None, None])) < 34
    assert early[is_sphere].mean() > 0.15 * complete.mean() and early[~is_sphere].max() == 0
