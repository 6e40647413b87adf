"""Turns the objects that the user picked into a named mask."""

import re

import bpy

from .program import HatchwashError

RENDERED_TYPES = ("MESH", "CURVE", "CURVES", "SURFACE", "META", "FONT", "POINTCLOUD", "VOLUME")
MASK_NAME = re.compile(r"[a-z0-9_-]+")


def list_object_names(scene: bpy.types.Scene) -> list[str]:
    """Includes children, so that picking a rig selects its character."""
    picked = [item.object for item in scene.hatchwash.mask_objects if item.object]
    return sorted({obj.name for root in picked for obj in (root, *root.children_recursive)
                   if obj.type in RENDERED_TYPES and not obj.hide_render})


def quote_object_name(name: str) -> str:
    """Returns a selector term. A control character, or a backslash that would be an escape, becomes a wildcard."""
    escaped = re.sub(r'[*?"]|([\x00-\x1f]|\\(?=[*?",]|$))',
                     lambda match: "?" if match[1] else "\\" + match[0], name)
    return f'"{escaped}"'


def format_mask_section(scene: bpy.types.Scene) -> str:
    """Returns an empty string if no object is picked."""
    fields, names = scene.hatchwash, list_object_names(scene)
    if not MASK_NAME.fullmatch(fields.mask_name):
        raise HatchwashError(f"The mask's name '{fields.mask_name}' may have only lowercase letters, digits, _ and -")
    if not names:
        return ""
    # The final comma keeps a single name such as "id:3" from being read as a quoted list.
    terms = "".join(f"{quote_object_name(name)}, " for name in names)
    lengths = {"grow": fields.mask_grow, "feather": fields.mask_feather}
    return (f"[mask {fields.mask_name}]\nselect = {terms}\n"
            + "".join(f"{key} = {length:g}\n" for key, length in lengths.items() if length))
