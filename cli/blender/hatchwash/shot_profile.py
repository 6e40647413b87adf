"""Gives a preview from memory the profile of the rendered shot, so that it equals that frame of the video."""

import json
from pathlib import Path
from typing import Any

import bpy

from . import command, paths, program


def read_profile(input_path: str) -> dict[str, Any]:
    description = program.read_json(command.find_program(), "inspect", input_path)
    return {key: description[key] for key in ("conventions", "profile")}


def list_profile_options(scene: bpy.types.Scene, preview_input_path: str) -> list[str]:
    """Returns none if the frame has no file, or if the file is of an earlier state of the scene."""
    # Under a name without a number, the file is inspected without its siblings.
    link = Path(bpy.app.tempdir, "hatchwash-saved-frame.exr")
    link.unlink(missing_ok=True)
    link.symlink_to(paths.get_frame_path(scene, scene.frame_current))
    try:
        if read_profile(str(link)) != read_profile(preview_input_path):
            return []
        shot_file = Path(bpy.app.tempdir, "hatchwash-shot.json")
        shot_file.write_text(json.dumps(read_profile(paths.get_frame_pattern(scene))), "utf-8")
    except program.HatchwashError:
        return []
    return ["--shot", str(shot_file)]
