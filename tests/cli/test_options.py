"""Help, usage errors, and options that would otherwise have no effect."""

import os
import re

import pytest

from invocations import NO_DRIVER, run_render, write_still
from program import ROOT, run_hatchwash

COMMANDS = ["render", "sheet", "join", "presets", "devices", "inspect", "tam"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_manual_has_each_option(command):
    text = run_hatchwash(command, "--help").stdout
    manual = (ROOT / "man/hatchwash.1.md").read_text()
    options = re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.M)
    assert f"Examples:\n  hatchwash {command}" in text and text == run_hatchwash("help", command).stdout
    assert "--help" in options and not [option for option in options if f"**{option}**" not in manual]


def test_render_help_is_grouped_with_common_options_first():
    groups = re.findall(r"^([\w ]+) Options.*:\n((?:  .*\n)+)", run_hatchwash("render", "--help").stdout, re.M)
    assert [title for title, _ in groups] == ["Common", "Output", "Print", "Timing", "Execution", "Input", "Color",
                                              "Pass", "Material Pass", "Convention"]
    assert groups[0][1].startswith("  -o, --output") and max(lines.count("\n") for _, lines in groups) <= 12


def test_each_listed_convention_value_is_accepted():
    write_still(size=(32, 18))
    options = re.findall(r"^  (--[a-z-]+)=.*: (\S+\|\S+)$", run_hatchwash("inspect", "--help").stdout, re.M)
    assert len(options) == 7
    for option, values in options:
        accepted = re.findall(r"[\w-]+", run_hatchwash("inspect", "still.exr", option, "?", code=2).stderr)
        assert set(values.split("|")) <= set(accepted)


@pytest.mark.parametrize("options, expected", [
    ("--frames 1-10:2", "x2"), ("--size 0x0", "--size"), ("--size 20000x10", "16384"), ("--size nan%", "--size"),
    ("--fps 1/0", "--fps"), ("--fps 29,97", "29.97"), ("--fps 1001", "1000"), ("--duration 1e9", "limit"),
    ("--duration 0", "--duration"), ("--threads 0", "--threads"), ("--threads 1025", "1024"), ("--seed x", "--seed"),
    ("--codec none", "h265"), ("--codec prores", ".mov"), ("--bits 16", "8 or 10"), ("--quality 99", "0 to 51"),
    ("--transparent", "prores4444"), ("--transparent=yes", "background"), ("--encoder-option nope=1", "nope"),
    ("--progress loud", "openjd"), ("--nope", "--help"), ("-x", "'-x'"), ("other.exr", "pattern"),
    ("-o b.mp4", "twice"), ("--device gpu", "--device"), ("--skip-existing=false", "takes no value"),
    ("--watch", "--dry-run"), ("--size", "--size"),
])
def test_usage_error_names_the_cause(options, expected):
    result = run_render(write_still(size=(32, 18)), "-o", "a.mp4", "--dry-run", *options.split(), code=2)
    assert expected in result.stderr


@pytest.mark.parametrize("arguments", [
    "--version x", "help render x", "nope", "devices x", "presets ink --names", "presets --reference=hatch paper",
    "inspect still.exr --seed 1", "tam -o a -o b", "render still.exr -o a.png --codec h264",
    "render still.exr -o a.png --quality 9", "render still.exr -o a.png --audio still.exr",
    "render still.exr -o a.png --encoder-option a=b", "render still.exr -o a.png --watch --frames x",
    "sheet still.exr -o a.png --vary paper.scale=1,2 --vary paper.scale=3", "join a.mp4 -o b.mp4 --fps 30",
    "join a.mp4 -o b.mp4 --colors 8", "presets --bundle out", "render still.exr -o a.png --step 0",
])
def test_inapplicable_argument_is_refused(arguments):
    write_still(size=(32, 18))
    run_hatchwash(*arguments.split(), code=2, timeout=60)
    assert os.listdir() == ["still.exr"]


def test_overridden_value_warns():
    result = run_render(write_still(), "-o", "a.png", "--dry-run", "--size", "x90", "--size", "x45", "--seed", 1,
                        "--seed", 1, "--set", "paper.scale=2", "--set", "paper.scale=3", env=NO_DRIVER)
    assert "80x45" in result.stdout and "'x45' overrides 'x90'" in result.stderr and "--seed" not in result.stderr
    assert "--set paper.scale=3 overrides --set paper.scale=2" in result.stderr


def test_option_without_effect_warns():
    assert "--frames has no effect" in run_hatchwash("inspect", write_still(), "--frames", 4).stderr
    run_render("still.exr", "-o", "a.mp4", "--frames", 1)
    assert "--threads has no effect" in run_hatchwash("join", "a.mp4", "-o", "b.mp4", "--threads", 2).stderr


def test_pass_that_no_preset_reads_warns():
    arguments = [write_still(), "--uv", "Normal", "--shadow", "Depth", "-o", "{preset}.png", "--dry-run"]
    warnings = run_render(*arguments).stderr
    assert "--uv has no effect" in warnings and "--shadow has no effect" in warnings
    assert "--uv" not in run_render(*arguments, "-p", "tonal-hatch", "--set", "texture.projection=uv").stderr


def test_optional_value_does_not_consume_the_input():
    write_still("-a.exr")
    assert "alpha" in run_render("-o", "a.png", "--dry-run", "--transparent", "./-a.exr").stdout
    assert "alpha" in run_render("-o", "a.png", "--dry-run", "--transparent", "--", "-a.exr").stdout


def test_reference_of_one_section():
    section, everything = (run_hatchwash("presets", "--reference", *name).stdout for name in (["hatch"], []))
    assert "[hatch]" in section and "[paper]" not in section and "[paper]" in everything
    assert section == run_hatchwash("presets", "--reference=hatch").stdout
    assert '"hatch"' in run_hatchwash("presets", "--reference", "hatc", code=2).stderr
