"""The frame rate and pixel aspect ratio of a shot."""

from pathlib import Path

import pytest

from gbuffers import expand_layers, run_inspect, trace_scene, write_image
from program import read_image, run_hatchwash

CHANNELS = expand_layers(N=(trace_scene()["Normal"], "XYZ"))


def write_blender_frames(frames, fps):
    for frame in frames:
        write_image(f"s.{frame:04}.exr", CHANNELS, Software="Blender", Frame=str(frame),
                    Time=f"00:00:{frame // fps:02}:{frame % fps:02}")
    return "s.####.exr"


@pytest.mark.parametrize("frames", [29, 31])
def test_every_chunk_gets_the_rate_of_the_last_readable_frame(frames):
    pattern = write_blender_frames([29, 30, 31], 30)
    Path("s.0032.exr").touch()
    assert run_inspect(pattern, "--frames", frames)["fps"] == 30


def test_timecodes_within_the_first_second_give_no_rate():
    assert run_inspect(write_blender_frames([1, 2], 30))["fps"] is None


def test_output_has_the_display_size():
    description = run_inspect(write_image("a.exr", CHANNELS, PixelAspectRatio=2.0))
    assert (description["width"], description["pixel_aspect_ratio"]) == (160, 2)
    run_hatchwash("render", "a.exr", "-p", "blueprint", "-o", "out.png")
    assert read_image("out.png").shape[:2] == (90, 320)
