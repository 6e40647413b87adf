"""Named masks, the selectors that shaders evaluate, and mix()."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from program import read_image, render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

SIZE = (240, 135)
CANVAS_PIXELS = 1080 / SIZE[1]  # per pixel
BLUE = (0.0284, 0.1878, 0.4621)  # #2f78b5
FLOOR, BLUE_BALL, RED_BALL = 1, 2, 3


@pytest.fixture(name="passes")
def write_scene():
    shapes = [Plane((0, 0, -0.5), (0, 0, 1), (0.5, 0.5, 0.5)), Sphere((-1, 0, 0), 0.6, BLUE),
              Sphere((1, 0, 0), 0.6, (0.6, 0.02, 0.04))]
    passes = trace(shapes, Camera(eye=(0, -5, 1), size=SIZE))
    save("scene.exr", passes, drop=("Pref",))
    return passes


def get_object(passes, index):
    return passes["IndexOB"][..., 0] == index


def write_preset(text):
    Path("test.ini").write_text(text)
    return "test.ini"


def render_mask(name, preset="[outline]"):
    return render_image("scene.exr", write_preset(preset), "--show-mask", name)[..., 0]


@pytest.mark.parametrize("selector, index", [("color:#2f78b5", BLUE_BALL), ("color:#2a6ca3", BLUE_BALL),
                                             ("hue:190..230", BLUE_BALL), ("hue:330..20", RED_BALL)])
def test_color_selectors_ignore_the_light(passes, selector, index):
    assert np.array_equal(render_mask(selector), get_object(passes, index))


def test_facing_selects_by_the_world_normal(passes):
    mask, height = render_mask("facing:up"), passes["Normal"][..., 2]
    assert mask[height > 0.83].min() == 1 and mask[height < 0.56].max() == 0


def test_luma_selects_by_the_rendered_brightness(passes):
    mask, luma = render_mask("luma:..0.4"), passes["Combined"] ** (1 / 2.2) @ (0.3, 0.59, 0.11)
    assert mask[luma < 0.37].min() == 1 and mask[luma > 0.46].max() == 0


def test_union_intersection_and_subtraction(passes):
    preset = ("[mask result]\nselect = mask:balls\nintersect = depth:..4.7\nsubtract = id:3\n"
              "[mask balls]\nselect = id:2..3\n")
    assert np.array_equal(render_mask("result", preset),
                          get_object(passes, BLUE_BALL) & (passes["Depth"][..., 0] <= 4.7))


@pytest.mark.parametrize("grow, feather", [(3, 0), (20, 0), (-8, 0), (2, 20), (5, 80)])
def test_grow_and_feather_follow_the_distance_to_the_border(passes, grow, feather):
    inside = get_object(passes, BLUE_BALL)
    distance = np.where(inside, 0.5 - ndimage.distance_transform_edt(inside),
                        ndimage.distance_transform_edt(~inside) - 0.5)
    ramp = np.clip(1 - (distance - grow + 0.5) / (feather + 1), 0, 1)
    mask = render_mask("m", f"[mask m]\nselect = id:2\ngrow = {grow * CANVAS_PIXELS}\n"
                            f"feather = {feather * CANVAS_PIXELS}")
    error = np.abs(mask - ramp * ramp * (3 - 2 * ramp))
    assert error[np.abs(distance - grow) > 1.2].max() < (0.05 if feather else 0.01)


def test_mix_interpolates_by_the_mask(passes):
    Image.fromarray(np.tile(np.repeat(np.uint8([0, 51, 255]), 80), (SIZE[1], 1))).save("levels.png")
    preset = write_preset("[fill]\ncolor = keyframes(1: #000, 9: mix(#0000ff, #ff0000, picture:levels.png), step)")
    image = render_image("scene.exr", preset, "--frames", 9)
    assert image[0, 40::80] == pytest.approx(np.array([[0, 0, 1], [0.2, 0, 0.8], [1, 0, 0]]), abs=0.003)
    assert render_image("scene.exr", preset, "--frames", 8).max() == 0


def test_mixed_strokes_equal_the_constant_on_each_side(passes):
    """These keys reach a sparse pass, through a list, a global and a stepped angle."""
    def render_hatch(spacing, angle, starts):
        return render_image("scene.exr", write_preset(f"[hatch]\nspacing = {spacing}\nangle = {angle}\n"
                                                      f"starts = {starts}"))

    Image.fromarray(np.tile(np.arange(SIZE[0]) >= 120, (SIZE[1], 1))).convert("L").save("right.png")
    outside, inside = (30, 0, "0.05 0.5 0.8"), (60, 40, "0.2 0.4 0.9")
    mixed = render_hatch(*(f"mix({a}, {b}, picture:right.png)" for a, b in zip(outside, inside)))
    left, right = render_hatch(*outside), render_hatch(*inside)
    assert np.abs(left - right).mean() > 0.02
    assert np.abs(mixed - np.hstack([left[:, :120], right[:, 120:]])).mean() < 0.0005


def test_changed_mask_is_not_up_to_date(passes):
    preset = "[mask m]\nselect = {}\n[fill]\ncolor = mix(#000, #fff, mask:m)"
    for selector, index in [("id:2", BLUE_BALL), ("id:3", RED_BALL), ("hue:190..230", BLUE_BALL)]:
        image = render_image("scene.exr", write_preset(preset.format(selector)), "--skip-existing")
        assert image[..., 0][get_object(passes, index)].mean() > 0.9


def test_selector_cannot_control_its_own_source(passes):
    preset = write_preset("[light]\ndirection = mix(1 0 0, 0 0 1, luma:0.5..)\n[render]")
    result = run_hatchwash("render", "scene.exr", "-p", preset, "-o", "out.png", code=2)
    assert "the selector 'luma:0.5..' is computed from a value that it controls" in result.stderr


@pytest.mark.parametrize("scale", [0.2, 3.4])
def test_mask_image_of_another_size_is_stretched(passes, scale):
    def compute_gradient(width, height):
        y, x = np.indices((height, width)) + 0.5
        return 0.6 * x / width + 0.4 * y / height

    Image.fromarray(np.uint8(255 * compute_gradient(*(round(scale * side) for side in SIZE)) + 0.5)).save("m.png")
    assert np.abs(render_mask("picture:m.png") - compute_gradient(*SIZE))[3:-3, 3:-3].max() < 0.005


def test_mask_sequence_holds_its_first_and_last_frames(passes):
    for frame, level in [(3, 51), (4, 204)]:
        Image.new("L", (8, 8), level).save(f"m.{frame}.png")
    run_hatchwash("render", "scene.exr", "--show-mask", "picture:m.#.png", "--frames", "2-5", "-o", "out#.png")
    assert [round(255 * read_image(f"out{frame}.png").mean()) for frame in range(2, 6)] == [51, 51, 204, 204]
