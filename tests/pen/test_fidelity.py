"""The pen presets keep what the render shows: its time of day, its backdrop, its thin lines and its shading."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from measurement import SIZE, create_camera
from scenes import Plane, Sphere, save, trace

ROWS, COLUMNS = np.indices(SIZE[::-1])
GROUND = Plane((0, 0, -0.7), (0, 0, 1), (0.3, 0.3, 0.3))


def set_background(passes, color):
    passes["Combined"][passes["IndexOB"][..., 0] == 0] = color
    return passes


def save_painted_wall(albedo, light):
    """`albedo` is a gray image."""
    passes = trace([Plane()], create_camera(), light=light)
    passes["DiffCol"] = np.dstack([albedo] * 3)
    passes["Combined"] = passes["DiffCol"] * passes["DiffDir"]
    return save("wall.exr", passes)


@pytest.mark.parametrize("preset", ["ink", "pencil", "tonal-hatch"])
def test_night_is_dark_and_lamps_are_paper(render_ink, preset):
    passes = trace([GROUND, Sphere((0, 0, 0.5), 0.1, (0, 0, 0))], create_camera(), light=0.02)
    passes["Combined"][passes["IndexOB"][..., 0] == 2] = 6
    ink = render_ink(save("night.exr", set_background(passes, (0.006, 0.01, 0.03))), preset)
    assert ink[:250].mean() > 0.55
    assert ink[800:].mean() > 0.55
    assert ink[370:390, 190:210].mean() < 0.1


@pytest.mark.parametrize("color", [(0.12, 0.12, 0.12), (0.35, 0.4, 0.5), (0.5, 0.2, 0.15)])
def test_plain_backdrop_is_paper_unless_the_preset_forces_a_sky(render_ink, color):
    shot = save("backdrop.exr", set_background(trace([Sphere(radius=0.3)], create_camera()), color))
    assert render_ink(shot, "ink")[:380].mean() < 0.002
    assert render_ink(shot, "ink", "--set", "background.mode=sky")[:380].mean() > 0.03


def test_thin_dark_line_is_drawn_once_and_strokes_keep_clear(render_ink):
    distance = np.hypot(ROWS - 540, np.maximum(abs(COLUMNS - 200) - 50, 0))
    ink = render_ink(save_painted_wall(np.where(distance <= 1, 0.3, 0.7), light=0.33), "ink")
    assert ink[distance < 1].mean() > 0.85
    assert ink[(distance > 2) & (distance < 10)].mean() < 0.3 * ink[distance > 80].mean()


@pytest.mark.parametrize("preset", ["ink", "tonal-hatch"])
def test_thin_light_lines_stay_paper_where_they_cross(render_ink, preset):
    distance = np.minimum(abs(ROWS % 40 - 20), abs(COLUMNS % 40 - 20))
    ink = render_ink(save_painted_wall(np.where(distance <= 1, 0.8, 0.15), light=0.8), preset)
    is_interior = (abs(ROWS - 540) < 500) & (abs(COLUMNS - 200) < 160)
    assert ink[(distance == 0) & is_interior].max() < 0.15
    assert ink[(distance == 2) & is_interior].mean() > 0.6


def test_outline_masks_apply_to_thin_lines(render_ink):
    shot = save_painted_wall(np.where(ROWS % 40 == 20, 0.4, 0.8), light=1)
    assert render_ink(shot, "ink")[20::40].mean() > 0.8
    assert render_ink(shot, "ink", "--set", "outline.only=facing:up")[20::40].mean() < 0.02


def test_soft_albedo_patch_gets_no_outline(render_ink):
    patch = gaussian_filter(1.0 * (np.hypot(ROWS - 540, COLUMNS - 200) < 30), 5)
    assert render_ink(save_painted_wall(0.8 - 0.3 * patch, light=1), "ink").max() < 0.05


def test_pale_clay_is_shaded_under_bright_ambient_light(render_ink):
    passes = trace([Sphere(radius=0.55)], create_camera(), sun=(-1, -0.3, 0.3), ambient=0.75)
    ink = render_ink(save("clay.exr", passes), "ink")
    assert ink[500:580, 50:130].mean() < 0.005
    assert ink[500:580, 280:350].mean() > 0.08
