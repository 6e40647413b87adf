"""The tonal art maps that `hatchwash tam` writes."""

from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from program import run_hatchwash, read_image


def generate_map(*options):
    """Returns the ink coverage, indexed by mip level, tone, row and column."""
    run_hatchwash("tam", "-o", "map", *options)
    directories = ["map", *sorted(map(str, Path("map").glob("mip-*")))]
    return [1 - np.array([read_image(f"{directory}/tone-{tone}.png")[..., 0] for tone in range(1, 7)])
            for directory in directories]


def measure_stroke_width(ink):
    """For horizontal strokes: the ink in a column, divided by the number of strokes that it crosses."""
    starts = (ink > 0.25) & (np.roll(ink, 1, axis=0) <= 0.25)
    return ink.sum() / starts.sum()


@pytest.mark.parametrize("options, density", [((), 0.8), (("--angle", 33, "--cross", 70, "--density", 0.6), 0.6)])
def test_tones_nest_and_reach_their_targets_at_every_level(options, density):
    levels = generate_map("--size", 256, *options)
    assert [level.shape[1] for level in levels] == [256 >> i for i in range(9)]
    for level in levels:
        assert level.mean(axis=(1, 2)) == pytest.approx(density * np.arange(1, 7) / 6, abs=0.01)
        assert (np.diff(level, axis=0) >= 0).all()


def test_a_small_level_has_strokes_of_the_larger_at_the_same_width():
    levels = generate_map("--size", 512, "--width", 2, "--levels", 3, "--density", 0.5)
    for large, small in zip(levels, levels[1:]):
        for tone in range(3):
            dilated = ndimage.maximum_filter(large[tone], 3, mode="wrap")
            downsampled = np.maximum(dilated[::2, ::2], dilated[1::2, 1::2])
            assert (downsampled[small[tone] > 0.7] > 0.5).mean() > 0.99
        assert measure_stroke_width(small[0]) == pytest.approx(measure_stroke_width(large[0]), rel=0.1)


def test_tiles_wrap_without_a_seam():
    for level in generate_map("--size", 256, "--angle", 25, "--levels", 2):
        for axis in 1, 2:
            steps = np.abs(level - np.roll(level, 1, axis)).mean(axis=(0, 3 - axis))
            assert steps[0] < steps[1:].mean() + 3 * steps[1:].std()


def test_packed_images_contain_the_same_tones():
    levels = generate_map("--size", 64)
    for directory, level in ("map", levels[0]), ("map/mip-1", levels[1]):
        packed = np.dstack([read_image(f"{directory}/packed-{i}.png") for i in (1, 2)])
        assert np.array_equal(1 - np.moveaxis(packed, 2, 0), level)


def test_options_shape_the_strokes():
    def generate_lightest_tone(*options):
        return generate_map("--size", 256, "--levels", 1, "--density", 0.3, "--roughness", 0, *options)[0][0]

    def measure_stroke_length(ink):
        labels, _ = ndimage.label(ink > 0.1, np.ones((3, 3)))
        return np.median([columns.stop - columns.start for _, columns in ndimage.find_objects(labels)])

    assert measure_stroke_width(generate_lightest_tone("--width", 4)) == pytest.approx(3.3, rel=0.15)
    assert measure_stroke_length(generate_lightest_tone("--length", 20)) == pytest.approx(20, rel=0.2)
    assert measure_stroke_length(generate_lightest_tone("--length", 60)) == pytest.approx(60, rel=0.25)
    slanted = generate_lightest_tone("--angle", 30)
    down, right = (ndimage.gaussian_filter(slanted, 1.5, order, mode="wrap") for order in ((1, 0), (0, 1)))
    assert np.degrees(np.angle(((down + 1j * right) ** 2).sum())) / 2 == pytest.approx(30, abs=1)
    assert np.array_equal(generate_lightest_tone("--seed", 1), generate_lightest_tone("--seed", 1))
    assert not np.array_equal(generate_lightest_tone("--seed", 1), generate_lightest_tone("--seed", 2))


@pytest.mark.parametrize("option, value", [("--size", 500), ("--size", 65536), ("--density", 1), ("--width", "nan"),
                                           ("--length", 0), ("--levels", 0)])
def test_an_invalid_option_is_named_and_nothing_is_written(option, value):
    assert option in run_hatchwash("tam", "-o", "map", option, value, code=2).stderr
    assert not Path("map").exists()
