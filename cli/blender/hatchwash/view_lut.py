"""Bakes a scene's color management into a LUT file for --view-lut.

Blender applies its own view to a lattice image, because the system's OpenColorIO may be too old for Blender's config.
"""

from __future__ import annotations

import itertools
import math
import os
from contextlib import ExitStack, suppress

import bpy
from mathutils import Color

LATTICE_SIZE = 41
# The lattice is uniform in log2(value + SHAPER_OFFSET), for values from 0 to about 60.
SHAPER_OFFSET = 2 ** -8
WHITE_INDEX = 23  # the value 1 is a lattice point, because the Standard view clips there
SHAPER_STOPS = math.log2(1 / SHAPER_OFFSET + 1) * (LATTICE_SIZE - 1) / WHITE_INDEX

# The Academy's Common LUT Format. Blue varies fastest.
CLF_TEMPLATE = """<?xml version="1.0" encoding="UTF-8"?>
<ProcessList id="blender-view" compCLFversion="3.0">
<Log inBitDepth="32f" outBitDepth="32f" style="linToLog">
<LogParams base="2" linSideSlope="{linear_slope}" linSideOffset="1" logSideSlope="{log_slope}" logSideOffset="0"/>
</Log>
<LUT3D inBitDepth="32f" outBitDepth="16i" interpolation="tetrahedral">
<Array dim="{size} {size} {size} 3">
{entries}
</Array>
</LUT3D>
</ProcessList>
"""


def create_lattice_pixels(exposure: float) -> list[float]:
    """Returns RGBA in Blender's working space. The program applies `exposure` before the LUT, so it is divided out."""
    levels = [SHAPER_OFFSET * (2 ** (SHAPER_STOPS * i / (LATTICE_SIZE - 1)) - 1) / 2 ** exposure
              for i in range(LATTICE_SIZE)]
    colors = map(Color, itertools.product(levels, repeat=3))
    # Only Blender 5 tags its files with the working space, from which the program converts them to Rec. 709.
    if bpy.app.version >= (5, 0):
        colors = map(Color.from_rec709_linear_to_scene_linear, colors)
    return [value for color in colors for value in (*color, 1)]


def configure_srgb_png_output(scene: bpy.types.Scene) -> None:
    settings = scene.render.image_settings
    if hasattr(settings, "media_type"):
        settings.media_type = "IMAGE"
    settings.file_format, settings.color_mode, settings.color_depth, settings.compression = "PNG", "RGB", "16", 0
    settings.color_management, scene.render.dither_intensity, scene.render.use_multiview = "FOLLOW_SCENE", 0, False
    with suppress(TypeError):  # a studio's config may have another name for it
        scene.display_settings.display_device = "sRGB"


def apply_view_to_lattice(scene: bpy.types.Scene) -> list[float]:
    path = os.path.join(bpy.app.tempdir, "hatchwash-lattice.png")
    pixels = create_lattice_pixels(scene.view_settings.exposure)
    with ExitStack() as cleanup:
        scene_copy = scene.copy()
        cleanup.callback(bpy.data.scenes.remove, scene_copy)
        configure_srgb_png_output(scene_copy)
        lattice = bpy.data.images.new("lattice", LATTICE_SIZE ** 2, LATTICE_SIZE, float_buffer=True)
        cleanup.callback(bpy.data.images.remove, lattice)
        lattice.pixels.foreach_set(pixels)
        lattice.save_render(path, scene=scene_copy)
        result = bpy.data.images.load(path)
        cleanup.callback(bpy.data.images.remove, result)
        result.colorspace_settings.is_data = True
        result.pixels.foreach_get(pixels)
    return pixels


def write_view_lut(scene: bpy.types.Scene) -> str:
    """Returns the path of the LUT, which maps exposed, linear Rec. 709 to sRGB."""
    path = os.path.join(bpy.app.tempdir, "hatchwash-view.clf")
    codes = [round(value * 65535) for value in apply_view_to_lattice(scene)]
    entries = "\n".join(f"{r} {g} {b}" for r, g, b in zip(codes[0::4], codes[1::4], codes[2::4]))
    with open(path, "w", encoding="utf-8") as file:
        file.write(CLF_TEMPLATE.format(linear_slope=1 / SHAPER_OFFSET, log_slope=1 / SHAPER_STOPS, size=LATTICE_SIZE,
                                       entries=entries))
    return path
