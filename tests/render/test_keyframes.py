"""Keyed values, and the timing of the wobble."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import read_image, render_image, run_hatchwash
from scenes import Camera, Sphere, save, trace


@pytest.fixture(name="shot")
def write_sphere():
    return save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))


def write_preset(text):
    Path("test.ini").write_text(text)
    return "test.ini"


def render_frames(shot, preset, frames, *options, directory="out"):
    run_hatchwash("render", shot, "-p", preset, "--frames", frames, "-o", f"{directory}/#.png", *options)
    return {int(path.stem): read_image(path) for path in Path(directory).glob("*.png")}


def test_keyed_frame_equals_the_frame_with_that_constant(shot):
    """An amount of 0 takes another branch of the shader."""
    def write_ruling(width, amount):
        return write_preset(f"[wobble]\namount = {amount}\n[ruling]\nwidth = {width}\n")

    keyed = render_frames(shot, write_ruling("keyframes(2: 1, 6: 3)", "keyframes(2: 0, 6: 2)"), "1-7")
    for frame, width, amount in [(1, 1, 0), (3, 1.5, 0.5), (7, 3, 2)]:
        expected = render_image(shot, write_ruling(width, amount), "--frames", frame, out="constant.png")
        assert np.array_equal(keyed[frame], expected)
    assert not np.array_equal(keyed[3], keyed[4])


def test_chunks_give_the_same_bytes(shot):
    preset = write_preset("[ruling]\nwidth = keyframes(2: 1, 4: 3, 5: 3, 6: 1, smooth)\n")
    render_frames(shot, preset, "1-8", directory="complete")
    for chunk in ["6-8", "1-2", "3-5"]:
        render_frames(shot, preset, chunk, directory="chunks")
    for frame in range(1, 9):
        assert Path(f"chunks/{frame}.png").read_bytes() == Path(f"complete/{frame}.png").read_bytes()


def test_keyed_still_animates_over_its_duration(shot):
    run_hatchwash("render", shot, "-p", write_preset("[fill]"), "--set", "fill.color=keyframes(1: #000, 3: #fff)",
                  "--duration", 1, "--fps", 4, "-o", "#.png")
    levels = [round(255 * read_image(f"{frame}.png")[0, 0, 0]) for frame in range(1, 5)]
    assert levels == [0, 99, 255, 255]  # Oklab's lightness 0.5 is linear 0.125


def test_changed_key_is_not_up_to_date(shot):
    render_frames(shot, write_preset("[fill]\ncolor = keyframes(1: #000, 3: #fff)"), "2")
    images = render_frames(shot, write_preset("[fill]\ncolor = keyframes(1: #000, 2: #fff)"), "2", "--skip-existing")
    assert images[2].min() == 1


@pytest.mark.parametrize("options, first_frame", [([], 1), ([], 1001), (["--set", "wobble.start=8"], 1002)])
def test_holds_begin_at_the_start_frame(shot, options, first_frame):
    images = render_frames(shot, write_preset("[ruling]"), f"{first_frame}-{first_frame + 2}", *options)
    assert np.array_equal(images[first_frame], images[first_frame + 1])
    assert not np.array_equal(images[first_frame + 1], images[first_frame + 2])


def test_each_layer_scales_the_wobble(shot):
    preset = write_preset("[wobble]\nhold = 1\n[ruling still]\nwobble = 0\nonly = picture:left.png\n"
                          "[ruling moving]\nexcept = picture:left.png\n")
    Image.fromarray(np.tile(np.arange(64) < 32, (36, 1))).convert("L").save("left.png")
    images = render_frames(shot, preset, "1-2")
    assert np.array_equal(images[1][:, :32], images[2][:, :32])
    assert not np.array_equal(images[1][:, 32:], images[2][:, 32:])


def test_millimeters_equal_their_pixels(shot):
    """Without a page, the canvas has 96 pixels per inch."""
    expected = render_image(shot, write_preset("[wobble]\namount = 4.8px\n[ruling]"))
    assert np.array_equal(render_image(shot, write_preset("[wobble]\namount = 1.27 mm\n[ruling]")), expected)
    result = run_hatchwash("render", shot, "-p", write_preset("[wobble]\namount = 6mm"), "-o", "a.png", code=2)
    assert "test.ini:2: wobble.amount: 6mm is outside the range, which on this page is 0 to 5.29 mm" in result.stderr
