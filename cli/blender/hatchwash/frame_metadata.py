"""Writes each frame's camera and the frame rate into its EXR header, as JSON in Blender's Note metadata field.

The note is modified only while a frame renders, so a saved .blend file never contains a stale camera.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import bpy
from bpy.app.handlers import persistent
from mathutils import Vector

PREPARED_PROPERTY = "hatchwash_prepared"  # the custom property of scenes whose renders get the metadata
MAX_NOTE_BYTES = 767  # Blender truncates longer notes


@dataclass
class SavedNote:
    """The user's note settings, saved while `frame` renders."""

    frame: int
    text: str
    enabled: bool


saved_notes: dict[str, SavedNote] = {}  # by scene name


def get_frame_rate(render: bpy.types.RenderSettings) -> Fraction:
    return int(render.fps) / Fraction(render.fps_base).limit_denominator(1000)


def round_to_float32_digits(value: float) -> float:
    return float(f"{value:.9g}")


def describe_camera(depsgraph: bpy.types.Depsgraph) -> dict[str, Any] | None:
    """Returns the camera object of hatchwash-passes(7), or None for panoramic and stereo cameras."""
    scene = depsgraph.scene_eval
    render, camera = scene.render, scene.camera and scene.camera.evaluated_get(depsgraph)
    if not camera or camera.type != "CAMERA" or camera.data.type not in ("PERSP", "ORTHO") or render.use_multiview:
        return None
    width, height = (side * render.resolution_percentage // 100 for side in (render.resolution_x, render.resolution_y))
    projection = camera.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y)
    left, right, bottom, top = 0, width, 0, height
    if render.use_border and render.use_crop_to_border:
        # Vector is single precision, so this rounds as Blender does.
        left, right = map(int, Vector((render.border_min_x, render.border_max_x)) * width)
        bottom, top = map(int, Vector((render.border_min_y, render.border_max_y)) * height)

    orthographic = camera.data.type == "ORTHO"
    principal_point = projection.col[3] if orthographic else -projection.col[2]  # in normalized device coordinates
    center_offset = ((1 + principal_point[0]) * width - left - right, bottom + top - (1 + principal_point[1]) * height)
    scale = projection[0][0] / 2 * width / (right - left)
    return {
        "projection": "orthographic" if orthographic else "perspective",
        "view_width" if orthographic else "focal": round_to_float32_digits(1 / scale if orthographic else scale),
        "centre": [round_to_float32_digits(offset / 2 / (right - left)) for offset in center_offset],
        "matrix_world": [list(map(round_to_float32_digits, row)) for row in camera.matrix_world.normalized()[:3]],
    }


def format_metadata(frame: int, depsgraph: bpy.types.Depsgraph) -> str:
    metadata: dict[str, Any] = {"frame": frame, "fps": get_frame_rate(depsgraph.scene_eval.render).as_integer_ratio()}
    if camera := describe_camera(depsgraph):
        metadata["camera"] = camera
    return "hatchwash:" + json.dumps(metadata, separators=(",", ":"))


@persistent
def save_note(scene: bpy.types.Scene, *_: object) -> None:
    render = scene.render
    # With use_stamp, Blender would burn the JSON into the image.
    if scene.get(PREPARED_PROPERTY) and not render.use_stamp and not scene.library:
        restore_note(scene)
        saved_notes[scene.name] = SavedNote(scene.frame_current, render.stamp_note_text, render.use_stamp_note)


@persistent
def write_note(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph | None = None) -> None:
    """Only the render's dependency graph has the evaluated camera. Motion passes also evaluate it at other times."""
    saved = saved_notes.get(scene.name)
    if not saved or not depsgraph or depsgraph.mode != "RENDER" or depsgraph.scene_eval.frame_float != saved.frame:
        return
    text = (saved.text + " " if saved.enabled and saved.text else "") + format_metadata(saved.frame, depsgraph)
    if len(text.encode()) <= MAX_NOTE_BYTES:
        scene.original.render.stamp_note_text, scene.original.render.use_stamp_note = text, True


@persistent
def restore_note(scene: bpy.types.Scene, *_: object) -> None:
    if saved := saved_notes.pop(scene.name, None):
        scene.render.stamp_note_text, scene.render.use_stamp_note = saved.text, saved.enabled


HANDLERS = (("render_pre", save_note), ("frame_change_post", write_note), ("render_post", restore_note),
            ("render_cancel", restore_note))
