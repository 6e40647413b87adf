"""Renders the head and shoulders of a woman in a beret, on a plain backdrop.

    blender -b --factory-startup --python-exit-code 1 -P tests/blender/portrait.py -- --out portrait --samples 64

Units are meters. The head faces -Y, with its eyes at z = 0.
"""

import sys
from math import cos, exp, pi, radians, sin, tau
from pathlib import Path

from mathutils import Vector
from mathutils.bvhtree import BVHTree

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from modeling import (MeshBuilder, add_camera, add_light, add_sky, create_material, create_materials,  # noqa: E402
                      look_at, make_stripe_pattern, make_transform, rng, sample_spline, smoothstep)
from rendering import render_scene  # noqa: E402

HEAD_POSE = make_transform(0, 0, 0, yaw=-17, pitch=2, roll=5)
BODY_POSE = make_transform(0.008, 0.012, 0, yaw=-26)
SKIN_COLOR = "#dba583"
EYE_X, EYE_HALF_WIDTH, MOUTH_Z, MOUTH_HALF_WIDTH = 0.0335, 0.0172, -0.0635, 0.0245
# Rows of (z, center y, half width, half depth).
SKULL_SECTIONS = [(-0.106, -0.06, 0.001, 0.001), (-0.102, -0.056, 0.02, 0.02), (-0.086, -0.038, 0.043, 0.045),
                  (-0.057, -0.014, 0.062, 0.073), (-0.02, 0, 0.073, 0.087), (0.03, 0.005, 0.075, 0.093),
                  (0.072, 0.008, 0.067, 0.085), (0.1, 0.01, 0.04, 0.052), (0.11, 0.01, 0.001, 0.001)]
# Gaussian displacements toward -Y, mirrored in x: (x, z, radius in x, radius in z, height).
FACE_RELIEF = [(0, -0.012, 0.008, 0.02, 0.003), (0, -0.026, 0.0085, 0.012, 0.0036), (0, -0.035, 0.009, 0.0078, 0.0056),
               (0.0115, -0.0385, 0.0055, 0.005, 0.0062), (0.031, 0, 0.019, 0.013, -0.0075),
               (0.04, -0.033, 0.02, 0.019, 0.0055), (0.03, 0.021, 0.024, 0.009, 0.002),
               (0, -0.061, 0.022, 0.013, 0.0018), (0, -0.079, 0.016, 0.005, -0.001), (0, -0.094, 0.016, 0.011, 0.002),
               (0.028, -0.06, 0.005, 0.006, -0.0018)]


def make_sections(rows, sides, steps):
    return [[Vector((width * cos(tau * i / sides), y + depth * sin(tau * i / sides), z)) for i in range(sides)]
            for z, y, width, depth in sample_spline(rows, steps)]


def displace_face(point):
    height = sum(amplitude * exp(-((point.x - side * x) / radius_x) ** 2 - ((point.z - z) / radius_z) ** 2)
                 for x, z, radius_x, radius_z, amplitude in FACE_RELIEF for side in (-1, 1))
    return point - Vector((0, height * smoothstep(0, -0.03, point.y), 0))


def add_frontal_distance(nodes, x, z, radius):
    """Returns the distance from (x, z) in a front view, in units of `radius`."""
    offset = nodes.add_node("VectorMath", {0: nodes.add_coordinates(), 1: (x, 0, z)}, operation="SUBTRACT").outputs[0]
    scaled = nodes.add_node("VectorMath", {0: offset, 1: (1 / radius, 0, 1 / radius)}, operation="MULTIPLY").outputs[0]
    return nodes.add_node("VectorMath", {0: scaled}, operation="LENGTH").outputs["Value"]


def add_skin_color(nodes):
    color = SKIN_COLOR
    for x, z, radius, strength in ((-0.043, -0.034, 0.03, "#b8b8b8"), (0.043, -0.034, 0.03, "#b8b8b8"),
                                   (0, -0.034, 0.016, "#909090")):
        weight = nodes.add_color_ramp(add_frontal_distance(nodes, x, z, radius), [(0, strength), (1, "#000000")],
                                      "EASE")
        color = nodes.add_mix(weight, color, "#d9796b")
    return color


def build_eye(mesh, project, side, skin):
    def compute_lid_point(u, v, lift=0):
        """`u` runs from the inner to the outer corner, and `v` from the lower to the upper lid."""
        arch = max(0, sin(pi * u))
        z = -0.0022 + 0.004 * u + (1 - v) * -0.0058 * arch ** 0.9 + v * 0.0088 * max(0, sin(pi * u ** 0.85)) ** 0.75
        return project(side * (EYE_X + EYE_HALF_WIDTH * (2 * u - 1)), z, 0.0004 + 0.003 * arch + lift)

    def add_eye_color(nodes):
        x, z = side * EYE_X + 0.0028, 0.0018
        color = nodes.add_color_ramp(add_frontal_distance(nodes, x, z, 0.01), [
            (0.33, "#0b0807"), (0.38, "#6b5a26"), (0.64, "#3f6b52"), (0.77, "#17231f"), (0.83, "#ece6e0")])
        catchlight = nodes.add_math("LESS_THAN", add_frontal_distance(nodes, x - 0.003, z + 0.0028, 0.0016), 1)
        return nodes.add_mix(catchlight, color, "#ffffff")

    mesh.add_surface(create_material(add_eye_color, 0.25), compute_lid_point, 24, 8)
    steps = [i / 24 for i in range(25)]
    for v, extent in ((1, 0.0052), (0, -0.004)):
        edge = [compute_lid_point(u, v, 0.0005) for u in steps]
        mesh.add_loft(skin, [edge, [project(p.x, p.z + extent * sin(pi * u) ** 0.5, -0.0001)
                                    for p, u in zip(edge, steps)]])
    lash, brow = create_materials("#1d1210 #4a2617")
    flick = project(side * (EYE_X + EYE_HALF_WIDTH + 0.0045), 0.0048, 0.0012)
    mesh.add_tube(lash, [compute_lid_point(u, 1, 0.0008) for u in steps[:-1]] + [flick],
                  [0.0004, 0.001, 0.0014, 0.0016, 0.0016, 0.0014, 0.0002])
    mesh.add_tube(create_material("#96594a"), [compute_lid_point(u, 0, 0.0004) for u in steps], [0.0003, 0.0006])
    mesh.add_tube(create_material("#ad7358"), [project(p.x + side * 0.001, p.z + 0.0052, 0) for p in (
        compute_lid_point(u, 1) for u in steps[3:-1])], [0.0001, 0.0006, 0.0006, 0.0001])
    arch = sample_spline([(0.014, 0.0195), (0.027, 0.0245), (0.043, 0.0265), (0.056, 0.0195)], 8)
    for offset in (-1, 0, 1):
        mesh.add_tube(brow, [project(side * x, z + offset * 0.0017 * (1 - (i / 24) ** 2), 0.0002)
                             for i, (x, z) in enumerate(arch)], [0.0006, 0.0013, 0.0013, 0.0011, 0.0003])


def build_mouth(mesh, project):
    def compute_parting_z(s):
        return MOUTH_Z + 0.0042 * s * s - 0.0007 * exp(-(s / 0.2) ** 2)

    def make_lip_surface(compute_height, fullness):
        def compute_point(u, v):
            s = 2 * u - 1
            return project(MOUTH_HALF_WIDTH * s, compute_parting_z(s) + v * compute_height(s),
                           0.0002 + fullness * (1 - s * s) * sin(pi * (0.15 + 0.85 * v)))
        return compute_point

    mesh.add_surface(create_material("#a8403f", 0.5), make_lip_surface(
        lambda s: 0.0078 * (1 - s * s) ** 1.1 - 0.0017 * exp(-(s / 0.14) ** 2), 0.003), 40, 8)
    mesh.add_surface(create_material("#bd504c", 0.4), make_lip_surface(lambda s: -0.009 * (1 - s * s) ** 0.85, 0.004),
                     40, 8)
    mesh.add_tube(create_material("#4d1a1a"), [project(MOUTH_HALF_WIDTH * s, compute_parting_z(s), 0.0014 * (1 - s * s))
                                               for s in (i / 15 - 1.066 for i in range(33))], 0.0006)


def build_head():
    skin = create_material(add_skin_color, 0.62)
    head = MeshBuilder("head")
    head.add_loft(skin, [list(map(displace_face, row)) for row in make_sections(SKULL_SECTIONS, 240, 28)], closed=True)
    surface = BVHTree.FromPolygons(head.vertices, head.faces)

    def project(x, z, lift):
        return surface.ray_cast((x, -1, z), (0, 1, 0))[0] - Vector((0, lift, 0))

    build_mouth(head, project)
    for side in (-1, 1):
        build_eye(head, project, side, skin)
        head.add_sphere(create_material("#74392c"), 0.003, make_transform(
            *project(side * 0.0078, -0.0422, -0.0002), roll=-15 * side, scale=(1.1, 0.6, 0.45)))
        head.add_sphere(skin, 0.02, make_transform(side * 0.074, 0.004, -0.016, yaw=-25 * side, scale=(0.3, 0.6, 1)))
        head.add_torus(create_material("#e3b54f", 0.3, 1), 0.013, 0.0014,
                       make_transform(side * 0.076, -0.002, -0.045, yaw=side * 55, pitch=90))
    head.create_object(HEAD_POSE)


def build_hair():
    def compute_point(azimuth, z, radius):
        """`azimuth` is in degrees from the front, toward +X."""
        return radius * 0.86 * sin(radians(azimuth)), 0.006 - radius * 1.04 * cos(radians(azimuth)), z

    hair, colors = MeshBuilder("hair"), create_materials("#5c2a16 #6e341a #7f4020", roughness=0.5)
    for i in range(110):
        azimuth = 88 + 184 * i / 109
        wave, end = rng.uniform(-0.003, 0.003), rng.uniform(-0.008, 0.008)
        hair.add_tube(rng.choice(colors), sample_spline([
            compute_point(azimuth + 5 * sin(z * 45 + i // 6), z + end * (z < -0.09), radius + wave) for z, radius in (
                (0.09, 0.06), (0.05, 0.091), (0, 0.099), (-0.045, 0.108), (-0.085, 0.112), (-0.112, 0.094))], 6),
            [0.007, 0.008, 0.009, 0.009, 0.008, 0.001])
    hair.add_sphere(colors[0], 0.078, make_transform(0, 0.008, 0.074, scale=(0.95, 1.08, 0.52)), 32)
    # The fringe is swept from a side parting to both temples.
    for side, count in ((-1, 26), (1, 18)):
        for i in range(count):
            t, radius = i / (count - 1), 0.093 + rng.uniform(0, 0.004)
            hair.add_tube(rng.choice(colors), sample_spline([
                compute_point(24 + side * 3, 0.079 + 0.02 * t, 0.078 - 0.02 * t),
                compute_point(24 + side * (24 + 12 * t), 0.062 + 0.024 * t, radius - 0.002 - 0.014 * t),
                compute_point(7 + side * (50 + 22 * t), 0.036 + 0.02 * t, radius + 0.002),
                compute_point(side * (72 + 20 * t), -0.004, radius + 0.003),
                compute_point(side * (88 + 14 * t), -0.045 - 0.02 * t, radius + 0.008)], 8),
                [0.003, 0.006, 0.0065, 0.006, 0.001])
    hair.create_object(HEAD_POSE)

    beret, felt = MeshBuilder("beret"), create_material("#b5382e")
    beret.add_lathe(felt, sample_spline([(0.078, -0.012), (0.088, 0), (0.112, 0.014), (0.108, 0.034), (0.06, 0.052),
                                         (0, 0.056)]), sides=64,
                    warp=lambda p: p - Vector((0, 0, 0.022 * smoothstep(0.03, 0.12, p.x))))
    beret.add_tube(felt, [(0, 0, 0.052), (0.003, 0, 0.068)], [0.004, 0.0025])
    beret.create_object(HEAD_POSE @ make_transform(0.002, 0.008, 0.074, pitch=-13, roll=5))


def build_body():
    neck = MeshBuilder("neck")
    neck.add_loft(create_material(SKIN_COLOR, 0.62), make_sections([
        (-0.19, 0.014, 0.06, 0.05), (-0.155, 0.014, 0.045, 0.044), (-0.12, 0.008, 0.036, 0.04),
        (-0.04, -0.004, 0.038, 0.044)], 48, 8), closed=True)
    neck.create_object(BODY_POSE)
    sweater, stripes = MeshBuilder("sweater"), make_stripe_pattern("#f0e9da", "#27406b", 11, 1, 0.36)
    sweater.add_loft(create_material(stripes), make_sections([
        (-0.4, 0.005, 0.205, 0.112), (-0.33, 0.003, 0.203, 0.112), (-0.255, 0.008, 0.203, 0.092),
        (-0.198, 0.014, 0.174, 0.072), (-0.157, 0.014, 0.05, 0.048)], 96, 10), closed=True)
    sweater.create_object(BODY_POSE)
    scarf, silk = MeshBuilder("scarf"), create_material("#e0a92e", 0.6)
    for z, radius, pitch in ((-0.161, 0.058, 14), (-0.149, 0.049, 18), (-0.138, 0.042, 10)):
        scarf.add_torus(silk, radius, 0.011, make_transform(0, 0.008, z, pitch=pitch, roll=pitch - 14), 48)
    scarf.add_sphere(silk, 0.015, make_transform(0.034, -0.05, -0.168), 20, 0.3)
    for roll in (-52, 8):
        scarf.add_lathe(silk, sample_spline([(0.005, 0), (0.018, -0.03), (0.014, -0.055), (0, -0.08)]),
                        make_transform(0.034, -0.055, -0.17, pitch=-26, roll=roll, scale=(1, 0.3, 1)))
    scarf.create_object(BODY_POSE)


def build_scene():
    build_head()
    build_hair()
    build_body()
    add_sky("#c3cfcd", "#c3cfcd", 0.6, None)
    add_light("key", "AREA", look_at((-1.1, -1.1, 0.9), (0, 0, 0)), "#fff3e2", 36, size=0.5)
    add_light("rim", "AREA", look_at((1.1, 0.8, 0.5), (0, 0, 0)), "#e6efff", 16, size=0.5)
    add_camera((0, -1.85, 0.02), (0, 0, -0.06), 85)


render_scene("portrait", build_scene, extra_passes=["environment"])
