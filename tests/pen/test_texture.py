"""The formulas of tonal-hatch and view-hatch, and the projection of their textures."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from program import render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace, normalize

COLORS = [(250, 220, 40), (40, 220, 60), (30, 200, 230), (220, 60, 200), (200, 40, 30), (20, 30, 120)]
BASE_SETTINGS = ["paper.color=#ffffff", "paper.grain=0", "wobble.amount=0", "outline.enabled=false", "texture.crisp=0",
                 "texture.color=#000000", "texture.shadow=0"]


def build_options(*settings):
    return [word for setting in (*BASE_SETTINGS, *settings) for word in ("--set", setting)]


def write_solid_images(colors, name="flat"):
    """Returns their paths as a list value. Their sizes differ, as those of users' images may."""
    for i, color in enumerate(colors):
        Image.new("RGBA"[:len(color)], (16 + 8 * i, 16), tuple(color)).save(f"{name}{i}.png")
    return ",".join(f"{name}{i}.png" for i in range(len(colors)))


def interpolate_colors(values, knots, colors):
    return np.dstack([np.interp(values, knots, channel) for channel in np.transpose(colors) / 255])


def trace_sphere(**light):
    passes = trace([Sphere(radius=1.3, albedo=(1, 1, 1))], **light)
    return passes, ndimage.binary_erosion(passes["IndexOB"][..., 0] > 0, iterations=4)


def compute_grazing(normal):
    return 1 + (normalize(normal + 1e-9) * normalize(Camera().compute_rays())).sum(-1)


def test_tone_blends_two_of_six_textures_times_tint_and_shadow():
    light = np.broadcast_to(np.linspace(-0.8, 1.6, 320).clip(0, 0.95) ** 2, (180, 320))
    passes, inside = trace_sphere(light=light)
    shadow = np.broadcast_to(np.arange(180)[:, None] < 90, light.shape)
    Image.fromarray(np.uint8(255 * shadow)).save("shadow.png")
    image = render_image(save("sphere.exr", passes), "tonal-hatch", "--shadow", "shadow.png", *build_options(
        f"texture.textures={write_solid_images(COLORS)}", "tone.white=0.7", "tone.black=0.1", "texture.tint=1 0.9 0.8",
        "texture.shadow=0.5", "texture.shadow_color=0 0.4 1"))
    index = (0.7 - np.sqrt(light)) / 0.6 * 6
    expected = interpolate_colors(index, range(7), [(255, 255, 255), *COLORS]) * (1, 0.9, 0.8)
    expected *= np.where(shadow[..., None], 1, (0.5, 0.7, 1))
    assert np.abs(image - expected)[inside].mean() < 0.01
    assert np.abs(image - expected)[inside].max() < 0.08
    assert (image[0] == 1).all()


def test_packed_tones_equal_separate_textures():
    grays = [230, 150, 200, 90, 120, 10]
    shot = save("sphere.exr", trace_sphere(ambient=0)[0])
    single_paths = write_solid_images([(gray,) * 3 for gray in grays])
    packed_paths = write_solid_images([grays[:3], grays[3:]], "packed")
    single = render_image(shot, "tonal-hatch", *build_options(f"texture.textures={single_paths}"))
    packed = render_image(shot, "tonal-hatch", *build_options(f"texture.packed={packed_paths}"))
    assert single.min() < 0.06
    assert np.abs(single - packed).max() < 0.01


def test_viewing_angle_blends_four_textures_in_any_light():
    passes, inside = trace_sphere()
    settings = build_options(f"texture.textures={write_solid_images(COLORS[:4])}", "texture.thresholds=0.1 0.3 0.45")
    image = render_image(save("sphere.exr", passes), "view-hatch", *settings)
    expected = interpolate_colors(compute_grazing(passes["Normal"]), [0.1, 0.3, 0.45, 1], COLORS[:4])
    assert np.abs(image - expected)[inside].max() < 0.03
    assert (image[0] == 1).all()
    dark_shot = save("dark.exr", trace_sphere(light=0.01)[0])
    assert np.array_equal(image, render_image(dark_shot, "view-hatch", *settings))


def test_normal_map_tilts_the_normal_along_the_projection_axes():
    passes = trace([Plane()])
    image = render_image(save("wall.exr", passes), "view-hatch", *build_options(
        f"texture.textures={write_solid_images(COLORS[:4])}", "texture.thresholds=0.1 0.3 0.45", "texture.angle=0",
        "texture.cross=90", f"texture.normal_map={write_solid_images([(204, 166, 222)], 'normal')}"))
    right, up, out = np.array([204, 166, 222]) / 127.5 - 1
    expected = interpolate_colors(compute_grazing(np.array([right, -out, up])), [0.1, 0.3, 0.45, 1], COLORS[:4])
    assert np.abs(image - expected).max() < 0.03


def save_wall(name, distance=5, shift=0, light=0.2):
    camera = Camera(eye=(shift, -distance, 0), target=(shift, 0, 0))
    passes = trace([Plane(albedo=(1, 1, 1))], camera, light=light)
    passes["UV"] = passes["Position"][..., [2, 0, 1]] * 0.1 + 0.5
    return save(name, passes)


def correlate_images(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def render_strokes(shot, *settings):
    """Large horizontal strokes, which a small image can resolve."""
    arguments = build_options("texture.size=1400", "texture.angle=0", *settings)
    return 1 - render_image(shot, "tonal-hatch", *arguments)[..., 1]


@pytest.mark.parametrize("projection", ["surface", "uv", "screen"])
def test_strokes_stay_anchored_in_their_projection(projection):
    settings = f"texture.projection={projection}", "texture.angle=50"
    first = render_strokes(save_wall("a.exr"), *settings)
    second = render_strokes(save_wall("b.exr", shift=5 * 14 / 320), *settings)
    on_surface, on_screen = correlate_images(first[:, 14:], second[:, :-14]), correlate_images(first, second)
    assert on_screen > 0.99 > on_surface if projection == "screen" else on_surface > 0.95 and on_screen < 0.6


def test_strokes_keep_their_spacing_and_tone_over_a_zoom():
    spacings, tones = [], []
    for distance in 2 * 8 ** np.linspace(0, 1, 6):
        ink = render_strokes(save_wall("wall.exr", distance, light=0.245))
        spacings.append(ink.size / ((ink[1:] > 0.3) & (ink[:-1] <= 0.3)).sum())
        tones.append(ink.mean())
    assert spacings == pytest.approx([np.mean(spacings)] * 6, rel=0.25)
    assert tones == pytest.approx([0.17] * 6, abs=0.03)


def test_retile_changes_the_strokes_with_each_wobble_index():
    def render_frames(retile):
        return [render_strokes(save_wall(f"wall.{frame:04}.exr"), "wobble.amount=0.01", f"texture.retile={retile}")
                for frame in (1, 3, 4)]

    first, held, changed = render_frames(0.1)
    assert np.array_equal(first, held)
    assert correlate_images(first, changed) < 0.7
    first, _, changed = render_frames(0)
    assert correlate_images(first, changed) > 0.99


@pytest.mark.parametrize("setting, message", [("packed=builtin:dots", "builtin:hatch"), ("packed=flat0.png", "two RGB"),
                                              ("textures=flat0.png,missing.png", "missing.png")])
def test_invalid_images_are_named_in_the_error(setting, message):
    write_solid_images(COLORS[:1])
    code = 3 if "missing" in setting else 2
    result = run_hatchwash("render", save_wall("wall.exr"), "-p", "tonal-hatch", "-o", "out.png",
                           "--set", f"texture.{setting}", code=code)
    assert message in result.stderr
