"""devices, inspect, presets, sheet, progress output and --watch."""

import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from invocations import NO_DRIVER, PRESET, read_report, run_render, write_still
from program import PROGRAM, read_image, run_hatchwash


def test_devices_are_listed_and_selected():
    devices = json.loads(run_hatchwash("devices", "--json").stdout)
    software = next(device for device in devices if device["software"])
    assert software["name"] in run_hatchwash("devices").stdout
    assert software["name"] in run_render(write_still(), "-o", "a.png", "--device", software["index"]).stderr
    assert "no device 99" in run_render("still.exr", "-o", "b.png", "--device", 99, code=4).stderr
    assert "libegl-mesa0" in run_render("still.exr", "-o", "b.mp4", code=4, env=NO_DRIVER).stderr
    assert sorted(os.listdir()) == ["a.png", "still.exr"]
    assert "blueprint" in run_hatchwash("presets", env=NO_DRIVER).stdout


def test_cpu_device_is_llvmpipe_whatever_mesa_prefers():
    result = run_render(write_still(), "-o", "a.png", "--device", "cpu", env={**os.environ, "GALLIUM_DRIVER": "zink"})
    assert "on llvmpipe" in result.stderr


def write_exr_with_header(channel_names, attributes):
    image = oiio.ImageBuf(np.ones((18, 32, len(channel_names)), np.float32))
    image.specmod().channelnames = channel_names
    for name, value in attributes:
        image.specmod().attribute(name, *value)
    assert image.write("a.exr", oiio.FLOAT), image.geterror()
    return "a.exr"


def test_inspect_escapes_and_quotes_names():
    names = ["plain", "Wall, left", "two\nlines", "\x1b[31mred", 'a "b"', "csi\x9b", "стена"]
    manifest = json.dumps({name: f"3f80000{index}" for index, name in enumerate(names)})
    channels = [f"View\x1bLayer.{layer}.{component}"
                for layer, components in [("Depth", "Z"), ("CryptoObject00", "rgba")] for component in components]
    path = write_exr_with_header(channels, [("cryptomatte/0/name", ["View\x1bLayer.CryptoObject"]),
                                            ("cryptomatte/0/manifest", [manifest])])
    text = run_hatchwash("inspect", path).stdout
    assert all(line.isprintable() for line in text.split("\n"))
    for expected in [' plain', '"Wall, left"', r'"two\nlines"', r'"\x1b[31mred"', r'"a \"b\""', r'"csi\xc2\x9b"',
                     " стена", r'View layer  "View\x1bLayer"']:
        assert expected in text


def test_inspect_prints_stereo_views():
    path = write_exr_with_header(["Z", "right.Z"], [("multiView", ["string[2]", ("left", "right")])])
    assert "views left, right; reading --stereo-view left" in run_hatchwash("inspect", path).stdout
    assert "reading --stereo-view right" in run_hatchwash("inspect", path, "--stereo-view", "right").stdout


def test_messages_and_plans_escape_paths():
    name = os.fsdecode(b"a\n\x1b[2J\xff")
    error = run_render(f"{name}.exr", "-o", "a.png", code=3).stderr
    plan = run_render(write_still(), "-o", f"{name}.png", "--dry-run").stdout
    assert r"a\n\x1b[2J\xff.exr" in error and error.count("\n") == 1 and r"a\n\x1b[2J\xff.png" in plan


@pytest.mark.parametrize("name, line", [("lines", "Progress: {}%"), ("tractor", "TR_PROGRESS {}%"),
                                        ("openjd", "openjd_progress: {}")])
def test_progress_lines(name, line):
    lines = run_render(write_still(), "-o", "#.png", "--frames", "1-4", "--progress", name).stdout.splitlines()
    assert lines == [line.format(percent) for percent in (0, 25, 50, 75, 100)]


@pytest.mark.parametrize("arguments, exit_code", [(["two\nlines.exr"], 3), (["--nope"], 2)])
def test_openjd_failure_is_one_line(arguments, exit_code):
    result = run_render(*arguments, "-o", "a.png", "--progress", "openjd", code=exit_code)
    assert result.stdout.startswith("openjd_fail: ") and result.stdout.count("\n") == 1


def test_progress_bar_appears_only_on_a_terminal():
    master, slave = pty.openpty()
    subprocess.run([PROGRAM, "render", write_still(), *PRESET, "--frames", "1-4", "-o", "a.mp4"], stderr=slave,
                   check=True, env={**os.environ, "TERM": "xterm"})
    assert re.search(r"50%  2/4  \d+:\d\d left", os.read(master, 9999).decode())
    result = run_render("still.exr", "-o", "a.mp4", "--frames", "1-4")
    assert not result.stdout and "\r" not in result.stderr


def test_printed_preset_renders_the_same_pixels():
    Path("copy.ini").write_text(run_hatchwash("presets", "blueprint").stdout)
    run_render(write_still(), "-o", "{preset}.png", "-p", "copy.ini")
    assert np.array_equal(read_image("copy.png"), read_image("blueprint.png"))


def test_sheet_has_each_tile_above_its_label():
    run_hatchwash("sheet", write_still(), *PRESET, "--vary", "ruling.color=#ff0000,#0000ff", "--size", "160x90",
                  "-o", "sheet.png")
    run_render("still.exr", "-o", "red.png", "--set", "ruling.color=#ff0000")
    sheet, red = read_image("sheet.png"), read_image("red.png").reshape(90, 2, 160, 2, 3).mean((1, 3))
    margin = (sheet.shape[1] - 320) // 3
    first, second = (sheet[margin:, left:left + 160] for left in (margin, 2 * margin + 160))
    assert np.abs(first[:90] - red).max() < 0.005
    assert (second[:90, :, 2] - first[:90, :, 2]).max() > 0.5
    assert first[90:].min() < 0.5 and not np.array_equal(first[90:], second[90:])


def test_sheet_tiles_have_their_own_masks():
    Path("render.ini").write_text("[render]\n")
    run_hatchwash("sheet", write_still(), "-p", "render.ini", "--set", "paper.color=#ff0000", "--size", "160x90",
                  "--vary", "render.only=sky:,depth:1..9,sky:", "-o", "sheet.png")
    sheet = read_image("sheet.png")
    margin = (sheet.shape[1] - 480) // 4
    sphere_is_bare_paper = [sheet[margin + 45, margin + 80 + i * (160 + margin), 1] < 0.1 for i in range(3)]
    assert sphere_is_bare_paper == [True, False, True]


@pytest.mark.skipif("HATCHWASH_SANITIZE" in os.environ, reason="AddressSanitizer keeps freed memory")
def test_sheet_memory_grows_only_by_the_output_image():
    def measure_peak_bytes(tile_count):
        """GNU time's child, unlike pytest's, does not inherit a large peak."""
        command = [PROGRAM, "sheet", "still.exr", *PRESET, "--size", "640x360", "-o", "sheet.png", "--vary",
                   "wobble.amount=" + ",".join(str(1 + i) for i in range(tile_count))]
        result = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
        return 1024 * int(result.stderr.split()[-1])

    write_still()
    measure_peak_bytes(9)  # fills the shader cache
    tile_bytes = 4 * 653 * 406  # with its label and margins
    # The PNG encoder also holds the filtered and the compressed pixels.
    assert measure_peak_bytes(9) - measure_peak_bytes(2) < 3 * 7 * tile_bytes


def test_watch_follows_preset_and_input_and_survives_an_error():
    def wait_for_message(text):
        assert any(text in line for line in process.stderr)

    def wait_for_image():
        wait_for_message("wrote my.png")
        time.sleep(0.02)  # longer than the resolution of file timestamps
        return Path("my.png").read_bytes()

    red_preset = "[preset]\nextends = blueprint\n[ruling]\ncolor = #ff0000\n"
    Path("my.ini").write_text("[preset]\nextends = blueprint\n")
    process = subprocess.Popen([PROGRAM, "render", write_still(), "-p", "my.ini", "-o", "my.png", "--watch", "--report",
                                "report.json"], stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.alarm(120))
    try:
        first = wait_for_image()
        Path("my.ini").write_text(red_preset.replace("color", "colr"))
        wait_for_message("colr")
        assert read_report()["exit_code"] == 2
        Path("my.ini").write_text(red_preset)
        red = wait_for_image()
        assert read_report()["seconds"]["read"] < 0.001  # the G-buffer was reused
        os.replace(write_still("new.exr", x=0.3), "still.exr")
        assert len({first, red, wait_for_image()}) == 3
    finally:
        process.terminate()
        process.communicate()
    assert process.returncode == 128 + signal.SIGTERM
