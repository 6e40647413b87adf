"""Regenerates presets/example.exr: one frame of walk.py, with few passes, quantized to keep the file small.

    python3 tests/blender/make_example_shot.py [RENDERED.exr]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
FRAME = 15


def render_frame(directory):
    subprocess.run([
        "blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", SCRIPT_DIRECTORY / "walk.py", "--",
        "--out", directory, "--frames",
        str(FRAME),
        str(FRAME), "--samples", "96"
    ], check=True)
    return Path(directory, f"walk.{FRAME:04}.exr")


def quantize_mantissa(values, bits):
    mantissa, exponent = np.frexp(values)
    return np.ldexp(np.round(mantissa * 2 ** bits) / 2 ** bits, exponent)


def write_quantized_exr(source, target):
    image = oiio.ImageBuf(str(source))
    names = [name.removeprefix("ViewLayer.") for name in image.spec().channelnames]
    passes = dict(zip(names, np.moveaxis(image.get_pixels(oiio.FLOAT), 2, 0)))

    half_channels = {f"Normal.{axis}": np.round(passes[f"Normal.{axis}"] * 64) / 64 for axis in "XYZ"}
    for c in "RGB":
        half_channels[f"Combined.{c}"] = quantize_mantissa(passes[f"Combined.{c}"],
                                                           np.where(passes["Depth.Z"] > 1e9, 7, 3))
        half_channels[f"DiffCol.{c}"] = quantize_mantissa(passes[f"DiffCol.{c}"], 5)
        half_channels[f"DiffDir.{c}"] = quantize_mantissa(passes[f"DiffDir.{c}"] + passes[f"DiffInd.{c}"], 3)
    float_channels = {"Depth.Z": quantize_mantissa(passes["Depth.Z"], 16)}
    for ids, coverage in ("rg", "ba"):
        float_channels[f"CryptoObject00.{ids}"] = passes[f"CryptoObject00.{ids}"]
        float_channels[f"CryptoObject00.{coverage}"] = np.round(passes[f"CryptoObject00.{coverage}"] * 4) / 4

    channels = half_channels | float_channels
    spec = oiio.ImageSpec(image.spec().width, image.spec().height, len(channels), oiio.FLOAT)
    spec.channelnames, spec.alpha_channel = [f"ViewLayer.{name}" for name in channels], -1
    spec.channelformats = [oiio.TypeHalf] * len(half_channels) + [oiio.TypeFloat] * len(float_channels)
    for attribute in image.spec().extra_attribs:
        if attribute.name.startswith(("cryptomatte/", "BlenderMultiChannel", "Note")):
            spec.attribute(attribute.name, attribute.value)
    spec.attribute("compression", "zip:9")
    file = oiio.ImageOutput.create(str(target))
    pixels = np.dstack(list(channels.values())).astype(np.float32)
    if not (file.open(str(target), spec) and file.write_image(pixels) and file.close()):
        sys.exit(file.geterror())


with tempfile.TemporaryDirectory() as temporary_directory:
    write_quantized_exr(sys.argv[1] if len(sys.argv) > 1 else render_frame(temporary_directory),
                        SCRIPT_DIRECTORY.parents[1] / "presets" / "example.exr")
