"""LUTs, brush images, and the limit on what one pass reads."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

MAX_PASS_INPUTS = 48


def write_preset(text):
    Path("test.ini").write_text(text)
    return "test.ini"


def write_sphere():
    return save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))


@pytest.mark.parametrize("with_3d_table", [False, True])
def test_1d_lut_keeps_its_resolution_near_black(with_3d_table):
    levels = np.array([1, 2, 3, 10, 128, 254])
    srgb = np.repeat(levels / 255, 4)
    light = np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    shot = save("steps.exr", trace([Plane(albedo=(1, 1, 1))], Camera(size=(24, 4)), light=np.tile(light, (4, 1))))
    rows = [f"{value} {value} {value}" for value in np.linspace(0, 1, 1024) ** (1 / 2.4)]
    identity = [f"{i & 1} {i >> 1 & 1} {i >> 2}" for i in range(8)]
    lines = ["LUT_1D_SIZE 1024", "LUT_3D_SIZE 2", *rows, *identity] if with_3d_table else ["LUT_1D_SIZE 1024", *rows]
    Path("gamma.cube").write_text("\n".join(lines))
    image = render_image(shot, write_preset("[render]\nlut = gamma.cube"))
    assert image[2, 2::4, 1] * 255 == pytest.approx(255 * (levels / 255) ** (1 / 2.4), abs=1)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_black_brush_image_without_a_fourth_brush_adds_no_paint(mode):
    shot = save("wall.exr", trace([Plane()], Camera(size=(64, 36))))
    preset = write_preset("[brushes]\npicture = brush.png")
    Image.new("RGBA", (8, 8), (0, 0, 0, 0)).save("brush.png")
    expected = render_image(shot, preset)
    Image.new("RGBA", (8, 8), (0, 0, 0, 200)).save("brush.png")
    assert np.abs(render_image(shot, preset) - expected).max() > 0.1
    Image.new(mode, (8, 8), "black").save("brush.png")
    assert np.array_equal(render_image(shot, preset), expected)


def write_masked_layers(layer_count):
    """Only the last layer's mask contains the sphere. Each mask is one input; the layers share two more."""
    layers = [f"[ruling n{i}]\nwidth = 5\ncolor = #f00\nonly = depth:{10 + i}..100" for i in range(layer_count - 1)]
    layers.append("[ruling last]\nwidth = 5\ncolor = #00f\nonly = depth:1..9")
    return write_preset("\n".join(["[paper]\nrelief = 0\n[wobble]\namount = 0", *layers]))


def test_layers_with_the_maximum_number_of_inputs_are_drawn():
    image = render_image(write_sphere(), write_masked_layers(MAX_PASS_INPUTS - 2))
    assert image[18, 32] == pytest.approx([0, 0, 1], abs=0.01)


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_one_more_input_is_a_usage_error(options):
    preset = write_masked_layers(MAX_PASS_INPUTS - 1)
    result = run_hatchwash("render", write_sphere(), "-p", preset, "-o", "out.png", *options, code=2)
    assert f"the limit is {MAX_PASS_INPUTS}" in result.stderr
