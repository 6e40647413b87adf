"""Animated WebP, the palette size of GIF, and DDS tonal art maps."""

from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image, ImageSequence

from program import read_image, run_hatchwash
from shots import LINES_ON_WHITE, create_sequence, create_still, decode_video, render_shot


def test_webp_is_a_loop_with_lossless_alpha():
    shot = create_sequence(range(1, 4))
    options = (*LINES_ON_WHITE, "--transparent", "--fps", 10)
    render_shot(shot, "#.png", *options)
    render_shot(shot, "out.webp", *options)
    with Image.open("out.webp") as animation:
        assert (animation.n_frames, animation.info["loop"]) == (3, 0)
        for number, frame in enumerate(ImageSequence.Iterator(animation), 1):
            actual, expected = np.asarray(frame, np.float32), np.round(255 * read_image(f"{number}.png"))
            assert frame.info["duration"] == 100 and expected[..., 3].min() == 0
            assert np.array_equal(actual[..., 3], expected[..., 3])
            assert np.abs(actual - expected)[expected[..., 3] > 128].mean() < 8
    assert "is up to date" in render_shot(shot, "out.webp", *options, "--skip-existing").stderr


def test_colors_limits_the_palette_of_a_gif():
    still = create_still()
    render_shot(still, "full.gif", "--frames", 1)
    render_shot(still, "small.gif", "--frames", 1, "--colors", 8)
    full, small = decode_video("full.gif"), decode_video("small.gif")
    assert len(np.unique(small.reshape(-1, 4), axis=0)) == 8 < len(np.unique(full.reshape(-1, 4), axis=0))
    assert np.abs(small - full).mean() < 8 and Path("small.gif").stat().st_size < Path("full.gif").stat().st_size


@pytest.mark.parametrize("output, count", [("a.gif", 1), ("a.gif", 257), ("a.png", 16)])
def test_invalid_colors(output, count):
    assert "--colors" in render_shot("still.exr", output, "--colors", count, code=2).stderr


def test_dds_holds_every_tone_and_mip_level():
    run_hatchwash("tam", "-o", "map", "--size", 64)
    run_hatchwash("tam", "-o", "hatch.dds", "--size", 64)
    for name, packed in ("hatch.dds", "packed-1.png"), ("hatch-dark.dds", "packed-2.png"):
        file = oiio.ImageInput.open(name)
        for level, directory in enumerate(["map"] + [f"map/mip-{level}" for level in range(1, 7)]):
            assert np.array_equal(file.read_image(0, level, 0, 3, oiio.FLOAT), read_image(f"{directory}/{packed}"))
        assert not file.seek_subimage(0, 7)
