"""The layers of two-tone, each alone on an analytic scene; and LUTs."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from program import render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace, normalize

BASE_SETTINGS = """[paper]
color = #ffffff
grain = 0
[wobble]
amount = 0
[water]
rim = 0
transparency = 0
"""
SHADOW = "[shadow]\ncolor = #a090d0\nthreshold = -1\nsoftness = 0.6\nturbulence = 0\nmiss = 0\nadapt = 0\n"
STOPS = np.broadcast_to(np.linspace(1, -3, 320), (180, 320))


def render_layers(passes, layers, *options):
    Path("preset.ini").write_text(BASE_SETTINGS + layers)
    return render_image(save("shot.exr", passes, drop=["Pref"]), "preset.ini", *options)


def to_absorbance(color):
    return -np.log(np.maximum(color, 1e-3))


def find_border_columns(image):
    return (image[..., 1] < 0.9).argmax(axis=1)


def test_shadow_is_one_color_with_a_darker_rim_of_the_same_hue():
    image = render_layers(trace([Plane()], light=2 ** STOPS), SHADOW + "distortion = 0\n")
    assert find_border_columns(image) == pytest.approx(160, abs=6)
    assert (image[:, :150] == 1).all()
    assert np.abs(image[:, 220:] - np.array([0xA0, 0x90, 0xD0]) / 255).max() < 0.015
    rim, inside = to_absorbance(image[90, 170]), to_absorbance(image[90, 260])
    assert rim.mean() > 1.25 * inside.mean()
    assert normalize(rim) == pytest.approx(normalize(inside), abs=0.02)


def test_noise_or_a_normal_map_distorts_the_border():
    passes = trace([Plane()], light=2 ** STOPS)
    assert find_border_columns(render_layers(passes, SHADOW + "distortion = 0.15\n")).std() > 5
    Image.new("RGB", (8, 8), (128 - 21, 128 + 21, 250)).save("normal.png")
    border = find_border_columns(render_layers(passes, SHADOW + "distortion = 0.5\nnormal_map = normal.png\n"))
    assert border == pytest.approx(200, abs=6)


def test_render_noise_leaves_no_specks():
    noise = 2 ** np.random.default_rng(1).normal(0, 0.8, STOPS.shape)
    passes = trace([Plane()], light=np.where(STOPS > -1, 1, 0.2) * noise)
    image = render_layers(passes, SHADOW + "distortion = 0\n")[..., 1]
    assert (image[:, :150] < 0.95).mean() < 0.001 and (image[:, 170:] > 0.7).mean() < 0.001


@pytest.mark.parametrize("exposure", [-2, 2])
def test_threshold_adapts_to_a_dim_or_bright_shot(exposure):
    passes = trace([Plane()], light=np.where(STOPS > -1, 1, 0.15) * 2.0 ** exposure)
    image = render_layers(passes, "[shadow]\ndistortion = 0\nadapt = 1\n")
    assert image[:, :150].min() == 1
    assert image[:, 170:, 0].max() < 0.85


@pytest.mark.parametrize("eye", [(0, -7, 0), (3, -5, 3)])
def test_fresnel_follows_the_viewing_angle_and_its_mask(eye):
    camera = Camera(eye=eye)
    passes = trace([Sphere((-1.2, 0, 0)), Sphere((1.2, 0, 0))], camera)
    layer = "[fresnel]\nonly = id:1\ncolor = #80c0ff\nthreshold = 0.3\nsoftness = 0.15\ndistortion = 0\n"
    image = render_layers(passes, layer)
    grazing, ids = 1 + (passes["Normal"] * normalize(camera.compute_rays())).sum(-1), passes["IndexOB"][..., 0]
    first, ink = ndimage.binary_erosion(ids == 1), to_absorbance(image[..., 0])
    assert ink[first & (grazing < 0.26)].max() == 0
    assert ink[first & (grazing > 0.46)] == pytest.approx(to_absorbance(0.5), abs=0.04)
    assert ink[first & (grazing > 0.32) & (grazing < 0.35)].mean() > 1.2 * to_absorbance(0.5)
    assert ink[~ndimage.binary_dilation(ids == 1)].max() == 0


def test_fresnel_without_a_mask_applies_only_to_metal():
    passes = trace([Sphere((-1.2, 0, 0), albedo=(0, 0, 0)), Sphere((1.2, 0, 0))])
    passes["Combined"][passes["IndexOB"][..., 0] == 1] = 0.3
    image = render_layers(passes, "[fresnel]\nglints = 0\n")
    assert (image[:, :160, 0] < 0.9).sum() > 1000
    assert image[:, 160:].min() == 1


def test_each_brush_channel_has_its_own_color_opacity_and_scale():
    # Channel n is a band in the nth quarter of the tile, so each appears alone somewhere in the image.
    x = np.arange(64)
    bands = np.stack([(x >= 16 * n + 2) & (x < 16 * n + 14) for n in range(4)], -1)
    Image.fromarray(np.uint8(255 * np.tile(bands, (64, 1, 1)))).save("bands.png")
    colors = np.array([(0.5, 1, 1), (1, 0.5, 1), (1, 1, 0.5), (0.6, 0.7, 0.8)])

    def render_row(opacities, scales=(1, 1, 1, 1)):
        layer = ("[brushes]\npicture = bands.png\nprojection = screen\nsize = 960\n"
                 f"colors = {' '.join('#%02x%02x%02x' % tuple(np.uint8(255 * color)) for color in colors)}\n"
                 f"opacities = {' '.join(map(str, opacities))}\nscales = {' '.join(map(str, scales))}\n")
        return to_absorbance(render_layers(trace([Plane()]), layer)[90])

    full, opacities = render_row((1, 1, 1, 1)), np.array([0.2, 0, 0.7, 0.5])
    gain = full[20, 0] / to_absorbance(0.5)
    assert gain == pytest.approx(1, abs=0.12)
    assert full[20:160:40] == pytest.approx(gain * to_absorbance(colors), abs=0.03)
    assert render_row(opacities)[20:160:40] == pytest.approx(opacities[:, None] * full[20:160:40], abs=0.03)

    scales, columns = np.array([0.5, 2, 1, 0.7]), np.arange(320) + 0.5
    phases = (columns[:, None] / (160 * scales)) % 1 * 4 - np.arange(4)
    is_far_from_edge = (np.abs(np.abs(phases - 0.5) - 0.375) > 0.2).all(axis=1)
    expected = gain * (np.abs(phases - 0.5) < 0.375) @ to_absorbance(colors)
    assert np.abs(render_row((1, 1, 1, 1), scales) - expected)[is_far_from_edge].max() < 0.1


def test_leaves_keep_their_shapes_without_halos():
    rng = np.random.default_rng(3)
    leaves = [Sphere((x, 0, z), 0.08, (0.05, 0.2, 0.03)) for x, z in rng.uniform(-1.2, 1.2, (30, 2))]
    wall = Plane((0, 2, 0), albedo=(0.7, 0.6, 0.4))
    layers = "[air]\nhaze = 0\n[flat]\nturbulence = 0\nmiss = 0\n[shadow]\n"
    passes = trace([wall, *leaves], light=1)
    image, leaf_mask = render_layers(passes, layers), passes["IndexOB"][..., 0] > 1
    assert np.abs(image - render_layers(trace([wall], light=1), layers))[~leaf_mask].max() < 0.03
    assert image[leaf_mask, 0].max() < 0.7


def test_lut_grades_the_layers_below_it():
    steps = np.linspace(0, 1, 17)
    rows = [f"{b:.6f} {g * g:.6f} {1 - r:.6f}" for b in steps for g in steps for r in steps]
    Path("grade.cube").write_bytes("\r\n".join(['TITLE "Grade"', "LUT_3D_SIZE 17", *rows]).encode())
    passes = trace([Sphere(albedo=(0.8, 0.4, 0.1))])
    red, green, blue = np.moveaxis(render_layers(passes, "[flat]\n"), 2, 0)
    graded = render_layers(passes, "[flat]\n[lut]\nfile = grade.cube\n")
    assert np.abs(graded - np.dstack([blue, green ** 2, 1 - red])).max() < 0.01

    Path("grade.cube").write_text("\n".join(["LUT_3D_SIZE 17", *rows[:100]]))
    message = run_hatchwash("render", "shot.exr", "-p", "preset.ini", "-o", "truncated.png", code=2).stderr
    assert "grade.cube" in message and "Found 100, expected 4913" in message
