"""Hatching: its tone, spacing and direction, and its anchoring to surfaces."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt, gaussian_filter, uniform_filter
from scipy.spatial.transform import Rotation

from measurement import SIZE, correlate_detail, create_camera
from scenes import Plane, Sphere, save, trace

SPHERE_RADIUS = 0.55
WALL_AND_FLOOR = [Plane((0, 3, 0)), Plane((0, 0, -0.7), (0, 0, 1))]


def test_less_light_only_adds_ink(render_ink):
    steps = np.arange(1080) * 32 // 1080
    light = np.broadcast_to((1 - steps / 31)[:, None], SIZE[::-1])
    ink = render_ink(save("ramp.exr", trace([Plane()], create_camera(), light=light)), "ink")
    coverages = np.array([ink[steps == step].mean() for step in range(32)])
    assert coverages[:8].max() < 0.005
    assert coverages[-1] >= 0.7
    assert (np.maximum.accumulate(coverages) - coverages).max() < 0.03


def test_spacing_and_tone_hold_over_an_eightfold_zoom(render_ink):
    spacings, coverages = [], []
    for distance in 2 * 8 ** np.linspace(0, 1, 8):
        wall = trace([Plane(normal=(1, 0, 0))], create_camera((distance, 0, 0)), light=0.22)
        ink = render_ink(save("wall.exr", wall), "ink")
        # The strokes on this wall are vertical. Most of their lines are inked somewhere in any 60 rows.
        rows = uniform_filter(ink, (9, 1))[::40]
        peaks = (rows[:, 1:-1] > rows[:, :-2]) & (rows[:, 1:-1] >= rows[:, 2:]) & (rows[:, 1:-1] > 0.15)
        spacings.append(peaks.size / peaks.sum())
        coverages.append(ink.mean())
    mid_spacing = (min(spacings) + max(spacings)) / 2
    assert max(spacings) < 1.2 * mid_spacing
    assert mid_spacing == pytest.approx(4.9, rel=0.15)
    assert max(coverages) - min(coverages) < 0.04


def measure_anchoring(render_ink, preset, *options):
    """The correlation between two frames of a moving camera, on a wall, a floor and a sphere."""
    shapes = [*WALL_AND_FLOOR, Sphere(radius=SPHERE_RADIUS)]
    cameras = create_camera((1, -5, 1)), create_camera((1.08, -4.95, 1.02), (0.02, 0, 0.025))
    frames = [trace(shapes, view, light=0.2) for view in cameras]
    first, second = (render_ink(save("shot.exr", frame), preset, *options) for frame in frames)
    positions = cameras[1].project(frames[0]["Position"])
    return [correlate_detail(first, second, positions, frames[0]["IndexOB"][..., 0] == index) for index in (1, 2, 3)]


@pytest.mark.parametrize("preset", ["ink", "pencil", "engraving"])
def test_strokes_stay_anchored_as_the_camera_moves(render_ink, preset):
    assert min(measure_anchoring(render_ink, preset)) > 0.8


def test_screen_space_strokes_are_not_anchored(render_ink):
    assert np.mean(measure_anchoring(render_ink, "ink", "--set", "hatch.direction=screen")) < 0.4


def measure_anchoring_on_spinning_sphere(render_ink, preset, degrees, drop=()):
    """The correlation between two frames of a sphere that moves and rotates, in uniform light."""
    center, step = np.array([0, 0.5, 0]), np.array([0.03, 0, 0.027])
    rotation = Rotation.from_euler("z", degrees, degrees=True)
    frames = [trace([*WALL_AND_FLOOR, Sphere(center + offset, SPHERE_RADIUS)], create_camera(), light=0.2)
              for offset in (0 * step, step)]
    rotated = frames[0]["Pref"] @ rotation.as_matrix().T
    frames[1]["Pref"] = frames[1]["Pref"] @ rotation.as_matrix()
    for frame in frames:
        frame["Pref"] = frame["Pref"].astype(np.float16)
    first, second = (render_ink(save("shot.exr", frame, drop), preset) for frame in frames)
    facing = (frames[0]["IndexOB"][..., 0] == 3) & (frames[0]["Normal"][..., 1] < -0.4)
    return correlate_detail(first, second, create_camera().project(center + step + rotated), facing)


@pytest.mark.parametrize("preset", ["ink", "pencil", "engraving", "stipple", "tonal-hatch", "view-hatch"])
def test_rest_position_anchors_marks_to_a_spinning_sphere(render_ink, preset):
    # The tone of view-hatch does not rotate with the sphere, so strokes appear and disappear.
    assert measure_anchoring_on_spinning_sphere(render_ink, preset, 3 if preset == "view-hatch" else 9) > 0.8


def test_marks_slide_on_a_spinning_sphere_without_a_rest_position(render_ink):
    assert abs(measure_anchoring_on_spinning_sphere(render_ink, "ink", 9, ("Pref", "IndexOB"))) < 0.4


@pytest.mark.parametrize("eye", [(0, -5), (4, 2), (-2, 4.5)])
def test_floor_strokes_are_near_horizontal_from_any_side(render_ink, eye):
    floor = trace([Plane(normal=(0, 0, 1))], create_camera((*eye, 1.8)), light=0.06)
    ink = render_ink(save("floor.exr", floor), "ink")
    mean_dy, mean_dx = (abs(derivative).mean() for derivative in np.gradient(ink[300:800]))
    assert mean_dx < 0.55 * mean_dy


def test_thin_engraved_lines_do_not_alias(render_ink):
    wall = trace([Plane(normal=(1, 0, 0))], create_camera((5, 0, 0)), light=0.62)
    tone = gaussian_filter(render_ink(save("wall.exr", wall), "engraving"), 1)
    along_strokes = tone[100:900, 50:350].sum(1)
    assert tone.mean() > 0.03 and along_strokes.std() < 0.015 * along_strokes.mean()


def test_render_noise_does_not_show(render_ink):
    noise = np.exp(np.random.default_rng(1).normal(0, 0.3, SIZE[::-1]) - 0.045)
    walls = (trace([Plane()], create_camera(), light=0.2 * gain) for gain in (1, noise))
    clean, noisy = (render_ink(save("wall.exr", wall), "ink") for wall in walls)
    assert abs(noisy - clean).mean() < 0.025


def test_foreground_occluder_does_not_change_distant_pixels(render_ink):
    backdrop = [Plane((0, 40, 0)), WALL_AND_FLOOR[1]]
    scenes = backdrop, [*backdrop, Sphere((0, -4, -0.1), 0.17)]
    frames = [trace(shapes, create_camera(), light=0.2) for shapes in scenes]
    inks = (render_ink(save("shot.exr", frame), "ink") for frame in frames)
    without_occluder, with_occluder = (uniform_filter(ink, 20) for ink in inks)
    is_distant = distance_transform_edt(frames[1]["IndexOB"][..., 0] != 3) > 60
    assert 0.2 < is_distant.mean() < 0.6
    assert abs(with_occluder - without_occluder)[is_distant].max() < 0.02


def test_coverage_is_independent_of_scene_units(render_ink):
    shapes = [*WALL_AND_FLOOR, Sphere(radius=SPHERE_RADIUS)]
    passes = trace(shapes, create_camera((1, -5, 1)), ambient=0.04, sun=(-1, -0.2, 0.2))
    meters = render_ink(save("m.exr", passes), "ink")
    passes.update(Depth=100 * passes["Depth"], Position=100 * passes["Position"])
    assert meters.mean() > 0.1
    assert render_ink(save("cm.exr", passes), "ink").mean() == pytest.approx(meters.mean(), abs=0.015)


def is_hatched_straight(ink):
    """Near the center of rings, the spectrum has every direction; straight hatching has at most three."""
    ink = ink[476:604, 136:264]
    power = abs(np.fft.fft2((ink - ink.mean()) * np.outer(np.hanning(128), np.hanning(128)))) ** 2
    fy, fx = np.meshgrid(np.fft.fftfreq(128), np.fft.fftfreq(128), indexing="ij")
    band = abs(np.hypot(fx, fy) - 0.2) < 0.08
    power_by_angle = np.sort(np.histogram(np.arctan2(fy, fx)[band] % np.pi, 18, weights=power[band])[0])
    return ink.mean() > 0.1 and power_by_angle[:7].sum() < 0.12 * power_by_angle.sum()


@pytest.mark.parametrize("direction", [(0.36, 0.76, 0.54), (-0.36, -0.22, 0.9), (-0.85, 0.4, 0.35), (0, -1, 0.1)])
def test_sphere_shows_no_rings_from_any_side(render_ink, direction):
    sphere = trace([Sphere(radius=SPHERE_RADIUS)], create_camera(5 * np.array(direction)), light=0.09)
    assert is_hatched_straight(render_ink(save("sphere.exr", sphere), "ink"))


def test_zenith_shows_no_rings(render_ink):
    camera = create_camera((0, 0, 0), (0.025, 0.025, 1))
    passes = trace([Plane((0, 0, -9), (0, 0, 1))], camera)
    passes["Combined"][:] = (0.1, 0.2, 0.6)
    right, down, forward = camera.compute_axes()
    matrix_world = np.eye(4)
    matrix_world[:3, :3] = np.column_stack([right, -down, -forward])
    Path("up.json").write_text(json.dumps({"camera": {"horizontal_fov": 14, "matrix_world": matrix_world.tolist()}}))
    assert is_hatched_straight(render_ink(save("sky.exr", passes), "ink", "--shot", "up.json",
                                          "--set", "background.mode=sky"))
