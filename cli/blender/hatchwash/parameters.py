"""The chosen preset's main parameters, generated from the declarations that the program prints.

Each value is a custom property of the scene, which gives it its own range and tooltip, and lets it take keyframes.
"""

from __future__ import annotations

import itertools
import operator
import re
from typing import Any

import bpy

from . import animation

MAX_PARAMETERS_PER_SECTION = 5  # a section declares its most important parameters first
MAX_PROPERTY_NAME_BYTES = 63
MASKED_SUFFIX = "@mask"
COMMON_SECTIONS = ("paper", "wobble")  # the settings that every preset reads
CONSTANT_VALUE = re.compile(r"#[0-9a-f]{6}|-?[0-9.]+(e[-+]?[0-9]+)?")

Declaration = dict[str, Any]  # an element of "parameters" in `hatchwash presets NAME --json`


def get_property_name(parameter_name: str, masked: bool = False) -> str:
    return f"hatchwash.{parameter_name}{MASKED_SUFFIX if masked else ''}"


def get_data_path(property_name: str) -> str:
    return f'["{bpy.utils.escape_identifier(property_name)}"]'


def get_parameter_name(declaration: Declaration) -> str:
    return f"{declaration['section']}.{declaration['key']}"


def is_editable(declaration: Declaration) -> bool:
    """A value that the preset already keys or masks has no place in a single field."""
    return bool(declaration["keyframes"] and declaration["type"] in ("number", "color")
                and CONSTANT_VALUE.fullmatch(declaration["value"])
                and len(get_property_name(get_parameter_name(declaration), True).encode()) <= MAX_PROPERTY_NAME_BYTES)


def select_main_parameters(declarations: list[Declaration]) -> list[Declaration]:
    """Covers the enabled layers, and the settings that the preset changes or always reads."""
    selected = []
    for section, group in itertools.groupby(declarations, operator.itemgetter("section")):
        by_key = {declaration["key"]: declaration for declaration in group}
        if "enabled" in by_key:
            is_used = by_key["enabled"]["value"] == "true"
        else:
            is_used = section in COMMON_SECTIONS or any(item["value"] != item["default"] for item in by_key.values())
        selected += [declaration for index, declaration in enumerate(filter(is_editable, by_key.values()))
                     if is_used and (index < MAX_PARAMETERS_PER_SECTION or declaration["key"] == "reveal")]
    return selected


def parse_value(text: str) -> float | list[float]:
    return [code / 255 for code in bytes.fromhex(text[1:])] if text.startswith("#") else float(text)


def format_components(parameter: bpy.types.PropertyGroup, components: list[float]) -> str:
    """Clamps them, because a Bezier curve can overshoot its keys."""
    if len(components) == 1:
        return f"{min(max(components[0], parameter.min), parameter.max):g}"
    return "#" + bytes(round(255 * min(max(component, 0), 1)) for component in components).hex()


def format_override(scene: bpy.types.Scene, parameter: bpy.types.PropertyGroup, frames: range | None) -> str | None:
    """Returns the parameter's value in a preset's syntax; None if it equals the preset's."""
    names = [name for masked in (False, True) if (name := get_property_name(parameter.name, masked)) in scene]
    samplers = [animation.create_sampler(scene, get_data_path(name)) for name in names]

    def format_value(frame: int | None) -> str:
        texts = [format_components(parameter, sample(frame)) for sample in samplers]
        return texts[0] if len(texts) == 1 else f"mix({', '.join(texts)}, mask:{scene.hatchwash.mask_name})"

    if get_property_name(parameter.name) not in names:
        return None
    text, preset_value = animation.format_keyframes(format_value, frames), parse_value(parameter.preset_value)
    preset_components = preset_value if isinstance(preset_value, list) else [preset_value]
    return None if text == format_components(parameter, preset_components) else text


def format_override_sections(scene: bpy.types.Scene, frames: range | None) -> str:
    """Returns the changed parameters as a preset's text. Without `frames`, they are the constants in the panel."""
    text = ""
    for parameter in scene.hatchwash.parameters:
        if value := format_override(scene, parameter, frames):
            section, _, key = parameter.name.rpartition(".")
            text += f"[{parameter.section_type} {section}]\n{key} = {value}\n"
    return text


def define_property(scene: bpy.types.Scene, name: str, declaration: Declaration) -> None:
    """Keeps an existing value."""
    value = parse_value(declaration["value"])
    if name not in scene:
        scene[name] = value
    description = declaration["help"] + (f" ({declaration['unit']})" if declaration["unit"] else "")
    if isinstance(value, list):
        limits = {"min": 0, "max": 1, "subtype": "COLOR_GAMMA"}
    else:
        scene[name] = float(scene[name])
        limits = {"min": declaration["min"], "max": declaration["max"], "step": 5, "precision": 2}
    scene.id_properties_ui(name).update(default=value, description=description, **limits)


def load_parameters(scene: bpy.types.Scene, declarations: list[Declaration], keep_values: bool) -> None:
    """Replaces the scene's parameters. An animated one always keeps its value, also while no preset lists it."""
    parameters = scene.hatchwash.parameters
    for parameter in parameters:
        names = [get_property_name(parameter.name, masked) for masked in (False, True)]
        is_animated = any(animation.list_curves(scene, get_data_path(name)) for name in names)
        if not is_animated and not (keep_values and format_override(scene, parameter, None)):
            for name in names:
                scene.pop(name, None)
    parameters.clear()
    for declaration in select_main_parameters(declarations):
        parameter = parameters.add()
        parameter.section_type = declaration["section_type"]
        parameter.name, parameter.preset_value = get_parameter_name(declaration), declaration["value"]
        parameter.min, parameter.max, parameter.takes_mask = declaration["min"], declaration["max"], declaration["mix"]
        define_property(scene, get_property_name(parameter.name), declaration)


def toggle_masked_value(scene: bpy.types.Scene, parameter_name: str) -> None:
    """Adds or removes the value that the parameter has inside the mask."""
    name, masked_name = get_property_name(parameter_name), get_property_name(parameter_name, True)
    if masked_name in scene:
        del scene[masked_name]
    else:
        scene[masked_name] = scene[name]
        scene.id_properties_ui(masked_name).update_from(scene.id_properties_ui(name))
