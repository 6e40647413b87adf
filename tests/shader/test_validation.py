"""Runs glslangValidator on the expanded shaders of every preset, and of every layer type with each enum choice."""

import os
import re
import subprocess
from pathlib import Path

from program import run_hatchwash
from scenes import Camera, Sphere, save, trace


def expand_shaders(directory, shot, presets, *options):
    """Returns a path for each distinct shader source of a run."""
    preset_options = [word for preset in presets for word in ("-p", preset)]
    environment = {**os.environ, "HATCHWASH_SHADERS": directory}
    run_hatchwash("render", shot, *preset_options, "--dry-run", *options, env=environment)
    return {path.read_text(): path for path in Path(directory).iterdir()}


def validate_shaders(paths):
    result = subprocess.run(["glslangValidator", *paths], capture_output=True, text=True)
    assert result.returncode == 0, "\n".join(line for line in result.stdout.splitlines() if "ERROR" in line)


def write_shot_with_all_passes():
    passes = trace([Sphere()], Camera(size=(64, 36)))
    return save("full.exr", {**passes, "UV": passes["Normal"]}, drop=())


def test_every_preset():
    names = run_hatchwash("presets", "--names").stdout.split()
    assert len(names) == 15
    shaders = expand_shaders("video", save("plain.exr", trace([Sphere()])), names, "-o", "{preset}.mp4")
    shaders |= expand_shaders("image", write_shot_with_all_passes(), names, "-o", "{preset}.png", "--size", "3840x2160",
                              "--bits", "16", "--transparent=background")
    validate_shaders(shaders.values())


def test_every_layer_type_with_each_choice():
    layer_reference = run_hatchwash("presets", "--reference").stdout.split("# LAYERS")[1]
    presets = []
    for layer_type, keys in re.findall(r"^## \[(\w+)\]\n(.*?)(?=^#|\Z)", layer_reference, re.M | re.S):
        enums = re.findall(r"^\*\*(\w+)\*\* = `([a-z-]+)`\n.*\(([a-z-]+(?:, [a-z-]+)+)\)\.$", keys, re.M)
        lines = [f"{key} = {choice}" for key, default, choices in enums for choice in choices.split(", ")
                 if choice != default]
        lines.append("only = id:1\nexcept = depth:1..2\n" if layer_type != "light" else "[render]")
        for line in lines:
            presets.append(Path(f"{layer_type}{len(presets)}.ini"))
            presets[-1].write_text(f"[{layer_type}]\n{line}\n")
    assert len(presets) > 40
    shaders = expand_shaders("shaders", write_shot_with_all_passes(), presets, "-o", "{preset}.png")
    validate_shaders(path for path in shaders.values() if path.name.endswith(".gpu.comp"))
