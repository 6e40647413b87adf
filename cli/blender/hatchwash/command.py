"""Builds `hatchwash render` command lines from a scene's settings."""

import os
import re
import shlex
import shutil
from pathlib import Path

import bpy

from . import animation, object_mask, parameters, paths, program, settings, view_lut
from .frame_metadata import get_frame_rate
from .program import Command, HatchwashError

# `//` at the start of an argument, of a value, of a list item, or of a mask's path.
BLEND_RELATIVE_PREFIX = re.compile(r'(^|[=,"\s]|picture:)//')
# These describe the output file, so they do not apply to the preview's PNG.
OUTPUT_FORMAT_OPTIONS = ("--audio", "--bits", "--codec", "--encoder-option", "--quality")
VIEW_OPTIONS = ("--view", "--view-lut")  # in Options, these replace the scene's view


def find_program() -> str:
    preferences = settings.get_preferences()
    path = shutil.which(paths.make_absolute(preferences.program) if preferences and preferences.program
                        else "hatchwash")
    if not path:
        raise HatchwashError(
            "The hatchwash program was not found. Install it, or set its path in the add-on's preferences")
    return os.path.abspath(path)


def parse_options(scene: bpy.types.Scene) -> list[str]:
    try:
        arguments = shlex.split(scene.hatchwash.options)
    except ValueError as error:
        raise HatchwashError(f"Cannot parse Options: {error}") from error
    return [os.path.expanduser(paths.expand_templates(argument, scene)) for argument in arguments]


def remove_output_format_options(options: list[str]) -> list[str]:
    return [argument for previous, argument in zip(["", *options], options)
            if previous not in OUTPUT_FORMAT_OPTIONS and argument.partition("=")[0] not in OUTPUT_FORMAT_OPTIONS]


def has_option(options: list[str], *names: str) -> bool:
    return any(argument.partition("=")[0] in names for argument in options)


def resolve_preset(scene: bpy.types.Scene) -> str:
    preset = str(scene.hatchwash.preset)
    return paths.resolve_path(preset, scene) if os.sep in preset or preset.endswith(".ini") else preset


def reload_parameters(scene: bpy.types.Scene) -> None:
    """Changed values are kept unless the scene's preset is another one."""
    fields = scene.hatchwash
    declarations = program.read_json(find_program(), "presets", resolve_preset(scene))["parameters"]
    parameters.load_parameters(scene, declarations, keep_values=fields.parameters_preset == fields.preset)
    fields.parameters_preset = fields.preset


def list_override_options(scene: bpy.types.Scene, frames: range | None) -> list[str]:
    """Writes the panel's mask and changed parameters to a file, because long animations exceed an argument's size."""
    text = object_mask.format_mask_section(scene) + parameters.format_override_sections(scene, frames)
    path = Path(bpy.app.tempdir, "hatchwash-panel.ini")
    path.write_text(text, "utf-8")
    return ["--override", str(path)] if text else []


def list_color_options(scene: bpy.types.Scene, frames: range | None, options: list[str]) -> list[str]:
    samplers = [animation.create_sampler(scene, f"{owner}.exposure") for owner in ("view_settings", "hatchwash")]
    exposure = animation.format_keyframes(lambda frame: f"{sum(sample(frame)[0] for sample in samplers):g}", frames)
    needs_lut = not has_option(options, *VIEW_OPTIONS)
    return ["--exposure", exposure, *(["--view-lut", view_lut.write_view_lut(scene)] if needs_lut else [])]


def create_render_command(scene: bpy.types.Scene, output_path: str, frames: range | None,
                          options: list[str]) -> Command:
    """The caller appends the input. `frames` are those to animate. `options` override the panel's fields."""
    fields = scene.hatchwash
    # `//` becomes `./`, and the program runs beside the .blend file. An absolute path could contain commas, spaces or
    # quotes, which are syntax in the value of --set.
    resolved_options = [BLEND_RELATIVE_PREFIX.sub(r"\1./", argument) for argument in options]
    return Command(
        [find_program(), "render", "-o", output_path, "--progress", "json", "-p", resolve_preset(scene),
         "--fps", str(get_frame_rate(scene.render)), "--seed", str(fields.seed), "--size", f"{fields.size}%",
         *list_color_options(scene, frames, options), *list_override_options(scene, frames), *resolved_options],
        paths.make_absolute("//") if resolved_options != options else None)


def create_preview_command(scene: bpy.types.Scene, output_path: str) -> Command:
    options = [*remove_output_format_options(parse_options(scene)), f"--frames={scene.frame_current}"]
    return create_render_command(scene, output_path, None, options)


def create_shot_command(scene: bpy.types.Scene) -> Command:
    options = [f"--frames={scene.frame_start}-{scene.frame_end}x{scene.frame_step}", *parse_options(scene)]
    return create_render_command(scene, paths.get_output_path(scene), paths.list_frames(scene), options)
