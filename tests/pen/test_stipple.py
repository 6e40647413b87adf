"""The [stipple] layer: its tone, the size and distribution of its dots, and their anchoring."""

from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage, spatial

from program import render_image
from scenes import Camera, Plane, save, trace

# Dots 4 output pixels wide, whose coverage is (0.7 - sqrt(light)) / 0.6 times 0.8.
PRESET = """[paper]
color = #ffffff
grain = 0
[wobble]
amount = 0
[tone]
white = 0.7
black = 0.1
contrast = 0
distance = 0
[stipple]
size = 24
gamma = 1
variation = 0
color = #000000
"""


def render_dots(coverage, camera=Camera(), plane=Plane(albedo=(1, 1, 1))):
    Path("dots.ini").write_text(PRESET)
    passes = trace([plane], camera, light=(0.7 - coverage / 0.8 * 0.6) ** 2)
    return 1 - render_image(save("wall.exr", passes), "dots.ini")[..., 1]


def test_darker_tones_only_add_dots_and_reach_their_coverage():
    coverages = [-0.01, 0.05, 0.15, 0.3, 0.45, 0.79]
    inks = np.array([render_dots(coverage) for coverage in coverages])
    assert inks[0].max() == 0
    assert inks.mean(axis=(1, 2))[:-1] == pytest.approx(coverages[:-1], abs=0.04)
    assert inks[-1].mean() > 0.65
    assert (np.diff(inks, axis=0) < -0.5).mean() < 0.003


@pytest.mark.parametrize("plane", [Plane(albedo=(1, 1, 1)), Plane((0, 0, -1), (0, 0, 1), (1, 1, 1))])
def test_dots_are_round_of_one_size_and_evenly_spread_also_on_a_floor(plane):
    ink = render_dots(0.1, Camera(eye=(3, -4, 1), target=(0, 0, -1)), plane)
    labels, count = ndimage.label(ink > 0.5)
    boxes = np.array([[side.stop - side.start for side in box] for box in ndimage.find_objects(labels)])
    assert np.median(boxes, axis=0).max() == 4
    assert boxes[:, 0].mean() == pytest.approx(boxes[:, 1].mean(), rel=0.1)
    assert (boxes.max(axis=1) <= 5).mean() > 0.95
    centers = np.array(ndimage.center_of_mass(ink, labels, range(1, count + 1)))
    neighbor_distances = spatial.KDTree(centers).query(centers, 2)[0][:, 1]
    random_dot_distance = 0.5 * np.sqrt(ink.size / count)
    assert neighbor_distances.mean() > 1.3 * random_dot_distance


def test_dots_stay_anchored_and_keep_their_tone_over_a_zoom():
    for distance in 2 * 8 ** np.linspace(0, 1, 4):
        near, far = Camera(eye=(0, -distance, 0)), Camera(eye=(0.01 * distance, -1.02 * distance, 0))
        first, second = render_dots(0.2, near), render_dots(0.2, far)
        warped = ndimage.map_coordinates(second, far.project(trace([Plane()], near)["Position"]), order=1)
        assert np.corrcoef(first.ravel(), warped.ravel())[0, 1] > 0.8
        assert first.mean() == pytest.approx(0.2, abs=0.03)


def test_coverage_is_independent_of_scene_units():
    def measure_floor_coverage(scale):
        camera = Camera(eye=np.multiply((3, -4, 1), scale))
        return render_dots(0.3, camera, Plane((0, 0, -scale), (0, 0, 1), (1, 1, 1))).mean()

    assert measure_floor_coverage(100) == pytest.approx(measure_floor_coverage(1), abs=0.03)
