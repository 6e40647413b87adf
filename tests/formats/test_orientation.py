"""Images and videos are read upright."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gbuffers import encode_srgb, run_dump_passes
from input_files import read_linear_color, read_pixels, run_ffmpeg

EXIF_ORIENTATION_TAG = 0x0112
# Six gray blocks, so that every orientation looks different and lossy codecs preserve them.
STORED = np.kron([[30, 70, 110], [150, 190, 230]], np.ones((16, 16)))[..., None].repeat(3, 2).astype(np.uint8)
UPRIGHT = {1: STORED, 2: STORED[:, ::-1], 3: STORED[::-1, ::-1], 4: STORED[::-1], 5: STORED.swapaxes(0, 1),
           6: np.rot90(STORED, -1), 7: np.rot90(STORED, 2).swapaxes(0, 1), 8: np.rot90(STORED)}


def assert_same_image(actual, expected):
    assert actual.shape == expected.shape
    assert np.abs(actual * 255 - expected).mean() < 2


@pytest.mark.parametrize("name, mode", [("a.jpg", "RGB"), ("a.png", "RGB"), ("a.webp", "RGB"), ("a.tif", "RGB"),
                                        ("palette.tif", "P")])
def test_exif_orientation(name, mode):
    for orientation, expected in UPRIGHT.items():
        exif = Image.Exif()
        exif[EXIF_ORIENTATION_TAG] = orientation
        Image.fromarray(STORED).convert(mode, palette=Image.Palette.ADAPTIVE).save(name, exif=exif)
        assert_same_image(read_pixels(name), expected)


def write_video_with_matrix(a, b, c, d):
    """Replaces the identity matrix in the track header, which displays (p, q) at (a p + c q, b p + d q)."""
    run_ffmpeg("-c:v libx264 -crf 5 a.mp4", STORED[None])
    data = bytearray(Path("a.mp4").read_bytes())
    offset = data.index(struct.pack(">5i", 65536, 0, 0, 0, 65536), data.index(b"tkhd"))
    struct.pack_into(">5i", data, offset, *(round(65536 * value) for value in (a, b, 0, c, d)))
    Path("a.mp4").write_bytes(data)
    return "a.mp4"


@pytest.mark.parametrize("matrix, orientation", [
    ((1, 0, 0, 1), 1), ((-1, 0, 0, 1), 2), ((-1, 0, 0, -1), 3), ((1, 0, 0, -1), 4), ((0, 1, 1, 0), 5),
    ((0, 1, -1, 0), 6), ((0, -1, -1, 0), 7), ((0, -1, 1, 0), 8)])
def test_video_display_matrix(matrix, orientation):
    path = write_video_with_matrix(*matrix)
    assert_same_image(encode_srgb(read_linear_color(path)), UPRIGHT[orientation])


def test_rotated_video_matches_ffmpeg():
    run_ffmpeg(f"-i {write_video_with_matrix(0, 1, -1, 0)} -pix_fmt rgb24 upright.png")
    assert_same_image(encode_srgb(read_linear_color("a.mp4")), np.asarray(Image.open("upright.png")))


def test_oblique_rotation_is_refused():
    assert "45 degrees" in run_dump_passes("--beauty", write_video_with_matrix(0.7071, -0.7071, 0.7071, 0.7071), code=3)
