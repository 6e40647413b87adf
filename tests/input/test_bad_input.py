"""Invalid files, exceeded limits and exhausted memory give a message that names the cause."""

import os
import random
import resource
import struct
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from gbuffers import run_dump_passes, run_oiiotool, trace_scene, write_card_scene, write_image
from input_files import create_png_chunk, run_ffmpeg, truncate_file
from program import BUILD, read_image, render_image, run_hatchwash, write_exr
from scenes import save

DUMP_COMMAND = [BUILD / "tests" / "dump_passes", "/dev/null"]
EXR_COMPRESSION_ATTRIBUTE = b"compression\0\1\0\0\0"


def truncate_tiled_copy(path):
    run_oiiotool(path, "--tile", 64, 64, "-o", path)
    truncate_file(path, 9)


@pytest.mark.parametrize("corrupt_file, expected_text", [
    (lambda path: path.write_bytes(b""), "empty"),
    (lambda path: path.write_text("<html>"), "not an OpenEXR"),
    (lambda path: os.truncate(path, 200), "truncated"),
    (lambda path: truncate_file(path, 9), "truncated"),
    (lambda path: path.write_bytes(path.read_bytes()[:-9] + bytes(9)), "damaged"),
    (truncate_tiled_copy, "truncated"),
    (lambda path: run_oiiotool(path, "--resample", "160x90", "-o", path), "160x90, but s.1.exr is 320x180"),
    (lambda path: run_oiiotool(path, "--ch", "ViewLayer.Depth.Z", "-o", path), "lacks the pass ViewLayer."),
    (lambda path: path.write_bytes(
        path.read_bytes().replace(EXR_COMPRESSION_ATTRIBUTE + b"\3", EXR_COMPRESSION_ATTRIBUTE + bytes([42]))),
     "compression number 42")])
def test_invalid_frame_in_sequence_is_named(corrupt_file, expected_text):
    write_card_scene("s.1.exr")
    corrupt_file(Path(write_card_scene("s.2.exr")))
    message = run_dump_passes("s.#.exr", code=3)
    assert "s.2.exr" in message and expected_text in message


def test_invalid_frame_keeps_earlier_output_frames():
    write_card_scene("s.1.exr")
    os.truncate(write_card_scene("s.2.exr"), 900)
    assert "s.2.exr" in run_hatchwash("render", "s.#.exr", "-p", "blueprint", "-o", "out/#.png", code=3).stderr
    assert os.listdir("out") == ["1.png"] and read_image("out/1.png").shape[:2] == (180, 320)


def test_invalid_pixel_values_do_not_change_output():
    path = write_card_scene("invalid.exr", color=(40, 40, [np.nan, np.inf, -1, 1, 0, -1, 0, 10]),
                            geometry=(90, 150, [0.8, 0.1, 0.1, 1, *[np.nan] * 4]))
    assert np.array_equal(render_image(path, "blueprint"), render_image(write_card_scene(), "blueprint"))


def test_size_mismatch_names_both_files():
    write_image("n.png", np.ones((9, 16, 3)), oiio.UINT8)
    assert "n.png is 16x9, but base.exr is 320x180" in run_dump_passes(write_card_scene(), "--normal", "n.png", code=3)


@pytest.mark.parametrize("width, height", [(16385, 10), (16000, 9000), (2**31 - 1, 2**31 - 1)])
def test_size_limit_is_checked_in_header(width, height):
    exr_window = struct.pack("<4i", 0, 0, 319, 179)
    Path("a.exr").write_bytes(
        Path(write_card_scene()).read_bytes().replace(exr_window, struct.pack("<4i", 0, 0, width - 1, height - 1)))
    png_header = create_png_chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0))
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + png_header + create_png_chunk(b"IDAT", b"\0"))
    # ImageWidth, ImageLength, Compression (Deflate), StripOffsets and StripByteCounts
    tiff_tags = {256: width, 257: height, 259: 8, 273: 8, 279: 1}
    Path("a.tif").write_bytes(b"II*\0" + struct.pack("<IH", 8, len(tiff_tags)) + b"".join(
        struct.pack("<HHII", tag, 4, 1, value) for tag, value in tiff_tags.items()) + bytes(4))
    for path in "a.exr", "a.png", "a.tif":
        assert f"{width}x{height} is outside the limit" in run_dump_passes(path, code=3)


def test_channel_limit():
    write_exr("a.exr", {f"c{i}": np.zeros((1, 1)) for i in range(2049)})
    assert "2048 channels" in run_dump_passes("a.exr", code=3)


def test_frame_limit():
    write_card_scene("s.1.exr")
    write_card_scene("s.1000001.exr")
    assert "one million" in run_dump_passes("s.#.exr", code=3)
    run_ffmpeg("-vf \"setpts='if(eq(N,3),50000/TB,PTS)'\" -vsync passthrough -c:v ffv1 a.mkv", np.zeros((4, 8, 8, 3)))
    assert "one million" in run_dump_passes("--beauty", "a.mkv", code=3)


def decode_with_memory_limit(path, megabytes):
    return subprocess.run([*DUMP_COMMAND, path, "--channels", "all"], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2))


def write_large_image(name):
    """Writes a small file that takes tens of megabytes to decode."""
    if name.endswith(".exr"):
        layout = ["--tile", 2048, 512] if "tiles" in name else []
        run_oiiotool("--create", "8192x512", 4, "-d", "half", "--compression", name.split(".")[0], *layout, "-o", name)
    elif name.endswith(".mp4"):
        run_ffmpeg(f"-f lavfi -i color=s=4096x2048 -frames:v 1 -preset ultrafast {name}")
    else:
        Image.new("RGB", (4096, 2048)).save(name, compression="tiff_lzw")


@pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ, reason="AddressSanitizer cannot run under a memory limit")
@pytest.mark.parametrize("name", ["dwab.exr", "zip.tiles.exr", "piz.tiles.exr", "a.png", "a.tif", "a.jpg", "a.mp4"])
def test_failed_allocation_is_reported_as_out_of_memory(name):
    tiny_path = write_image("tiny.png", np.zeros((2, 2)), oiio.UINT8)
    baseline = next(limit for limit in range(8, 1024, 4) if decode_with_memory_limit(tiny_path, limit).returncode == 0)
    write_large_image(name)
    for limit in range(baseline + 4, baseline + 400, 6):
        result = decode_with_memory_limit(name, limit)
        if result.returncode == 0:
            break
        assert result.returncode == 4 and "out of memory" in result.stderr, (limit, result.stderr)
    assert result.returncode == 0 and limit > baseline + 4


def mutate_bytes(data, generator, replacements):
    data = bytearray(data)
    for _ in range(generator.randint(1, 3)):
        offset, replacement = generator.randrange(len(data)), generator.choice(replacements)
        data[offset:offset + generator.choice([len(replacement), len(replacement), 0, 4])] = replacement
    return data


def test_mutated_files_are_read_or_refused():
    passes = {name: values[::8, ::8] for name, values in trace_scene().items()}
    shot_file = run_hatchwash("inspect", save("valid.exr", passes), "--json").stdout.replace(
        '"source": "position"', '"matrix_world": {"1": [[1, 0, 0, 0], [0, 0, -1, -5], [0, 1, 0, 1]]}')
    Path("a.json").write_text("".join(shot_file.split()))
    save("a.exr", passes)
    run_oiiotool("valid.exr", "--tile", 8, 8, "--compression", "zip", "-o", "tiled.exr")
    for name in "a.png", "a.tif", "a.jpg":
        write_image(name, passes["Normal"] / 2 + 0.5, oiio.UINT16)
    run_ffmpeg("-i a.png -c:v ffv1 a.mkv")

    binary_values = [b"\0", b"\xff", b"\1", b"\x7f\xff"]
    json_values = [b"0", b"-", b"1e308", b"null", b"[]", b'"', b"9", b"{}"]
    cases = [("a.exr", [], binary_values), ("tiled.exr", [], binary_values),
             *((name, ["--beauty"], binary_values) for name in ("a.png", "a.tif", "a.jpg", "a.mkv")),
             ("a.json", ["valid.exr", "--shot"], json_values)]
    generator, header_size = random.Random(7), 1200
    for name, arguments, replacements in cases:
        data = Path(name).read_bytes()
        for _ in range(int(os.environ.get("HATCHWASH_FUZZ_ROUNDS", 12))):
            Path(name).write_bytes(mutate_bytes(data[:header_size], generator, replacements) + data[header_size:])
            result = subprocess.run([*DUMP_COMMAND, *arguments, name], capture_output=True)
            is_refused = result.returncode in ((2, 3) if name == "a.json" else (3,)) and name.encode() in result.stderr
            assert result.returncode == 0 or is_refused, result.stderr
