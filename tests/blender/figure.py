"""A walking figure in a raincoat: meshes in a rest pose, skinned to an armature. It faces +X; meters."""

from math import cos, pi, radians, sin, tau

import bpy
from mathutils import Matrix, Vector

from modeling import (MeshBuilder, add_object, create_material, make_stripe_pattern, make_transform, sample_spline,
                      smoothstep)

CYCLE_FRAMES, STRIDE_LENGTH = 28, 1.2  # per cycle of two steps
SIDES = {"left": 1, "right": -1}


def list_bones():
    """Returns each bone's parent and pivot by name, parents first."""
    bones = {"hips": (None, (0, 0, 0.92)), "chest": ("hips", (0, 0, 1.1)), "head": ("chest", (0, 0, 1.46)),
             "scarf": ("chest", (-0.08, 0, 1.45)), "scarf_end": ("scarf", (-0.28, 0, 1.44))}
    for side, y in SIDES.items():
        bones.update({
            f"thigh_{side}": ("hips", (0, 0.085 * y, 0.9)), f"shin_{side}": (f"thigh_{side}", (0.01, 0.085 * y, 0.5)),
            f"foot_{side}": (f"shin_{side}", (0, 0.085 * y, 0.09)), f"arm_{side}": ("chest", (0, 0.17 * y, 1.36)),
            f"forearm_{side}": (f"arm_{side}", (-0.01, 0.235 * y, 1.1))})
    return bones


def build_rig():
    rig = add_object("walker", bpy.data.armatures.new("walker"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, pivot) in list_bones().items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = pivot, Vector(pivot) + Vector((0, 0.05, 0))  # aligns bone and object axes
        bone.parent = rig.data.edit_bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_skinned_mesh(mesh, rig, weights):
    """`weights` is a bone's name, or a function from a point to a dictionary of bone weights."""
    obj = mesh.create_object(parent=rig)
    groups = {bone.name: obj.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
    for vertex in obj.data.vertices:
        for bone, weight in ({weights: 1} if isinstance(weights, str) else weights(vertex.co)).items():
            groups[bone].add([vertex.index], weight, "REPLACE")
    armature = obj.modifiers.new("skin", "ARMATURE")
    armature.object, armature.use_deform_preserve_volume = rig, True


def make_weight_blend(lower, upper, start, end, axis=2):
    return lambda p: {lower: 1 - smoothstep(start, end, p[axis]), upper: smoothstep(start, end, p[axis])}


def make_cross_sections(rows, folds=lambda angle, z: 0, sides=48):
    """Interpolates ellipses through `rows` of (x, y, z, depth, width). `folds` returns a relative radial offset."""
    def compute_point(x, y, z, depth, width, angle):
        scale = 1 + folds(angle, z)
        return x + depth * scale * cos(angle), y + width * scale * sin(angle), z
    return [[compute_point(*row, tau * i / sides) for i in range(sides)] for row in sample_spline(rows, 8)]


def make_wrinkle_profile(height, extent, depth):
    return lambda angle, z: depth * sin(z * 95 + 2.5 * sin(angle + 1)) * (1 - smoothstep(0, extent, abs(z - height)))


def build_coat(rig, yellow):
    def compute_folds(angle, z):
        skirt = smoothstep(1.05, 0.62, z) * 0.075 * sin(9 * angle + 1.5 * sin(3 * angle))
        return skirt + 0.025 * sin(14 * angle) * (1 - smoothstep(0, 0.16, abs(z - 1.07)))

    def compute_weights(p):
        chest, legs, left = smoothstep(1, 1.2, p.z), 0.8 * smoothstep(0.95, 0.6, p.z), smoothstep(-0.14, 0.14, p.y)
        return {"chest": chest, "hips": 1 - chest - legs, "thigh_left": legs * left, "thigh_right": legs * (1 - left)}

    coat = MeshBuilder("walker_coat")
    coat.add_loft(
        yellow,
        make_cross_sections([(0, 0, 0.64, 0.205, 0.235), (-0.005, 0, 0.88, 0.15, 0.195), (0, 0, 1.05, 0.108, 0.137),
                             (0.012, 0, 1.25, 0.125, 0.158), (0, 0, 1.37, 0.09, 0.17), (0, 0, 1.425, 0.06, 0.085),
                             (0, 0, 1.44, 0.03, 0.03)], compute_folds, 96), closed=True)
    leather = create_material("#5a3524", 0.6)
    coat.add_loft(
        leather,
        make_cross_sections([(0, 0, 1.025, 0.1, 0.13), (0, 0, 1.03, 0.119, 0.149), (0, 0, 1.07, 0.116, 0.144),
                             (0, 0, 1.075, 0.1, 0.13)]), closed=True)
    for x, z in ((0.116, 1.32), (0.132, 1.23), (0.119, 1.14)):
        for y in (-0.045, 0.045):
            coat.add_sphere(leather, 0.013, make_transform(x, y, z, scale=(0.6, 1, 1)))
    add_skinned_mesh(coat, rig, compute_weights)


def build_limbs(rig, side, yellow, skin_material):
    y = SIDES[side]
    sleeve = MeshBuilder(f"walker_sleeve_{side}")
    sleeve.add_loft(
        yellow,
        make_cross_sections([(0.005, 0.255 * y, 0.895, 0.02, 0.02), (0.005, 0.255 * y, 0.89, 0.043, 0.04),
                             (0, 0.25 * y, 0.98, 0.043, 0.041), (-0.01, 0.235 * y, 1.1, 0.049, 0.046),
                             (0, 0.205 * y, 1.27, 0.056, 0.051), (0, 0.175 * y, 1.365, 0.058, 0.055),
                             (0, 0.14 * y, 1.405, 0.01, 0.01)], make_wrinkle_profile(1.1, 0.13, 0.07), 24), closed=True)
    add_skinned_mesh(sleeve, rig, make_weight_blend(f"forearm_{side}", f"arm_{side}", 1.04, 1.16))
    hand = MeshBuilder(f"walker_hand_{side}")
    hand.add_sphere(skin_material, 0.04, make_transform(0.008, 0.257 * y, 0.85, scale=(0.9, 0.52, 1.3)), 16)
    for x, drop in ((-0.016, 0.775), (0, 0.765), (0.016, 0.762), (0.032, 0.772)):
        hand.add_tube(skin_material,
                      sample_spline([(x, 0.26 * y, 0.84), (x, 0.258 * y, drop + 0.02), (x, 0.238 * y, drop)]), 0.0088)
    hand.add_tube(skin_material,
                  sample_spline([(0.025, 0.25 * y, 0.87), (0.052, 0.243 * y, 0.84), (0.056, 0.238 * y, 0.81)]), 0.01)
    add_skinned_mesh(hand, rig, f"forearm_{side}")

    y *= 0.085
    trousers = MeshBuilder(f"walker_trousers_{side}")
    trousers.add_loft(
        create_material("#34558a"),
        make_cross_sections([(0, y, 0.24, 0.04, 0.038), (-0.006, y, 0.38, 0.058, 0.053), (0.01, y, 0.5, 0.058, 0.055),
                             (0.005, y, 0.7, 0.075, 0.068), (0, y, 0.92, 0.08, 0.072)],
                            make_wrinkle_profile(0.48, 0.15, 0.06), 24), closed=True)
    add_skinned_mesh(trousers, rig, make_weight_blend(f"shin_{side}", f"thigh_{side}", 0.43, 0.57))
    boot = MeshBuilder(f"walker_boot_{side}")
    boot.add_loft(
        create_material("#a52f28", 0.35),
        make_cross_sections([(0.05, y, 0.018, 0.122, 0.048),
                             (0.05, y, 0.05, 0.12, 0.048), (0.03, y, 0.082, 0.088, 0.044), (0, y, 0.13, 0.051, 0.042),
                             (-0.004, y, 0.24, 0.057, 0.052), (-0.005, y, 0.33, 0.064, 0.059),
                             (-0.005, y, 0.325, 0.04, 0.04)], sides=24), closed=True)
    boot.add_loft(
        create_material("#2b2523"),
        make_cross_sections([(0.05, y, 0, 0.001, 0.001), (0.05, y, 0, 0.124, 0.05), (0.05, y, 0.02, 0.126, 0.052)],
                            sides=24), closed=True)
    add_skinned_mesh(boot, rig, make_weight_blend(f"foot_{side}", f"shin_{side}", 0.07, 0.17))


def build_head(rig, skin_material):
    dark, auburn = create_material("#2a1c18", 0.5), create_material("#7a3a1e", 0.6)
    head = MeshBuilder("walker_head")
    head.add_tube(skin_material, [(0, 0, 1.4), (0.005, 0, 1.54)], 0.038, sides=16)
    head.add_loft(
        skin_material,
        make_cross_sections([(0.055, 0, 1.487, 0.002, 0.002), (0.045, 0, 1.497, 0.042, 0.036),
                             (0.022, 0, 1.54, 0.08, 0.068), (0.01, 0, 1.6, 0.093, 0.082),
                             (0.005, 0, 1.67, 0.088, 0.078), (0, 0, 1.72, 0.002, 0.002)]), closed=True)
    head.add_tube(skin_material, sample_spline([(0.092, 0, 1.615), (0.106, 0, 1.58), (0.108, 0, 1.566)]),
                  [0.006, 0.011, 0.012], sides=12)
    head.add_sphere(skin_material, 0.0125, make_transform(0.107, 0, 1.568))
    head.add_tube(create_material("#b0453f"),
                  sample_spline([(0.092, -0.022, 1.54), (0.1, 0, 1.533), (0.092, 0.022, 1.54)]), [0.002, 0.005, 0.002])
    for y in (-1, 1):
        head.add_sphere(dark, 0.009, make_transform(0.091, 0.037 * y, 1.6, 25 * y, scale=(0.55, 1, 1.3)))
        head.add_tube(auburn,
                      sample_spline([(0.1, 0.02 * y, 1.626), (0.093, 0.038 * y, 1.632), (0.079, 0.056 * y, 1.625)]),
                      0.003)
    add_skinned_mesh(head, rig, make_weight_blend("chest", "head", 1.43, 1.49))

    hair = MeshBuilder("walker_hair")
    for i in range(26):
        yaw = 58 + 244 * i / 25
        hair.add_tube(
            auburn,
            sample_spline([(0.07, 0, 1.69), (0.086, 0, 1.62), (0.092, 0.006, 1.555),
                           (0.108, 0.012, 1.505 + 0.008 * sin(2.3 * i))]), [0.016, 0.018, 0.019, 0.006],
            make_transform(yaw=yaw, scale=(1, 0.9, 1)))
    add_skinned_mesh(hair, rig, "head")
    pose = make_transform(-0.002, 0, 1.665, roll=-13)
    hat = MeshBuilder("walker_hat")
    hat.add_lathe(
        create_material("#2f6659"),
        sample_spline([(0.09, -0.002), (0.16, -0.016), (0.178, -0.02), (0.16, -0.008), (0.108, 0.006), (0.1, 0.05),
                       (0.082, 0.092), (0.04, 0.105), (0, 0.103)]), pose)
    add_skinned_mesh(hat.add_lathe(create_material("#efe6d2"), [(0.113, 0.004), (0.104, 0.036), (0.09, 0.037)], pose),
                     rig, "head")


def build_scarf(rig):
    def compute_tail_point(u, v):
        return -0.06 - 0.42 * u, 0.03 * sin(9 * u) + 0.03 * v * sin(14 * u), 1.48 - 0.05 * u - (0.06 + 0.05 * u) * v

    def compute_weights(p):
        scarf_weight, end = smoothstep(-0.07, -0.17, p.x), smoothstep(-0.2, -0.38, p.x)
        return {"chest": 1 - scarf_weight, "scarf": scarf_weight - end, "scarf_end": end}

    wool = create_material(make_stripe_pattern("#c23a30", "#f1e8d6", 6, duty=0.35))
    scarf = MeshBuilder("walker_scarf")
    scarf.add_torus(wool, 0.066, 0.028, make_transform(0.004, 0, 1.425, roll=12))
    add_skinned_mesh(
        scarf.add_torus(wool, 0.054, 0.022, make_transform(0, 0, 1.46, roll=16)).add_surface(
            wool, compute_tail_point, 40, 6), rig, compute_weights)


def compute_swing_angles(phase):
    """Returns each bone's forward rotation in degrees."""
    angles = {"hips": 0, "chest": -3 + sin(2 * phase), "head": 4 - 1.5 * sin(2 * phase),
              "scarf": 18 + 11 * sin(2 * phase), "scarf_end": 22 * sin(2 * phase - 1.4)}
    for side, y in SIDES.items():
        step = phase if y > 0 else phase + pi  # The heel strikes at 0.
        thigh = 7 + 22 * cos(step + 0.25)
        knee = 4 + 56 * max(0, cos((step - 4.45) / 2) ** 2) ** 4 + 12 * (cos((step - 0.9) / 2) ** 2) ** 8
        sole = 16 * (cos(step / 2) ** 2) ** 8 - 48 * (cos((step - 4) / 2) ** 2) ** 6
        angles.update({f"thigh_{side}": thigh, f"shin_{side}": -knee, f"foot_{side}": sole - thigh + knee,
                       f"arm_{side}": -4 - 22 * cos(step), f"forearm_{side}": 26 - 16 * cos(step - 0.4)})
    return angles


def animate_walk(rig, path, frames):
    """Inserts keyframes for a walk along the X axis of the matrix `path`, from its origin at frame 0."""
    for frame in frames:
        phase = tau * frame / CYCLE_FRAMES
        twists = {"hips": -5 * cos(phase), "chest": 11 * cos(phase), "head": -5 * cos(phase) + 16}
        for name, angle in compute_swing_angles(phase).items():
            bone = rig.pose.bones[name]
            bone.rotation_mode, bone.rotation_euler = "XYZ", (0, -radians(angle), radians(twists.get(name, 0)))
            bone.keyframe_insert("rotation_euler", frame=frame)
        bob = -0.017 - 0.019 * cos(2 * phase + 0.2)
        rig.matrix_basis = path @ Matrix.Translation((STRIDE_LENGTH * frame / CYCLE_FRAMES, 0, bob))
        rig.keyframe_insert("location", frame=frame)


def build_figure(path, frames):
    rig, yellow, skin_material = build_rig(), create_material("#eab52c", 0.55), create_material("#e9b595")
    build_coat(rig, yellow)
    for side in SIDES:
        build_limbs(rig, side, yellow, skin_material)
    build_head(rig, skin_material)
    build_scarf(rig)
    animate_walk(rig, path, frames)
