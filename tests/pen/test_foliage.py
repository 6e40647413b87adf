"""The [foliage] layer replaces small leaves and grass, and nothing else."""

import numpy as np
import pytest
from scipy.ndimage import binary_erosion, distance_transform_edt, label, uniform_filter

from measurement import correlate_detail, create_camera
from scenes import Blades, Leaves, Plane, Sphere, save, trace

GREEN, RED, GRAY = (0.2, 0.45, 0.1), (0.7, 0.24, 0.1), (0.34, 0.34, 0.34)
FOLIAGE = "[foliage]"


def create_hedge(albedo=GREEN):
    return [*(Leaves((0, y, 0), albedo=albedo) for y in (0, 0.06, 0.12, 0.18)), Plane((0, 0.24, 0), albedo=albedo)]


def test_leaves_are_loops_that_darken_in_shadow(render_ink):
    inks = [render_ink(save("hedge.exr", trace(create_hedge(), create_camera(), light=light)), FOLIAGE)
            for light in (1, 0.25, 0.08)]
    lit, half_lit, shaded = (ink.mean() for ink in inks)
    assert 0.005 < lit < 0.1 < half_lit < 0.5 < shaded < 0.98
    interior_areas = np.bincount(label(inks[1] < 0.3)[0].ravel())[1:]
    assert ((interior_areas > 15) & (interior_areas < 150)).sum() > 800


def test_lawn_has_vertical_tufts_and_is_darker_in_shadow(render_ink):
    lawn = [Plane(normal=(0, 0, 1), albedo=GREEN), *(Blades((0, y / 14, 0), albedo=GREEN) for y in range(-14, 14))]
    light = np.broadcast_to(np.where(np.arange(1080) < 590, 0.45, 0.08)[:, None], (1080, 400))
    ink = render_ink(save("lawn.exr", trace(lawn, create_camera((0, -4, 2.5)), light=light)), FOLIAGE)
    mean_dy, mean_dx = (abs(derivative).mean() for derivative in np.gradient(ink[440:700]))
    assert mean_dy < 0.5 * mean_dx
    assert 0.005 < ink[440:560].mean() < 0.15 and 0.3 < ink[620:700].mean() < 0.9


def test_leaves_stay_anchored_as_the_camera_moves(render_ink):
    cameras = create_camera((1, -5, 0.3)), create_camera((1.08, -4.95, 0.32), (0.02, 0, 0.025))
    frames = [trace(create_hedge(), camera, light=0.25) for camera in cameras]
    first, second = (render_ink(save("hedge.exr", frame), FOLIAGE) for frame in frames)
    positions = cameras[1].project(trace([Plane()], cameras[0])["Position"])
    assert correlate_detail(first, second, positions, np.ones_like(first, bool)) > 0.8


def test_leaves_follow_a_plant_that_has_a_rest_position(render_ink):
    # The camera moves by -offset. Adding `offset` to Position turns that into a static camera and a moving plant.
    offset = np.array([0.0165, 0, 0.011])
    cameras = create_camera(), create_camera((0, -5, 0) - offset, -offset)
    frames = [trace(create_hedge(), camera, light=0.25) for camera in cameras]
    positions = cameras[1].project(trace([Plane()], cameras[0])["Position"])
    for frame in frames:
        frame["Pref"] = frame["Position"]
    frames[1]["Position"] = frames[1]["Position"] + offset
    first, second = (render_ink(save("hedge.exr", frame, drop=["IndexOB"]), FOLIAGE) for frame in frames)
    assert correlate_detail(first, second, positions, np.ones_like(first, bool)) > 0.8


def test_leaves_thin_out_in_the_margin(render_ink):
    ink = render_ink(save("hedge.exr", trace(create_hedge(), create_camera(), light=1)), FOLIAGE + "\nmargin = 150")
    assert ink[:, :15].max() == 0 and ink[300:800, 170:230].mean() > 0.005


@pytest.mark.parametrize("albedo", [RED, GRAY], ids=["red", "gray"])
def test_leaves_cover_a_hedge_of_any_hue(render_ink, albedo):
    ink = render_ink(save("hedge.exr", trace(create_hedge(albedo), create_camera(), light=0.25)), FOLIAGE)
    assert (uniform_filter(ink, 40) > 0.1).mean() > 0.98 and ink.mean() < 0.7


class Spokes(Plane):
    def intersect(self, eye, rays):
        depth, normal = super().intersect(eye, rays)
        x, _, z = np.moveaxis(eye + depth[..., None] * rays, -1, 0)
        return np.where((np.sin(60 * np.arctan2(z, x)) > 0.3) & (np.hypot(x, z) > 0.35), depth, np.inf), normal


@pytest.mark.parametrize("shapes", [[Plane(albedo=GREEN)], [Spokes(albedo=GREEN), Plane((0, 1, 0), albedo=GREEN)]],
                         ids=["wall", "spokes"])
def test_other_green_surfaces_get_no_leaves(render_ink, shapes):
    assert render_ink(save("shot.exr", trace(shapes, create_camera(), light=0.25)), FOLIAGE).max() == 0


def test_only_forces_leaves_on_a_smooth_surface(render_ink):
    passes = trace([Plane((0, 2, 0)), Sphere(radius=0.6, albedo=RED)], create_camera(), light=0.25)
    ink = render_ink(save("shot.exr", passes), FOLIAGE + "\nonly = depth:0..6")
    sphere_mask = passes["IndexOB"][..., 0] == 2
    assert 0.1 < ink[sphere_mask].mean() < 0.6
    assert ink[distance_transform_edt(~sphere_mask) > 3].max() == 0


@pytest.mark.parametrize("albedo", [(0.8, 0.8, 0.8), (0.5, 0.9, 0.4)], ids=["white", "green"])
def test_occluder_hides_leaves_and_keeps_its_outline(render_ink, albedo):
    passes = trace([*create_hedge(), Sphere((0, -2, 0), 0.2, albedo)], create_camera(), light=1)
    sphere_mask = passes["IndexOB"][..., 0] == 6
    passes["Combined"][~sphere_mask] *= 0.3
    passes["DiffDir"] = passes["DiffDir"] * np.where(sphere_mask, 1, 0.3)[..., None]
    shot = save("shot.exr", passes)
    assert render_ink(shot, FOLIAGE)[binary_erosion(sphere_mask, iterations=2)].mean() < 0.003
    rim = sphere_mask & ~binary_erosion(sphere_mask)
    assert (render_ink(shot, "ink")[rim] > 0.4).mean() > 0.9


@pytest.mark.parametrize("albedo", [(0.8, 0.8, 0.8), (0.5, 0.9, 0.4)], ids=["white", "green"])
def test_foreground_occluder_does_not_change_distant_leaves(render_ink, albedo):
    scenes = create_hedge(), [*create_hedge(), Sphere((0, -4, 0), 0.1, albedo)]
    frames = [trace(shapes, create_camera(), light=0.25) for shapes in scenes]
    inks = (render_ink(save("shot.exr", frame), "ink") for frame in frames)
    without_occluder, with_occluder = (uniform_filter(ink, 20) for ink in inks)
    is_distant = distance_transform_edt(frames[1]["IndexOB"][..., 0] != 6) > 60
    assert abs(with_occluder - without_occluder)[is_distant].max() < 0.02
