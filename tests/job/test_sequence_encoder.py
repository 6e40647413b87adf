"""`join` encodes an image sequence as a video."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import read_image, run_hatchwash, write_exr
from shots import (LINES_ON_WHITE, create_sequence, create_still, decode_video, read_timestamps, render_shot,
                   run_ffmpeg)

NTSC_RATE = ("--fps", "30000/1001")
LOSSLESS = ("--codec", "ffv1")


def test_images_are_encoded_at_the_rate_in_their_fingerprint():
    shot = create_still()
    render_shot(shot, "out/#.png", "--frames", "8-11", *NTSC_RATE)
    render_shot(shot, "direct.mkv", "--frames", "8-11", *NTSC_RATE, *LOSSLESS)
    assert "--fps" not in run_hatchwash("join", *Path("out").iterdir(), *LOSSLESS, "-o", "joined.mkv").stderr
    assert np.array_equal(decode_video("joined.mkv"), decode_video("direct.mkv"))
    assert read_timestamps("joined.mkv") == read_timestamps("direct.mkv")


def test_default_frame_rate_warns():
    render_shot(create_sequence([1, 2]), "#.png")
    assert "24 fps; set it with --fps" in run_hatchwash("join", "#.png", "-o", "a.mp4").stderr
    assert "--fps" not in run_hatchwash("join", "#.png", "--fps", 24, "-o", "a.mp4").stderr


def test_different_settings_shots_and_gaps_are_rejected():
    def get_join_error():
        return run_hatchwash("join", "#.png", "-o", "a.mp4", code=3).stderr

    shot = create_sequence([1, 2, 3])
    render_shot(shot, "#.png")
    render_shot(shot, "#.png", "--frames", 2, "--seed", 1)
    assert "'1.png' and '2.png' differ in the preset" in get_join_error()
    render_shot(create_sequence([2], "other", "other", first_pose=3), "#.png")
    assert "'1.png' and '2.png' are from different shots" in get_join_error()
    os.remove("2.png")
    assert "frame 2" in get_join_error()


def test_images_of_one_shot_join_however_its_frames_were_named():
    render_shot(create_sequence([1, 2], "x"), "#.png")
    create_sequence([3, 4], "y")
    render_shot("y", "#.png", "--frames", 3)
    render_shot("y/s.0004.exr", "#.png")
    run_hatchwash("join", "#.png", "-o", "a.mp4")
    assert len(read_timestamps("a.mp4")[1]) == 4


def test_16_bit_images_are_encoded_losslessly():
    pixels = np.random.default_rng(1).integers(0, 65536, (18, 32, 3), np.uint16).tobytes()
    raw_format = ("-f", "rawvideo", "-pix_fmt", "rgb48le")
    run_ffmpeg(*raw_format, "-s", "32x18", "-i", "-", "1.png", input=pixels)
    run_hatchwash("join", "#.png", *LOSSLESS, "--bits", 16, "-o", "a.mkv")
    assert run_ffmpeg("-i", "a.mkv", *raw_format, "-") == pixels


def test_transparent_png_of_odd_size_is_composited_over_white():
    pixels = np.zeros((17, 31, 4), np.uint8)
    pixels[8:, :, 3] = 102
    for frame in 1, 2:
        Image.fromarray(pixels).save(f"{frame}.png")
    assert "over white" in run_hatchwash("join", "#.png", "-o", "a.mp4").stderr
    frame = decode_video("a.mp4", (32, 18))[1, ..., :3]
    assert np.abs(frame[:8] - 255).max() < 4 and np.abs(frame[8:] - 153).max() < 4


@pytest.mark.parametrize("output", [(*LOSSLESS, "-o", "a.mkv"), ("-o", "a.gif")], ids=["ffv1", "gif"])
def test_transparent_exr_is_composited_over_white_in_linear_light(output):
    premultiplied = {"R": 0.25, "G": 0, "B": 0.5, "A": 0.5}
    write_exr("1.exr", {name: np.full((18, 32), value) for name, value in premultiplied.items()})
    run_hatchwash("join", "#.exr", *output)
    expected = (225, 188, 255)  # 0.75, 0.5 and 1 in sRGB
    assert np.abs(decode_video(output[-1], (32, 18))[..., :3] - expected).max() <= 1


def test_transparent_video_from_exr_composites_correctly_in_srgb():
    render_shot(create_still(), "opaque.png", *LINES_ON_WHITE)
    render_shot("still.exr", "#.exr", "--transparent", *LINES_ON_WHITE)
    run_hatchwash("join", "#.exr", "--transparent", "-o", "a.mkv")
    color, alpha = np.split(decode_video("a.mkv")[0] / 255, [3], axis=2)
    assert alpha.min() == 0 and np.abs(color * alpha + 1 - alpha - read_image("opaque.png")).max() < 0.01
