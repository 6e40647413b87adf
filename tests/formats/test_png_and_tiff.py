"""PNG and TIFF files of every layout decode to their stored values."""

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from gbuffers import encode_srgb, run_dump_passes, write_image
from input_files import read_linear_color, read_pixels, truncate_file

RGBA8 = np.random.default_rng(2).integers(0, 256, (37, 50, 4), np.uint8)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_png_color_types(mode):
    image = Image.fromarray(RGBA8).convert(mode)
    image.save("a.png")
    expected = np.atleast_3d(image.convert({"1": "L", "P": "RGBA"}.get(mode, mode))) / 255
    assert np.allclose(read_pixels("a.png"), expected, atol=1e-6)


def test_png_with_16_bits():
    expected = np.random.default_rng(2).integers(0, 65536, (9, 13, 1)) / 65535
    assert np.allclose(read_pixels(write_image("a.png", expected, oiio.UINT16)), expected, atol=1e-6)


def write_tiff(pixels, sample_type, tile_size=0, **attributes):
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], sample_type)
    spec.tile_width = spec.tile_height = tile_size
    for name, value in {"tiff:half": 1, "tiff:RowsPerStrip": 8, **attributes}.items():
        spec.attribute(name, value)
    file = oiio.ImageOutput.create("a.tif")
    assert file.open("a.tif", spec) and file.write_image(pixels) and file.close(), file.geterror()
    return "a.tif"


@pytest.mark.parametrize("sample_type", ["uint8", "uint16", "uint32", "half", "float", "double"])
@pytest.mark.parametrize("channel_count, tile_size, attributes", [
    (1, 0, {"compression": "none"}), (4, 16, {"compression": "zip"}),
    (3, 0, {"compression": "lzw", "planarconfig": "separate", "tiff:bigtiff": 1}),
    (2, 32, {"compression": "packbits", "planarconfig": "separate"})], ids=["strips", "tiles", "big", "planar-tiles"])
def test_tiff_sample_types_and_layouts(sample_type, channel_count, tile_size, attributes):
    pixels = np.random.default_rng(1).random((37, 50, channel_count), np.float32)
    # Every type holds these values exactly, apart from the rounding of the division.
    expected = np.round(255 * pixels) / 255 if "int" in sample_type else np.round(800 * pixels - 400) / 8
    assert np.allclose(read_pixels(write_tiff(expected, sample_type, tile_size, **attributes)), expected, 0, 1e-7)


@pytest.mark.parametrize("bit_depth", [2, 4, 10, 12])
def test_tiff_with_packed_samples(bit_depth):
    expected = np.random.default_rng(1).integers(0, 2**bit_depth, (9, 13, 3)) / (2**bit_depth - 1)
    path = write_tiff(expected, "uint16" if bit_depth > 8 else "uint8", **{"oiio:BitsPerSample": bit_depth})
    assert oiio.ImageInput.open(path).spec().get_int_attribute("oiio:BitsPerSample") == bit_depth
    assert np.allclose(read_pixels(path), expected, atol=2e-5)


@pytest.mark.parametrize("mode, compression", [("1", "group4"), ("P", "raw"), ("CMYK", "tiff_lzw"), ("YCbCr", "jpeg")])
def test_tiff_color_models(mode, compression):
    Image.fromarray(RGBA8[..., :3]).convert(mode).save("a.tif", compression=compression)
    expected = np.atleast_3d(Image.open("a.tif").convert("L" if mode == "1" else "RGB")) / 255
    assert np.allclose(read_pixels("a.tif"), expected, atol=1.5 / 255)


def test_tiff_with_big_endian_and_signed_samples():
    values = np.arange(12).reshape(3, 4, 1) * 5000
    Image.frombytes("I;16B", (4, 3), values.astype(">u2").tobytes()).save("big_endian.tif")
    assert np.allclose(read_pixels("big_endian.tif"), values / 65535)
    Image.fromarray(values[..., 0].astype(np.int32) - 100).save("signed.tif")
    assert np.array_equal(read_pixels("signed.tif"), values - 100)


@pytest.mark.parametrize("sample_type", ["uint16", "float"])
@pytest.mark.parametrize("is_premultiplied", [False, True])
def test_tiff_alpha_mode_does_not_change_color(sample_type, is_premultiplied):
    color = np.array([0.6, 0.3, 0.1])
    stored = (color if sample_type == "float" else encode_srgb(color)) * (0.5 if is_premultiplied else 1)
    path = write_tiff(np.tile([*stored, 0.5], (8, 8, 1)), sample_type,
                      **{"oiio:UnassociatedAlpha": int(not is_premultiplied)})
    assert np.allclose(read_linear_color(path), (color + 1) / 2, atol=0.0015)


def test_truncated_tiff_is_refused():
    Image.fromarray(RGBA8).save("a.tif")
    truncate_file("a.tif", 100)
    assert "a.tif: the TIFF file is truncated" in run_dump_passes("a.tif", "--channels", "all", code=3)
