"""Configures a scene so that its renders contain the passes that hatchwash reads, and checks that they will."""

from __future__ import annotations

import bpy

from . import frame_metadata, rest_position
from .program import HatchwashError

PASSES = ("combined", "z", "normal", "position", "diffuse_color", "diffuse_direct", "diffuse_indirect", "emit",
          "transmission_color", "cryptomatte_object")
LOSSLESS_CODECS = ("NONE", "RLE", "ZIP", "ZIPS", "PIZ")  # lossy codecs corrupt normals and Cryptomatte IDs


def set_multilayer_output(settings: bpy.types.ImageFormatSettings) -> None:
    if settings.file_format != "OPEN_EXR_MULTILAYER":
        if hasattr(settings, "media_type"):
            settings.media_type = "MULTI_LAYER_IMAGE"
        # Only color passes become half; data passes stay float.
        settings.file_format, settings.color_depth = "OPEN_EXR_MULTILAYER", "16"
    if settings.exr_codec not in LOSSLESS_CODECS:
        settings.exr_codec = "ZIP"


def prepare_scene(scene: bpy.types.Scene) -> list[str]:
    """Returns the names of the materials that cannot write a rest position."""
    for layer in scene.view_layers:
        if not (layer.use_pass_cryptomatte_object or layer.use_pass_cryptomatte_material
                or layer.use_pass_cryptomatte_asset):
            layer.pass_cryptomatte_depth = 2
        for name in PASSES:
            setattr(layer, "use_pass_" + name, True)
        # EEVEE has one pass for direct and ambient light, from which cast shadows cannot be separated.
        if scene.render.engine.startswith("BLENDER_EEVEE"):
            layer.use_pass_shadow = True
        rest_position.add_aovs(layer)
    set_multilayer_output(scene.render.image_settings)
    scene[frame_metadata.PREPARED_PROPERTY] = True
    return rest_position.add_to_materials()


def list_cameras(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Returns the active camera and those bound to timeline markers."""
    return {scene.camera, *(marker.camera for marker in scene.timeline_markers)} - {None}


def list_enabled_blur_properties(scene: bpy.types.Scene) -> list[tuple[bpy.types.bpy_struct, str]]:
    """Returns (owner, property name) for motion blur and depth of field, which blur the passes and so the lines."""
    properties = [(scene.render, "use_motion_blur")]
    if scene.render.engine != "CYCLES" and bpy.app.version < (4, 2):
        properties = [(scene.eevee, "use_motion_blur")]
    properties += [(camera.data.dof, "use_dof") for camera in list_cameras(scene) if camera.type == "CAMERA"]
    return [(owner, name) for owner, name in properties if getattr(owner, name)]


def is_sequencer_active(scene: bpy.types.Scene) -> bool:
    """Returns whether a render saves the sequencer's output in place of the view layers."""
    editor = scene.sequence_editor
    if not editor or not scene.render.use_sequencer:
        return False
    strips = [strip for strip in (editor.strips if hasattr(editor, "strips") else editor.sequences)
              if strip.type != "SOUND"]
    # Muted strips count in Blender 3.4 and 4.3, but not in 5.2.
    return any(bpy.app.version < (5, 2) or not (strip.mute or editor.channels[strip.channel].mute) for strip in strips)


def check_render_has_passes(scene: bpy.types.Scene) -> None:
    if is_sequencer_active(scene):
        raise HatchwashError("The sequencer's strips would replace the render passes. Disable Sequencer in "
                             "Output > Post Processing, or stylize the scene that a strip shows")
