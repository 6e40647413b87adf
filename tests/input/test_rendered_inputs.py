"""End-to-end tests of inputs that often break stylization tools."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from gbuffers import expand_layers, run_oiiotool, write_card_scene
from program import read_image, render_image, run_hatchwash, write_exr


@pytest.fixture
def outline_preset():
    Path("outline.ini").write_text("[outline]\n")
    return "outline.ini"


def compute_ink_mask(image):
    return image[..., 1] < np.median(image[..., 1]) - 0.05


@pytest.mark.parametrize("row_depths", [1 / np.linspace(0.001, 0.5, 180), np.linspace(1000, 2, 180)],
                         ids=["perspective", "orthographic"])
def test_floor_at_grazing_angle_has_no_outline(row_depths, outline_preset):
    pixels = np.tile([0.5, 0.5, 0.5, 1, 0, 0, 1, 0], (180, 320, 1))
    pixels[..., 7] = row_depths[:, None]
    channels = expand_layers(Combined=(pixels, "RGBA"), Normal=(pixels[..., 4:], "XYZ"), Depth=(pixels[..., 7:], "Z"))
    write_exr("floor.exr", {f"ViewLayer.{name}": values for name, values in channels.items()})
    assert not compute_ink_mask(render_image("floor.exr", outline_preset)).any()


def test_outline_does_not_depend_on_background_depth(outline_preset):
    first, *others = (
        render_image(write_card_scene(background=(slice(40), slice(None), [0.5, 0.6, 0.9, 1, 0, 0, 0, depth])),
                     outline_preset)
        for depth in (1e10, 65504, np.inf, 0))
    assert all(np.array_equal(first, other) for other in others)
    ink_mask = compute_ink_mask(first)
    assert ink_mask[65:115, 115:125].any(1).all() and ink_mask[55:65, 125:195].any(0).all()
    assert not ink_mask[:35].any() and not ink_mask[66:114, 126:194].any()


def test_crop_and_overscan_do_not_move_image():
    expected = render_image(write_card_scene(), "blueprint")
    run_oiiotool("base.exr", "--crop", "101x71+110+55", "-o", "crop.exr",
                 "base.exr", "--crop", "360x220-20-20", "-o", "overscan.exr")
    assert np.array_equal(render_image("overscan.exr", "blueprint"), expected)
    cropped = render_image("crop.exr", "blueprint")
    assert np.array_equal(cropped[58:123, 113:208], expected[58:123, 113:208])
    assert np.ptp(cropped[:50], (0, 1)).max() == 0


def test_bright_near_object_changes_only_its_own_pixels():
    write_card_scene("s.1.exr")
    write_card_scene("s.2.exr", corner=(slice(8), slice(8), [50, 50, 50, 1, 0, -1, 0, 0.1]))
    write_card_scene("s.3.exr")
    run_hatchwash("render", "s.#.exr", "-p", "blueprint", "--set", "wobble.amount=0", "-o", "#.png")
    first, second, third = (read_image(f"{frame}.png") for frame in (1, 2, 3))
    changed_positions = np.argwhere((first != second).any(2))
    assert np.array_equal(first, third) and len(changed_positions) > 0 and changed_positions.max() < 12


def test_negative_frames_in_directory_named_like_pattern():
    directory = Path("50% 수채 é%d")
    directory.mkdir()
    for frame in range(-2, 1):
        shutil.copy(write_card_scene(), directory / f"s.{frame:04}.exr")
    run_hatchwash("render", directory / "s.####.exr", "-p", "blueprint", "-o", directory / "o.####.png",
                  env={**os.environ, "LC_ALL": "C"})
    assert sorted(path.name for path in directory.glob("o.*")) == ["o.-001.png", "o.-002.png", "o.0000.png"]
    assert np.array_equal(render_image(directory / "s.-002.exr", "blueprint"), read_image(directory / "o.-002.png"))
