"""Creates image and video files, and reads them back through hatchwash's decoders."""

import shlex
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np

from gbuffers import read_gbuffer, run_dump_passes


def read_channels(path):
    """Returns the stored values of each channel by name, without any color conversion."""
    result = run_dump_passes(path, "--channels", "all")
    values = np.frombuffer(result.data, np.float32).reshape(result.height, -1, result.width)
    return dict(zip(result.names, values.swapaxes(0, 1)))


def read_pixels(path):
    """Returns the stored values as rows, columns and channels."""
    return np.dstack(list(read_channels(path).values()))


def read_linear_color(path, *options):
    """Returns the linear Rec. 709 values, over white, of a file that is given as the beauty pass."""
    return read_gbuffer("--beauty", path, "--exposure", 0, *options).beauty


def run_ffmpeg(arguments, frames=None, rate=24):
    """`frames`, if given, is the input: 8-bit RGB or RGBA as frames, rows, columns and channels."""
    command = ["ffmpeg", "-v", "error", "-y"]
    if frames is not None:
        _, height, width, channel_count = frames.shape
        pixel_format = "rgba" if channel_count == 4 else "rgb24"
        command += f"-f rawvideo -pix_fmt {pixel_format} -s {width}x{height} -r {rate} -i -".split()
    subprocess.run(command + shlex.split(arguments), check=True,
                   input=b"" if frames is None else frames.astype(np.uint8).tobytes())


def create_png_chunk(name, content):
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))


def write_png(path, pixels, **chunks):
    """Writes 16-bit RGB from values in 0..1, with exactly the given ancillary chunks."""
    height, width, _ = pixels.shape
    rows = b"".join(b"\0" + row.tobytes() for row in np.round(pixels * 65535).astype(">u2"))
    chunks = {"IHDR": struct.pack(">2I5B", width, height, 16, 2, 0, 0, 0), **chunks, "IDAT": zlib.compress(rows),
              "IEND": b""}
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n" + b"".join(create_png_chunk(name.encode(), content) for name, content in chunks.items()))
    return path


def truncate_file(path, byte_count):
    """Removes the last `byte_count` bytes."""
    Path(path).write_bytes(Path(path).read_bytes()[:-byte_count])
