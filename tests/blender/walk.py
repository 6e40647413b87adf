"""Renders a skinned figure that walks along a quay, close to a static camera that faces -X and -Y.

    blender -b --factory-startup --python-exit-code 1 -P tests/blender/walk.py -- --out walk --frames 1 32
"""

import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from figure import build_figure  # noqa: E402
from harbor import build_harbor  # noqa: E402
from modeling import add_camera, add_object, add_sky, add_sun, make_transform  # noqa: E402
from rendering import render_scene  # noqa: E402

LAST_FRAME = 60


def build_scene():
    build_harbor()
    build_figure(make_transform(0.55, 3.8, 0, -124), range(LAST_FRAME + 2))
    add_sky("#e6ecea", "#6fa6dc", 0.55)
    add_sun((0.76, 0.26, -0.6), "#fff1dc", 3.6)
    add_camera((0, 0, 1.25), (0, 10, 0.75), 27)

    # The scene is built along +Y. Rotating it makes world space differ from view space.
    root_objects = [obj for obj in bpy.context.scene.objects if not obj.parent]
    root = add_object("stage", None, make_transform(3, -2, 0, 125))
    for obj in root_objects:
        obj.parent = root


render_scene("walk", build_scene, LAST_FRAME, ["vector"])
