"""What one part of a frame shows must not change how the rest of the shot is drawn."""

from dataclasses import replace

import numpy as np

from program import read_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

FLOOR = Plane(normal=(0, 0, 1), albedo=(0.4, 0.36, 0.3))
SKY_GRADIENT = np.linspace((0.1, 0.2, 0.5), (0.3, 0.4, 0.6), 180)[:, None]


def render_frames(frames, preset, drop=()):
    """Returns values from 0 to 255, indexed by frame, row, column and channel."""
    for number, passes in enumerate(frames, 1):
        save(f"s.{number}.exr", passes, ["Pref", "IndexOB", *drop])
    run_hatchwash("render", "s.#.exr", "-p", preset, "--set", "wobble.amount=0", "-o", "out.#.png")
    return 255 * np.array([read_image(f"out.{number + 1}.png") for number in range(len(frames))])


def add_sky(passes):
    return passes | {"Combined": np.where(passes["Depth"] < 1e9, passes["Combined"], SKY_GRADIENT)}


def measure_steps(images):
    return np.abs(np.diff(images, axis=0)).mean(axis=(1, 2, 3))


def test_sky_is_not_redrawn_when_the_last_object_leaves():
    cameras = [Camera(target=(2, 0, height)) for height in (3, 3.3, 3.6)]
    frames = [add_sky(trace([Sphere((x, 0, 2), 0.5)], camera)) for x, camera in zip((4, 4, 99), cameras)]
    left_halves = render_frames(frames, "ink")[:, :, :160]
    assert left_halves[0].std() > 10 and measure_steps(left_halves).max() < 0.1


def test_floor_is_not_repainted_when_a_ball_enters():
    camera = Camera(eye=(0, 0, 3), target=(2, 3, 0))
    frames = [trace([FLOOR, Sphere((x, 4, 0.4), 0.4)], camera) for x in (-9, 0.2, 0.8)]
    assert measure_steps(render_frames(frames, "watercolor", ["Position"])[:, :, 160:]).max() < 1


def test_haze_remains_when_the_ground_leaves_the_view():
    shapes = [FLOOR, Plane((0, 170, 0), albedo=(0.7, 0.2, 0.15))]
    camera = Camera(eye=(0, 0, 1.7))
    frames = [trace(shapes, replace(camera, target=(0, 10, 1.7 + rise))) for rise in (2, 3)]
    assert frames[0]["Normal"][..., 2].any() and not frames[1]["Normal"][..., 2].any()
    with_ground, without_ground = render_frames(frames, "watercolor")[:, 30:120, 40:280].mean(axis=(1, 2))
    assert np.abs(with_ground - without_ground).max() < 8


def scale_light(passes, gain):
    return passes | {name: passes[name] * gain for name in ("Combined", "DiffDir")}


def test_lamp_changes_only_the_pixels_that_it_lights():
    dim = scale_light(trace([FLOOR, Sphere((-1, 0, 1))], Camera(eye=(0, -5, 3))), 0.03)
    y, x = np.indices(dim["Depth"].shape)[:2]
    lamp = 1 + 500 * np.exp(-((x - 270) ** 2 + (y - 150) ** 2) / 400)
    assert measure_steps(render_frames([dim, scale_light(dim, lamp)], "watercolor")[:, :, :160]).max() < 1


def test_fade_to_black_never_gets_lighter():
    passes = add_sky(trace([Sphere(), Sphere((0, 0, -9), 8)]))
    frames = [scale_light(passes, gain) for gain in (1, 0.25, 0.03, 0)]
    levels = render_frames(frames, "watercolor").mean(axis=(1, 2, 3))
    assert (np.diff(levels) < 0).all() and levels[-1] < 70
