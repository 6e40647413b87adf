"""The add-on's preferences and per-scene settings. Their names are stored in users' .blend files and scripts."""

import contextlib

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from .program import HatchwashError

PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: StringProperty(
        name="Program", subtype="FILE_PATH", description="The hatchwash program. Leave empty if it is on the PATH")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


class Parameter(bpy.types.PropertyGroup):
    """A parameter of the preset, whose `name` is SECTION.KEY. parameters.py holds its value."""

    section_type: StringProperty()
    preset_value: StringProperty()
    min: FloatProperty()
    max: FloatProperty()
    takes_mask: BoolProperty()


class MaskObject(bpy.types.PropertyGroup):
    object: PointerProperty(type=bpy.types.Object, name="Object", description="An object and its children")


def update_preset(fields: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    from . import command  # which imports this module

    with contextlib.suppress(HatchwashError):  # reported when the preset is used
        command.reload_parameters(fields.id_data)


class SceneSettings(bpy.types.PropertyGroup):
    preset: StringProperty(
        name="Preset", default="ink", subtype="FILE_PATH", options=PATH_OPTIONS, update=update_preset,
        description="The name of a built-in preset, or a preset file")
    exposure: FloatProperty(
        name="Exposure", soft_min=-4, soft_max=4, step=10,
        description="Exposure in stops, added to the exposure under Color Management")
    seed: IntProperty(name="Seed", min=0, options=set(), description="Random seed for strokes, wobble and paper")
    size: IntProperty(
        name="Size", default=100, min=1, soft_min=25, soft_max=400, subtype="PERCENTAGE", options=set(),
        description="Output resolution relative to the render. Strokes stay sharp at any size")
    options: StringProperty(
        name="Options", description="Additional options of `hatchwash render`, such as --set wobble.amount=0")
    output: StringProperty(
        name="Output", subtype="FILE_PATH", options=PATH_OPTIONS,
        description="A video (.mp4 .mov .mkv .webm .gif) or an image sequence (name.####.png). {preset} is replaced "
                    "by the preset's name. If empty, an .mp4 beside the rendered frames")

    parameters: CollectionProperty(type=Parameter)
    parameters_preset: StringProperty()  # the preset that `parameters` were loaded from
    mask_objects: CollectionProperty(type=MaskObject)
    mask_name: StringProperty(
        name="Name", default="picked", description="Presets and Options refer to the mask as mask:NAME")
    mask_grow: FloatProperty(
        name="Grow", min=-500, max=500, step=100, options=set(),
        description="Moves the mask's border outward, in pixels of a 1080-line image")
    mask_feather: FloatProperty(
        name="Feather", min=0, max=1000, step=100, options=set(),
        description="Width of the falloff outside the mask's border, in pixels of a 1080-line image")


def get_preferences() -> Preferences | None:
    addon = bpy.context.preferences.addons.get(__package__)
    return addon.preferences if addon else None


CLASSES = (Preferences, Parameter, MaskObject, SceneSettings)
