"""What all presets share: masks, lights, the paper, the wobble and alpha."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

SPHERE_SCENE = [Plane((0, 3, 0)), Sphere()]


def write_preset(text):
    Path("preset.ini").write_text(text)
    return "preset.ini"


def test_layer_respects_its_mask_and_takes_the_albedo():
    passes = trace([Plane((0, 3, 0)), Sphere(albedo=(0.1, 0.2, 0.9))], light=0.15)
    inside = passes["IndexOB"][..., 0] == 2
    preset = write_preset("[paper]\ncolor = #fff\ngrain = 0\n[hatch]\nonly = depth:0..6\nlocal = 1\n"
                          "[hatch wall]\nexcept = depth:0..6\ncolor = #f00")
    image = render_image(save("sphere.exr", passes), preset)
    sphere_ink, wall_ink = (1 - image[mask].mean(0) for mask in (inside, ~inside))
    assert sphere_ink[0] > 3 * sphere_ink[2] > 0
    assert wall_ink[0] == 0 and wall_ink[1] > 0.1


@pytest.mark.parametrize("direction, lit_side", [("-1, 0, 0", -1), ("1, 0, 0", 1)])
def test_light_layers_replace_the_rendered_light(direction, lit_side):
    passes = trace([Sphere(albedo=(0.5,) * 3)], sun=(0, 0, 1))
    image = render_image(save("sphere.exr", passes), write_preset(
        f"[tone]\nambient = 0.1\n[light]\ndirection = {direction}\nspecular = 0\n[render]"))
    inside = passes["IndexOB"][..., 0] == 1
    expected = 0.5 * (0.1 + np.maximum(lit_side * passes["Normal"][..., 0], 0))
    assert abs(image[..., 1] - (1.055 * expected ** (1 / 2.4) - 0.055))[inside].max() < 0.015


def test_highlight_is_at_the_half_vector():
    passes = trace([Sphere(albedo=(0.1,) * 3)], Camera((0, -50, 0), focal=10))
    preset = write_preset("[light]\ndirection = 0, 0, 1\ngloss = 200\n[render]")
    image = render_image(save("sphere.exr", passes), preset)
    brightest = np.argmax(image[..., 1] * (passes["IndexOB"][..., 0] == 1))
    assert passes["Normal"].reshape(-1, 3)[brightest] == pytest.approx((0, -0.707, 0.707), abs=0.04)


def test_paper_is_fixed_to_the_screen_does_not_tile_and_scales_with_grain():
    text = "[paper]\ncolor = #808080\nsurface = rough\nrelief = 2\n"
    shots = (save("sphere.exr", trace(SPHERE_SCENE, Camera(eye))) for eye in ((0, -5, 0), (2, -4, 1)))
    first, moved = (render_image(shot, write_preset(text), "--size", "1280x720")[..., 1] for shot in shots)
    assert np.array_equal(first, moved) and first.std() > 0.02
    autocorrelation = np.fft.irfft2(abs(np.fft.rfft2(first - first.mean())) ** 2) / first.var() / first.size
    autocorrelation[np.ix_(range(-20, 20), range(-20, 20))] = 0
    assert autocorrelation.max() < 0.05
    assert render_image("sphere.exr", write_preset(text + "grain = 0")).std((0, 1)).max() < 1e-3


def test_scan_replaces_the_paper_texture():
    stripes = 128 + 8 * np.sin(np.arange(256) * np.pi / 16) * np.ones((256, 1))
    Image.fromarray(stripes.astype(np.uint8)).save("scan.png")
    preset = write_preset("[paper]\ncolor = #808080\nscan = scan.png\nrelief = 2")
    image = render_image(save("sphere.exr", trace(SPHERE_SCENE)), preset)[..., 1]
    assert image.std(1).mean() > 0.02 and image.std(0).mean() < 0.002


def test_wobble_is_held_and_then_changes_slightly():
    shot = save("sphere.exr", trace(SPHERE_SCENE))
    frames = [render_image(shot, "ink", "--frames", frame, out=f"{frame}.png") for frame in (1, 2, 3)]
    assert np.array_equal(frames[0], frames[1])
    assert 0 < abs(frames[2] - frames[1]).mean() < 0.02
    without_wobble = [render_image(shot, "ink", "--frames", frame, "--set", "wobble.amount=0", out=f"{frame}.png")
                      for frame in (2, 9)]
    assert np.array_equal(*without_wobble)
    assert not np.array_equal(without_wobble[0], render_image(shot, "ink", "--seed", "5", "--set", "wobble.amount=0"))


@pytest.mark.parametrize("option", ["--transparent", "--transparent=background"])
def test_transparent_image_over_white_equals_the_opaque_image(option):
    passes = trace([Sphere()])
    shot, white_paper = save("sphere.exr", passes), ("--set", "paper.color=#fff", "--set", "paper.grain=0")
    opaque, transparent = render_image(shot, "ink", *white_paper), render_image(shot, "ink", *white_paper, option)
    alpha = transparent[..., 3:]
    assert abs(transparent[..., :3] * alpha + 1 - alpha - opaque[..., :3]).max() < 0.01
    assert alpha[:20].max() == 0
    assert (alpha[passes["IndexOB"] == 1].min() == 1) == option.endswith("background")


def test_uv_projection_without_a_uv_pass_is_an_error():
    shot = save("sphere.exr", trace(SPHERE_SCENE))
    result = run_hatchwash("render", shot, "--set", "hatch.projection=uv", "-o", "a.png", code=3)
    assert "UV" in result.stderr
