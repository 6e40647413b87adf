import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt

from program import write_exr
from scenes import Camera, Plane, Sphere, save, trace

UNIFORM_OUTLINE = "[outline]\nnib = burin\nstray = 0\nvariation = 0\nshade = 0\nthinning = 0\n"
TALL_CAMERA = Camera(focal=4, size=(400, 1080))


def save_sphere(camera=TALL_CAMERA, **options):
    passes = trace([Plane((0, 3, 0)), Sphere(radius=0.5)], camera, light=1)
    inside = passes["IndexOB"][..., 0] == 2
    return save("sphere.exr", passes, **options), inside, 2 * np.sqrt(np.pi * inside.sum())


@pytest.mark.parametrize("mode, width", [("drawn", 0.4), ("drawn", 3), ("drawn", 12), ("sobel", 3)])
def test_line_has_its_width_in_every_direction(render_ink, mode, width):
    shot, inside, circumference = save_sphere()
    ink = render_ink(shot, UNIFORM_OUTLINE + f"mode = {mode}\nwidth = {width}")
    assert ink.sum() / circumference == pytest.approx(width, rel=0.15)
    distance = distance_transform_edt(inside) + distance_transform_edt(~inside)
    assert ink[distance > width / 2 + 3].max() < 0.02
    y, x = np.indices(ink.shape)
    sectors = np.histogram(np.arctan2(y - 539.5, x - 199.5), 60, weights=ink)[0]
    assert sectors.min() > 0.75 * sectors.mean()


@pytest.mark.parametrize("size", ["50%", "200%"])
def test_line_width_scales_with_the_image(render_ink, size):
    shot = save_sphere()[0]
    expected = render_ink(shot, UNIFORM_OUTLINE).mean()
    assert render_ink(shot, UNIFORM_OUTLINE, "--size", size).mean() == pytest.approx(expected, rel=0.1)


def test_grazing_floor_and_image_border_get_no_line(render_ink):
    floor = trace([Plane((0, 0, -0.05), (0, 0, 1))], Camera((0, 0, 0), (0, 1, -0.34), 4, TALL_CAMERA.size), light=1)
    assert 10 < floor["Depth"].max() < 1e9
    assert render_ink(save("floor.exr", floor), UNIFORM_OUTLINE).max() < 0.01


def test_albedo_and_object_edges_follow_their_parameters(render_ink):
    passes = trace([Plane()], TALL_CAMERA, light=1)
    passes["DiffCol"][300:] = 0.1
    passes["IndexOB"][700:] = 2
    shot = save("wall.exr", passes, drop=["Pref"])

    def find_lines(keys):
        ink = render_ink(shot, UNIFORM_OUTLINE + keys)[:, 20:-20]
        return [ink[row - 6:row + 6].sum(0).mean() > 0.8 for row in (300, 700)]

    assert find_lines("") == [True, False]
    assert find_lines("marks = 0\nobjects = 1") == [False, True]


def test_mask_keeps_or_drops_the_whole_outline_of_its_object(render_ink):
    shot = save_sphere(drop=["Pref"])[0]
    unmasked = render_ink(shot, UNIFORM_OUTLINE)
    assert render_ink(shot, UNIFORM_OUTLINE + "only = id:2").sum() > 0.97 * unmasked.sum()
    assert render_ink(shot, UNIFORM_OUTLINE + "except = id:2").sum() < 0.03 * unmasked.sum()


def test_weight_mask_scales_the_width(render_ink):
    weight = np.where(np.arange(1080) < 540, 1.0, 0.4)[:, None] * np.ones(400)
    write_exr("weight.exr", {"Y": weight})
    ink = render_ink(save_sphere()[0], UNIFORM_OUTLINE + "weight = picture:weight.exr")
    assert ink[540:].sum() / ink[:540].sum() == pytest.approx(0.4, abs=0.06)


@pytest.mark.parametrize("degrees", [0, 28])
def test_construction_lines_overshoot_corners(render_ink, degrees):
    y, x = np.indices((1080, 400)) - np.array([539.5, 199.5])[:, None, None]
    rotated = (x + 1j * y) * np.exp(1j * np.radians(degrees))
    outside_distance = np.maximum(abs(rotated.real), abs(rotated.imag)) - 110
    passes = trace([Plane()], TALL_CAMERA, light=1)
    passes["Depth"][outside_distance < 0] = 2
    card = save("card.exr", passes, drop=["Position", "Pref"])
    plain, with_overshoot = (render_ink(card, UNIFORM_OUTLINE + keys) for keys in ("", "overshoot = 12"))
    assert plain[outside_distance > 4].max() < 0.02 and with_overshoot[outside_distance > 20].max() < 0.02
    corners = [(rotated.real * i > 105) & (rotated.imag * j > 105) & (outside_distance > 5)
               for i in (-1, 1) for j in (-1, 1)]
    assert all(with_overshoot[corner].max() > 0.5 for corner in corners)


def test_curve_gets_construction_lines_only_with_double(render_ink):
    shot = save("sphere.exr", trace([Plane((0, 3, 0)), Sphere(radius=0.22)], TALL_CAMERA, light=1))
    plain = render_ink(shot, UNIFORM_OUTLINE).sum()
    assert render_ink(shot, UNIFORM_OUTLINE + "overshoot = 12").sum() < 1.02 * plain
    assert render_ink(shot, UNIFORM_OUTLINE + "double = 5").sum() > 1.2 * plain


def test_subpixel_wire_is_one_continuous_line(render_ink):
    passes = trace([Plane()], TALL_CAMERA, light=1)
    y, x = np.indices((1080, 400))
    distance = abs(x - 150 - 0.07 * y)[..., None]
    coverage = 0.4 * (1 - distance).clip(0)
    for name in "Normal", "DiffCol", "DiffDir":
        passes[name] = passes[name] * coverage
    passes["Combined"] = 1 - 0.7 * coverage * np.ones(3)
    passes["Depth"] = np.where(distance < 0.2, passes["Depth"], 1e10)
    widths = render_ink(save("wire.exr", passes, drop=["Position", "Pref", "IndexOB"]), UNIFORM_OUTLINE)[20:-20].sum(1)
    assert np.maximum(widths[1:], widths[:-1]).min() > 0.5 * widths.mean() and 0.5 < widths.mean() < 2


def test_specular_noise_on_a_dark_surface_draws_no_lines(render_ink):
    passes = trace([Plane(albedo=(0.12, 0.05, 0.02))], TALL_CAMERA, light=0.2)
    passes["Combined"] += 0.04 * np.random.default_rng(1).exponential(size=(1080, 400, 1))
    assert render_ink(save("wood.exr", passes), UNIFORM_OUTLINE).mean() < 0.002
