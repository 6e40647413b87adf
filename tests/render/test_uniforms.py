"""Values and sizes are uniforms, except in long videos, which look the same."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import ROOT, compute_psnr, run_hatchwash

SHOT = ROOT / "presets" / "example.exr"


def expand_shaders(directory, preset, *options):
    environment = {**os.environ, "HATCHWASH_SHADERS": directory}
    run_hatchwash("render", SHOT, "-p", preset, "--dry-run", *options, env=environment)
    return {path.name: path.read_text() for path in Path(directory).glob("*.cpu.comp")}


@pytest.mark.parametrize("preset, assignments", [
    ("ink", ["outline.width=2.5", "hatch.spacing=7", "hatch.color=#403020", "tone.albedo=0.3", "wobble.amount=3"]),
    ("watercolor", ["water.wetness=0.2", "wash.warm=#ffcc88", "brush.size=2", "paper.color=#fff", "air.haze=0.5"]),
])
def test_new_values_do_not_change_the_shader_source(preset, assignments):
    options = [word for assignment in assignments for word in ("--set", assignment)]
    expected = expand_shaders("before", preset, "-o", "out.png")
    assert len(expected) > 10
    assert expand_shaders("after", preset, "-o", "out.png", *options) == expected


def test_new_size_does_not_change_the_shader_source():
    expected = expand_shaders("before", "watercolor", "-o", "out.png", "--size", "1280x720")
    assert expand_shaders("after", "watercolor", "-o", "out.png", "--size", "1440x810") == expected


def test_only_long_videos_are_baked():
    def has_uniforms(output, duration):
        shaders = expand_shaders(f"{output[-3:]}{duration}", "ink", "-o", output, "--duration", duration)
        return any("UNIFORMS" in source for source in shaders.values())

    assert has_uniforms("out.mp4", 1)
    assert has_uniforms("out.####.png", 10)
    assert not has_uniforms("out.mp4", 10)
    assert subprocess.run(["glslangValidator", *Path("mp410").iterdir()], capture_output=True).returncode == 0


def test_first_frame_of_a_long_video_matches_a_short_one():
    def render_first_frame(duration):
        run_hatchwash("render", SHOT, "-p", "ink", "--set", "wobble.amount=0", "--duration", duration, "--quality", 0,
                      "-o", "out.mkv")
        command = ["ffmpeg", "-v", "error", "-i", "out.mkv", "-frames:v", "1", "-f", "rawvideo", "-"]
        return np.frombuffer(subprocess.check_output(command), np.uint8) / 255

    assert compute_psnr(render_first_frame(0.1), render_first_frame(2.1)) > 55
