"""EXR files of every layout decode to the same values as in the OpenEXR library."""

from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import read_gbuffer, run_dump_passes, run_inspect, run_oiiotool, write_card_scene
from input_files import read_channels, read_pixels, truncate_file
from program import write_exr


def assert_bitwise_equal(actual, expected):
    assert np.array_equal(np.isnan(actual), np.isnan(expected))
    assert np.array_equal(actual[~np.isnan(actual)].view(np.uint32), expected[~np.isnan(expected)].view(np.uint32))


@pytest.mark.parametrize("compression", "none rle zips zip piz pxr24 b44 b44a dwaa dwab zip-tiles piz-tiles".split())
def test_compression_matches_library_bitwise(compression):
    generator = np.random.default_rng(5)
    for width, height in (1, 1), (37, 35), (259, 300):
        pixels = generator.normal(size=(height, width, 4)).astype(np.float32)
        pixels[..., 0] = np.resize(np.arange(65536, dtype=np.uint16).view(np.float16), (height, width))
        pixels[:height // 2, :, 1:] = pixels[:height // 2, :, 1:].round(1)  # pure noise is stored uncompressed
        spec = oiio.ImageSpec(width, height, 4, oiio.FLOAT)
        spec.channelnames, spec.alpha_channel = ["a.p", "b.p", "c.p", "d.p"], -1
        spec.channelformats = (oiio.HALF, oiio.FLOAT, oiio.HALF, oiio.FLOAT)
        spec.attribute("compression", compression.removesuffix("-tiles"))
        spec.tile_width, spec.tile_height = (23, 10) if "tiles" in compression else (0, 0)
        file = oiio.ImageOutput.create("a.exr")
        assert file.open("a.exr", spec) and file.write_image(pixels) and file.close()
        assert_bitwise_equal(read_pixels("a.exr"), oiio.ImageInput.open("a.exr").read_image(oiio.FLOAT))


@pytest.mark.parametrize("layout", [["--scanline"], ["--tile", 16, 16]])
def test_incompressible_zip_chunks_are_read(layout):
    noise = np.random.default_rng(1).integers(0, 2**32, (20, 50), np.uint32).view(np.float32)
    noise[~np.isfinite(noise)] = 0
    run_oiiotool(write_exr("a.exr", {"Y": noise}), *layout, "-o", "a.exr")
    assert Path("a.exr").stat().st_size > noise.nbytes
    assert_bitwise_equal(read_channels("a.exr")["Y"], noise)


def write_parts(path, parts, compression, line_order, tile_size):
    """Writes a part for each item of `parts`. Tiles are written in shuffled order if `line_order` is randomY."""
    specs = []
    for name, pixels in parts.items():
        spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], 2, oiio.FLOAT)
        spec.channelnames = [f"{name}.X", f"{name}.Y"]
        spec.tile_width = spec.tile_height = tile_size
        for key, value in ("name", name), ("compression", compression), ("openexr:lineOrder", line_order):
            spec.attribute(key, value)
        specs.append(spec)
    file = oiio.ImageOutput.create(path)
    assert file.open(path, tuple(specs)), file.geterror()
    for index, (spec, pixels) in enumerate(zip(specs, parts.values())):
        assert index == 0 or file.open(path, spec, "AppendSubimage"), file.geterror()
        corners = [(x, y) for y in range(0, spec.height, tile_size) for x in range(0, spec.width, tile_size)]
        padded = np.pad(pixels, ((0, tile_size), (0, tile_size), (0, 0)))
        for x, y in np.random.default_rng(index).permutation(corners).tolist():
            assert file.write_tile(x, y, 0, padded[y:y + tile_size, x:x + tile_size].copy()), file.geterror()
    assert file.close()


@pytest.mark.parametrize("line_order", ["increasingY", "decreasingY", "randomY"])
@pytest.mark.parametrize("compression", ["zip", "piz", "none"])
def test_multi_part_tiles_are_read_in_any_line_order(compression, line_order):
    generator = np.random.default_rng(3)
    parts = {name: generator.normal(size=(37, 50, 2)).round(1).astype(np.float32) for name in ("N", "P", "uv")}
    write_parts("a.exr", parts, compression, line_order, tile_size=16)
    assert np.array_equal(read_pixels("a.exr"), np.dstack(list(parts.values())))
    truncate_file("a.exr", 9)
    assert "a.exr" in run_dump_passes("a.exr", "--channels", "all", code=3)


@pytest.mark.parametrize("compression", ["zip", "piz"])
def test_mipmap_gives_full_resolution_level(compression):
    pixels = np.random.default_rng(4).normal(size=(37, 50)).round(1).astype(np.float32)
    run_oiiotool(write_exr("a.exr", {"Y": pixels}), "-d", "float", "--tile", 16, 16, "--compression", compression,
                 "-otex", "mipmap.exr")
    assert oiio.ImageInput.open("mipmap.exr").seek_subimage(0, 1)
    assert np.array_equal(read_channels("mipmap.exr")["Y"], pixels)


@pytest.mark.parametrize("layout", ["--compression zip", "--compression piz", "--compression zip --tile 64 64"])
def test_data_window_is_positioned_in_display_window(layout):
    uncropped = read_gbuffer(write_card_scene())
    for name, window in ("crop.exr", "101x71+110+55"), ("overscan.exr", "360x220-20-20"), ("out.exr", "9x9+400+400"):
        run_oiiotool("base.exr", "--crop", window, *layout.split(), "-o", name)
    assert read_gbuffer("overscan.exr").data == uncropped.data
    expected = np.zeros((180, 320))
    expected[55:126, 110:211] = uncropped.inverse_depth[55:126, 110:211]
    assert np.array_equal(read_gbuffer("crop.exr").inverse_depth, expected)
    assert not read_gbuffer("out.exr").coverage.any()


def test_part_per_pass_equals_single_part():
    arguments = []
    for name, components in ("Combined", "RGBA"), ("Normal", "XYZ"), ("Depth", "Z"):
        channel_names = ",".join(f"ViewLayer.{name}.{component}" for component in components)
        arguments += [write_card_scene(), "--ch", channel_names, "--attrib", "name", name]
    run_oiiotool(*arguments, "--siappendall", "-o", "parts.exr")
    assert set(run_inspect("parts.exr")["passes"]) == {"beauty", "normal", "depth"}
    assert read_gbuffer("parts.exr").data == read_gbuffer("base.exr").data
