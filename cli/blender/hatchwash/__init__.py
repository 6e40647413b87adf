"""The Blender add-on. It configures scenes and runs the hatchwash program, which does all image processing."""

import bpy

from . import frame_metadata, operators, panel, settings, tasks

# For Blender before 4.2. Later versions read blender_manifest.toml.
bl_info = {
    "name": "Hatchwash",
    "description": "Draw renders in pen hatching and watercolor",
    "author": "The hatchwash authors",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Render > Hatchwash",
    "category": "Render",
}

CLASSES = (*settings.CLASSES, *operators.CLASSES, *panel.CLASSES)
HANDLERS = (*frame_metadata.HANDLERS, *tasks.HANDLERS)


def register() -> None:
    for blender_class in CLASSES:
        bpy.utils.register_class(blender_class)
    bpy.types.Scene.hatchwash = bpy.props.PointerProperty(type=settings.SceneSettings)
    for event, handler in HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    tasks.cancel_task()
    for event, handler in HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    del bpy.types.Scene.hatchwash
    for blender_class in reversed(CLASSES):
        bpy.utils.unregister_class(blender_class)
