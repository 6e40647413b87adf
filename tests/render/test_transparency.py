"""A transparent output, composited over the paper in its format's space, reproduces the opaque image."""

import re
from pathlib import Path

import numpy as np
import pytest

from program import ROOT, compute_psnr, render_image, run_hatchwash

SHOT = ROOT / "presets" / "example.exr"


def encode_srgb(linear):
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def render_bare_paper(preset, extension):
    color = re.search(r"^\[paper\]\n(color = .*)", run_hatchwash("presets", preset).stdout, re.M)[1]
    Path("paper.ini").write_text(f"[paper]\nrelief = 0\n{color}")
    return render_image(SHOT, "paper.ini", "--size", "320x", out=f"paper.{extension}")


@pytest.mark.parametrize("extension", ["exr", "png"])
@pytest.mark.parametrize("preset", ["ink", "watercolor", "cyanotype"])
def test_composite_over_the_paper_matches_the_opaque_image(preset, extension):
    options = ["--size", "320x", "--set", "paper.relief=0", "--set", "paper.mottle=0"]
    opaque = render_image(SHOT, preset, *options, out=f"opaque.{extension}")
    layer = render_image(SHOT, preset, *options, "--transparent", out=f"layer.{extension}")
    paper_color = render_bare_paper(preset, extension)
    color, alpha = layer[..., :3], layer[..., 3:]
    assert alpha.mean() < 0.9
    if extension == "exr":
        assert compute_psnr(encode_srgb(opaque), encode_srgb(color + (1 - alpha) * paper_color)) > 35
    else:
        assert compute_psnr(opaque, alpha * color + (1 - alpha) * paper_color) > 35
