"""Converts animated properties of a scene to the program's `keyframes(...)` syntax."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import bpy

Sampler = Callable[[int | None], Any]  # maps a frame to a value; None is the value that the panel shows


def list_curves(scene: bpy.types.Scene, data_path: str) -> list[bpy.types.FCurve]:
    """Returns the curves of the scene's active action that animate `data_path`."""
    data = scene.animation_data
    if not data or not data.action:
        return []
    if bpy.app.version < (4, 4):
        curves = list(data.action.fcurves)
    else:
        curves = [curve for layer in data.action.layers for strip in layer.strips for bag in strip.channelbags
                  if bag.slot == data.action_slot for curve in bag.fcurves]
    return [curve for curve in curves if curve.data_path == data_path and not curve.mute and curve.keyframe_points]


def create_sampler(scene: bpy.types.Scene, data_path: str) -> Sampler:
    """The sampler returns a list of the property's components."""
    value, curves = scene.path_resolve(data_path), list_curves(scene, data_path)
    current_components = [value] if isinstance(value, (int, float)) else list(value)

    def sample_components(frame: int | None) -> list[float]:
        components = current_components.copy()
        for curve in curves if frame is not None else []:
            components[curve.array_index] = curve.evaluate(frame)
        return components

    return sample_components


def format_keyframes(format_value: Sampler, frames: range | None) -> str:
    """Samples each frame, so that any interpolation and modifier of a curve is exact. Omits keys within a hold."""
    if not frames:
        return str(format_value(None))
    texts = [format_value(frame) for frame in frames]
    if len(set(texts)) == 1:
        return str(texts[0])
    keys = [f"{frame}: {text}" for frame, text, previous, following
            in zip(frames, texts, [texts[0], *texts], [*texts[1:], texts[-1]]) if not previous == text == following]
    return f"keyframes({', '.join(keys)})"
