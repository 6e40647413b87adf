"""The presets for print, and the layers and keys that only they use."""

import numpy as np
import pytest
from scipy.ndimage import find_objects, label

from program import render_image
from scenes import Camera, Plane, save, trace

CAMERA = Camera(focal=4, size=(400, 1080))


def save_light_ramp():
    passes = trace([Plane()], CAMERA, light=1)
    light = np.geomspace(1.5, 0.02, 1080)[:, None, None]
    passes["DiffDir"] = passes["DiffDir"] * light
    passes["Combined"] = passes["Combined"] * light
    return save("ramp.exr", passes)


@pytest.mark.parametrize("degrees, is_drawn", [(15, False), (40, True)])
def test_crease_angle_selects_the_creases(degrees, is_drawn):
    x, y = np.sin(np.radians(degrees / 2)), np.cos(np.radians(degrees / 2))
    shot = save("fold.exr", trace([Plane(normal=(x, -y, 0)), Plane(normal=(-x, -y, 0))], CAMERA, light=1))
    ink = 1 - render_image(shot, "line", "--set", "outline.crease_angle=25")[..., 1]
    assert ink.sum(1).mean() == pytest.approx(1.1 if is_drawn else 0, abs=0.25)


def test_screentone_has_pure_dots_at_its_ruling_in_flat_levels():
    ink = 1 - render_image(save_light_ramp(), "manga", "--set", "screentone.ruling=12", "--set", "screentone.angle=0",
                           "--set", "screentone.covers=0.15,0.4", "--set", "blacks.start=2")[..., 1]
    assert set(np.unique(ink)) == {0, 1}
    levels = ink.reshape(135, -1).mean(1)  # 12 lines per inch at 96 dpi are 8 pixels apart
    errors = abs(levels[:, None] - [0, 0.15, 0.4])
    assert (errors.min(1) < 0.025).mean() > 0.97 and set(errors.argmin(1)) == {0, 1, 2}
    assert label(ink[-80:])[1] == 10 * 50


def test_shade_lines_have_one_width_and_halve_their_spacing():
    ink = 1 - render_image(save_light_ramp(), "technical")[..., 1]
    counts = set()
    for row in ink[::20, 8:-8]:
        lines = find_objects(label(row > 0.02)[0])
        counts.add(len(lines))
        assert all(row[line].sum() == pytest.approx(1.1, abs=0.05) for line in lines[1:-1])
    assert {0, 16, 32, 64} <= counts
