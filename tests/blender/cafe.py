"""Renders a street corner at night, with lamps, lit windows and a café's sign.

    blender -b --factory-startup --python-exit-code 1 -P tests/blender/cafe.py -- --out cafe --samples 128

Units are meters. Each house is built with its facade in the plane y = 0, facing -Y.
"""

import sys
from math import cos, pi, sin
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from harbor import build_bush, build_cat, sample_sagging_line  # noqa: E402
from modeling import (MeshBuilder, add_camera, add_light, add_sky, add_sun, add_text, create_material,  # noqa: E402
                      make_brick_pattern, make_stripe_pattern, make_transform, rng, sample_spline)
from rendering import render_scene  # noqa: E402

STORY_HEIGHT = 2.9


def create_glow_material(color, strength):
    """An emitter that is not sampled as a light, so that the lamps get all the samples."""
    material = create_material(color, emission=strength)
    if hasattr(material.cycles, "emission_sampling"):
        material.cycles.emission_sampling = "NONE"
    else:
        material.cycles.sample_as_light = False
    return material


def add_window(mesh, frame, pane, xs, zs, column_count=2):
    mesh.add_box(pane, xs, (-0.02, 0), zs)
    for i in range(column_count + 1):
        x = xs[0] + (xs[1] - xs[0]) * i / column_count
        mesh.add_box(frame, (x - 0.035, x + 0.035), (-0.07, 0), zs)
    for z in (zs[0], 0.3 * zs[0] + 0.7 * zs[1], zs[1]):
        mesh.add_box(frame, xs, (-0.075, 0), (z - 0.03, z + 0.03))


def build_house(transform, bay_count, story_count, color, first_story=0):
    width, height = 1.9 * bay_count, STORY_HEIGHT * story_count + 0.5
    house, frame, trim = MeshBuilder("house"), create_material("#2c2622"), create_material("#cfc6b4")
    panes = [create_glow_material("#ffc56e", 1), create_glow_material("#f59a4a", 0.7), create_material("#1a2233", 0.2),
             create_material("#1a2233", 0.2)]
    house.add_box(create_material(color), (0, width), (0, 7), (0, height))
    house.add_box(create_material("#4a4450"), (-0.3, width + 0.3), (-0.3, 7.3), (height, height + 1.9), taper=1.5)
    house.add_box(trim, (-0.15, width + 0.15), (-0.2, 7.2), (height - 0.2, height))
    house.add_box(create_material("#7d4a3a"), (1, 1.7), (1, 1.6), (height, height + 2.9))
    for story in range(first_story, story_count):
        for bay in range(bay_count):
            x, z = 1.9 * bay + 0.5, STORY_HEIGHT * story + 1.1
            add_window(house, frame, rng.choice(panes), (x, x + 0.9), (z, z + 1.5))
            house.add_box(trim, (x - 0.12, x + 1.02), (-0.16, 0), (z - 0.14, z - 0.03))
    house.create_object(transform)


def build_cafe(transform):
    build_house(transform, 4, 3, "#c9a883", 1)
    cafe, green, iron = MeshBuilder("cafe"), create_material("#1f4a40"), create_material("#1c1b1e")
    front = transform @ make_transform(y=-0.15)
    cafe.add_box(green, (0, 7.6), (0, 0.15), (0, 3.85))
    glow = create_glow_material("#ffcf80", 1.1)
    for xs, bottom, column_count in (((0.4, 3), 0.8, 3), ((3.3, 4.3), 0.2, 1), ((4.6, 7.2), 0.8, 3)):
        add_window(cafe, green, glow, xs, (bottom, 2.6), column_count)
    cafe.add_surface(create_material(make_stripe_pattern("#efe4cc", "#b5382e", 14)),
                     lambda u, v: (0.1 + 7.4 * u, -1.3 * sin(v * pi / 2), 2.35 + 0.7 * cos(v * pi / 2)), 2, 6)
    for x in (1.3, 5.9):
        cafe.add_lathe(iron, [(0.25, 0), (0.03, 0.06), (0.03, 0.72)], make_transform(x, -1.5), 12, False)
        cafe.add_lathe(create_material("#efe4cc"), [(0.46, 0.55), (0.44, 0.75), (0, 0.75)], make_transform(x, -1.5), 20,
                       False)
        for side in (-1, 1):
            chair = make_transform(x + side * 0.8, -1.5, 0, 90 - side * 90)
            cafe.add_box(iron, (-0.2, 0.2), (-0.2, 0.2), (0.43, 0.47), chair)
            for leg_x, top in ((-0.19, 0.43), (0.19, 0.9)):
                cafe.add_tube(iron, [(leg_x, -0.19, 0), (leg_x, -0.19, top), (leg_x, 0.19, top), (leg_x, 0.19, 0)],
                              0.018, chair)
    cafe.create_object(front)
    add_text("CAFÉ  LUNE", create_glow_material("#ffe9b8", 2), 0.78, front @ make_transform(3.8, -0.04, 3.45, pitch=90))
    add_light("terrace", "AREA", front @ make_transform(3.8, -0.5, 2.3, pitch=-25), "#ffc27a", 190, shape="RECTANGLE",
              size=6.5, size_y=0.3)
    build_bush(front @ make_transform(8, -0.6))
    build_cat(front @ make_transform(3.6, -3.1, 0, -160, scale=1.3))


def build_lamp(x, y):
    lamp, iron = MeshBuilder("lamp"), create_material("#1c1b1e")
    lamp.add_lathe(iron, sample_spline([(0.16, 0), (0.09, 0.5), (0.05, 1), (0.04, 3), (0.1, 3.2)]), sides=12)
    lamp.add_lathe(iron, [(0.33, 3.7), (0.08, 3.92), (0, 4.1)], sides=6, smooth=False)
    lamp.create_object(make_transform(x, y))
    lantern = MeshBuilder("lantern").add_lathe(create_glow_material("#ffe2a6", 4), [(0.12, 3.2), (0.25, 3.7)], sides=6)
    lantern.create_object(make_transform(x, y)).visible_shadow = False
    add_light("lamp", "POINT", make_transform(x, y, 3.5), "#ffcb8a", 330, shadow_soft_size=0.1)


def build_scene():
    street = MeshBuilder("street")
    street.add_face(create_material(make_brick_pattern("#77726f", "#5e5b5e", "#2e2c30", 1.1), 0.42),
                    [(-200, -50, 0), (200, -50, 0), (200, 300, 0), (-200, 300, 0)])
    street.create_object()
    build_cafe(make_transform(0.2, 15.5, 0, -24))
    build_house(make_transform(7.2, 12.4, 0, -24), 3, 2, "#9c6a58")
    for x, y, yaw, bay_count, story_count, color in (
            (-9.5, 11, 78, 4, 3, "#a9b0a8"), (-7.9, 18.5, 78, 3, 2, "#c08a6c"), (-6.7, 24.2, 70, 4, 3, "#cdbf9f"),
            (-5, 38, 0, 4, 2, "#a89aa0")):
        build_house(make_transform(x, y, 0, yaw), bay_count, story_count, color)
    for x, y in ((-4.6, 12.5), (-1.3, 19.5), (-1.8, 30)):
        build_lamp(x, y)
    garland, line = MeshBuilder("garland"), sample_sagging_line((-8.3, 16.5, 6), (0.3, 15.4, 5.8), 0.9)
    garland.add_tube(create_material("#1c1b1e"), line, 0.012)
    bulbs = [create_glow_material(color, 2.5) for color in ("#ffd27a", "#ff7a5c", "#9fe0c0")]
    for i, point in enumerate(line[1:-1]):
        garland.add_sphere(bulbs[i % 3], 0.08, make_transform(*point) @ make_transform(z=-0.09))
    garland.create_object()
    MeshBuilder("moon").add_sphere(create_glow_material("#f4f0dc", 1.3), 7, sides=32).create_object(
        make_transform(-28, 300, 100))
    add_sky("#3b4a78", "#121a3c", 1.6, "#3a4468")
    add_sun((0.5, 0.4, -0.75), "#8fa8ff", 0.16)
    add_camera((0, 0, 1.6), (0, 15, 3.3), 28)


render_scene("cafe", build_scene, extra_passes=["emit", "environment", "glossy_direct", "glossy_color"])
