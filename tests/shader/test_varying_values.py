"""Every key that the reference does not mark takes keyframes() and mix(), and gives valid shaders."""

import json
import os
import re
import subprocess
from pathlib import Path

from program import run_hatchwash
from scenes import Camera, Sphere, save, trace


def format_varying_value(parameter):
    """The second key and the inside of the mask differ from the default where that is 0, which may disable code."""
    first = second = f"({parameter['value']})" if parameter["type"] not in ("number", "integer") else parameter["value"]
    if parameter["type"] == "color" and first.startswith("(#"):
        first = second = parameter["value"]
    if parameter["value"] == "0" and parameter["mix"]:
        second = min(parameter["max"], 1)
    if parameter["mix"]:
        first = f"mix({first}, {second}, depth:..5)"
    return f"keyframes(1: {first}, 2: {first})"


def write_varying_preset(layer_types):
    path = Path(f"{layer_types[0]}.ini")
    path.write_text("".join(f"[{layer_type}]\n" for layer_type in layer_types))
    sections = {}
    for parameter in json.loads(run_hatchwash("presets", path, "--json").stdout)["parameters"]:
        lines = sections.setdefault(parameter["section"], [])
        if parameter["key"] == "reveal":
            lines.append("reveal = keyframes(1: 0.5, 2: mix(0, 1, depth:..5))\nreveal_order = depth:..4")
        elif parameter["keyframes"] and parameter["value"]:
            lines.append(f"{parameter['key']} = {format_varying_value(parameter)}")
    path.write_text("".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in sections.items()))
    return path


def test_every_key_of_every_layer_type():
    layer_reference = run_hatchwash("presets", "--reference").stdout.split("# LAYERS")[1]
    layer_types = re.findall(r"^## \[(\w+)\]", layer_reference, re.M)
    presets = [write_varying_preset(layer_types[half::2]) for half in range(2)]
    shot = save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))
    run_hatchwash("render", shot, *(word for preset in presets for word in ("-p", preset)), "-o", "{preset}.png",
                  "--dry-run", env={**os.environ, "HATCHWASH_SHADERS": "shaders"})
    sources = {path.read_text(): path for path in Path("shaders").glob("*.cpu.comp")}
    varying = [path for source, path in sources.items() if "sample_mask_weight" in source]
    assert len(varying) > len(presets)
    result = subprocess.run(["glslangValidator", *varying], capture_output=True, text=True)
    assert result.returncode == 0, "\n".join(line for line in result.stdout.splitlines() if "ERROR" in line)
