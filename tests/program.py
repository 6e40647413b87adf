"""Runs the real program, and reads and writes the files that it works on."""

import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HATCHWASH_BUILD", ROOT / "build"))
PROGRAM = BUILD / "hatchwash"


def run_hatchwash(*arguments, code=0, **options):
    """Runs the program and checks its exit code."""
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, **options)
    assert result.returncode == code, result.stderr
    return result


def read_image(path):
    """Returns the stored values from 0 to 1, indexed by row, column and channel, with straight alpha."""
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    file = oiio.ImageInput.open(str(path), config)
    assert file, oiio.geterror()
    pixels = file.read_image(oiio.FLOAT)
    file.close()
    return pixels


def write_exr(path, channels, compression="zip", half=False):
    """`channels` maps full channel names to arrays of one size."""
    pixels = np.array(list(channels.values()), np.float32).transpose(1, 2, 0).copy()
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], len(channels), oiio.HALF if half else oiio.FLOAT)
    spec.channelnames = list(channels)
    spec.alpha_channel = -1
    spec.attribute("compression", compression)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(pixels) and file.close(), file.geterror()
    return path


def render_image(shot, preset, *options, out="drawn.png"):
    """Renders one frame to `out`, and returns its pixels."""
    run_hatchwash("render", shot, "-p", preset, "-o", out, *options)
    return read_image(out)


def compute_psnr(expected, actual):
    """For values from 0 to 1, in dB; 0 if the sizes differ."""
    if expected.shape != actual.shape:
        return 0
    squared_error = np.mean((expected - actual) ** 2)
    return -10 * np.log10(squared_error) if squared_error else np.inf
