"""Helpers that build procedural scenes in Blender: materials, meshes, lights and the world."""

import random
from math import cos, pi, radians, sin, tau

import bpy
from mathutils import Euler, Matrix, Vector, noise

rng = random.Random(1)
IDENTITY = Matrix.Identity(4)


# Materials -----------------------------------------------------------------------------------

def parse_srgb_color(code):
    """Returns linear RGBA for an sRGB '#rrggbb'."""
    values = [int(code[i:i + 2], 16) / 255 for i in (1, 3, 5)]
    return [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in values] + [1]


class NodeBuilder:
    """Adds nodes to a shader node tree. An input is a socket, a constant or a '#rrggbb' color."""

    def __init__(self, tree):
        self.tree = tree
        tree.nodes.clear()

    def add_node(self, type_name, inputs=None, **properties):
        node = self.tree.nodes.new(type_name if "Node" in type_name else "ShaderNode" + type_name)
        for key, value in properties.items():
            setattr(node, key, value)
        for key, value in (inputs or {}).items():
            self.set_input(node.inputs[key], value)
        return node

    def set_input(self, socket, value):
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = parse_srgb_color(value) if isinstance(value, str) else value

    def add_math(self, operation, *values):
        return self.add_node("Math", dict(enumerate(values)), operation=operation).outputs[0]

    def add_mix(self, factor, a, b, blend="MIX"):
        return self.add_node("MixRGB", {0: factor, 1: a, 2: b}, blend_type=blend).outputs[0]

    def add_coordinates(self, space="Object"):
        return self.add_node("TexCoord").outputs[space]

    def add_separate_xyz(self, space):
        return self.add_node("SeparateXYZ", {0: self.add_coordinates(space)}).outputs

    def add_noise(self, scale, stretch=(1, 1, 1), detail=2, space="Object"):
        point = self.add_node("Mapping", {0: self.add_coordinates(space), "Scale": stretch}).outputs[0]
        return self.add_node("TexNoise", {"Vector": point, "Scale": scale, "Detail": detail}).outputs[0]

    def add_color_ramp(self, factor, stops, interpolation="LINEAR"):
        node = self.add_node("ValToRGB", {0: factor})
        ramp = node.color_ramp
        ramp.interpolation = interpolation
        ramp.elements.remove(ramp.elements[1])
        for i, (position, color) in enumerate(stops):
            element = ramp.elements.new(position) if i else ramp.elements[0]
            element.position, element.color = position, parse_srgb_color(color)
        return node.outputs[0]

    def add_pulse_wave(self, value, count, duty):
        return self.add_math("LESS_THAN", self.add_math("FRACT", self.add_math("MULTIPLY", value, count)), duty)


def create_material(color, roughness=0.8, metallic=0, emission=0, bump=None):
    """Returns a Principled material. `color` is '#rrggbb' or a pattern: a function from a NodeBuilder to a socket."""
    material = bpy.data.materials.new(color if isinstance(color, str) else "pattern")
    material.use_nodes = True
    nodes = NodeBuilder(material.node_tree)
    base = color if isinstance(color, str) else color(nodes)
    bsdf = nodes.add_node("BsdfPrincipled", {"Base Color": base, "Roughness": roughness, "Metallic": metallic})

    bsdf.inputs["Specular IOR Level" if bpy.app.version >=
                (4, 0) else "Specular"].default_value = 0.5 * (roughness < 0.7)
    if bump:
        nodes.set_input(bsdf.inputs["Normal"],
                        nodes.add_node("Bump", {
                            "Height": bump(nodes),
                            "Distance": 1
                        }).outputs[0])
    shader = bsdf.outputs[0]
    if emission:
        shader = nodes.add_node("Emission", {0: base, 1: emission}).outputs[0]
    nodes.add_node("OutputMaterial", {0: shader})
    return material


def create_materials(colors, **options):
    return [create_material(color, **options) for color in colors.split()]


def make_noise_pattern(a, b, scale, stretch=(1, 1, 1), detail=3):
    return lambda nodes: nodes.add_color_ramp(nodes.add_noise(scale, stretch, detail), [(0.38, a), (0.66, b)])


def make_stripe_pattern(a, b, count, axis=0, duty=0.5):
    return lambda nodes: nodes.add_mix(nodes.add_pulse_wave(nodes.add_separate_xyz("UV")[axis], count, duty), a, b)


def make_band_pattern(height, stops):
    """Constant color bands along the object's Z axis. `stops` are positioned in fractions of `height`."""
    return lambda nodes: nodes.add_color_ramp(nodes.add_math("DIVIDE",
                                                             nodes.add_separate_xyz("Object")[2], height), stops,
                                              "CONSTANT")


def make_brick_pattern(a, b, mortar, scale):
    return lambda nodes: nodes.add_node(
        "TexBrick", {
            "Vector": nodes.add_coordinates("UV"),
            "Color1": a,
            "Color2": b,
            "Mortar": mortar,
            "Scale": scale,
            "Mortar Size": 0.012
        }).outputs[0]


# Meshes --------------------------------------------------------------------------------------

def make_transform(x=0, y=0, z=0, yaw=0, pitch=0, roll=0, scale=1):
    """`yaw`, `pitch` and `roll` are in degrees about Z, X and Y."""
    rotation = Euler((radians(pitch), radians(roll), radians(yaw)))
    return Matrix.LocRotScale((x, y, z), rotation, scale if type(scale) is tuple else (scale,) * 3)


def sample_spline(points, steps=5):
    """Samples a Catmull-Rom spline through `points`, which can have any dimension."""
    p = [Vector(q) for q in (points[0], *points, points[-1])]
    return [0.5 * (2 * b + (c - a) * t + (2 * a - 5 * b + 4 * c - d) * t * t
                   + (3 * b - a - 3 * c + d) * t ** 3)
            for a, b, c, d in zip(p, p[1:], p[2:], p[3:])
            for t in (i / steps for i in range(steps))] + [p[-1]]


def smoothstep(a, b, x):
    t = min(1, max(0, (x - a) / (b - a)))
    return t * t * (3 - 2 * t)


def sample_perlin_noise(x, y=0, z=0):
    return noise.noise((x, y, z), noise_basis="PERLIN_NEW")


def pick_random_direction():
    return Vector([rng.gauss(0, 1) for _ in range(3)]).normalized()


class MeshBuilder:
    """Accumulates primitives, each with a material and a transform. create_object() merges them into one object."""

    def __init__(self, name):
        self.name, self.vertices, self.faces, self.uvs, self.face_styles = name, [], [], [], []

    def add_faces(self, material, vertices, faces, uvs, transform, smooth):
        first = len(self.vertices)
        self.vertices += [transform @ Vector(v) for v in vertices]
        for face in faces:
            self.faces.append([first + i for i in face])
            self.uvs += [c for i in face for c in uvs[i]]
            self.face_styles.append((material, smooth))
        return self

    def add_face(self, material, points, transform=IDENTITY):
        """A flat polygon, with UVs in units of length."""
        a, b, c = (Vector(p) for p in points[:3])
        normal = [abs(v) for v in (b - a).cross(c - b)]
        u, v = [(1, 2), (0, 2), (0, 1)][normal.index(max(normal))]
        return self.add_faces(material, points, [range(len(points))], [(p[u], p[v]) for p in points], transform, False)

    def add_box(self, material, xs, ys, zs, transform=IDENTITY, taper=0):
        corners = [(xs[i] + taper * k * (1 - 2 * i), ys[j] + taper * k * (1 - 2 * j), zs[k])
                   for i in (0, 1) for j in (0, 1) for k in (0, 1)]
        for side in ("0132", "4675", "0451", "2376", "0264", "1573"):
            self.add_face(material, [corners[int(i)] for i in side], transform)
        return self

    def add_loft(self, material, rows, transform=IDENTITY, closed=False, smooth=True):
        """A surface through rows of points; `closed` joins the ends of each row."""
        count, first = len(rows[0]), len(self.vertices)
        segment_count = count if closed else count - 1
        self.vertices += [transform @ Vector(p) for row in rows for p in row]
        for j in range(len(rows) - 1):
            for i in range(segment_count):
                quad = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
                self.faces.append([first + b * count + a % count for a, b in quad])
                self.uvs += [c for a, b in quad for c in (a / segment_count, b / (len(rows) - 1))]
                self.face_styles.append((material, smooth))
        return self

    def add_surface(self, material, point, u_segments, v_segments, transform=IDENTITY, smooth=True):
        rows = [[point(i / u_segments, j / v_segments) for i in range(u_segments + 1)] for j in range(v_segments + 1)]
        return self.add_loft(material, rows, transform, False, smooth)

    def add_lathe(self, material, profile, transform=IDENTITY, sides=40, smooth=True, warp=None):
        """Revolves a profile of (radius, z) points about Z. `warp`, if given, then maps each vertex."""
        rows = [[Vector((max(r, 1e-5) * cos(tau * i / sides), max(r, 1e-5) * sin(tau * i / sides), z))
                 for i in range(sides)] for r, z in profile]
        return self.add_loft(material, [list(map(warp, row))
                                        for row in rows] if warp else rows, transform, True, smooth)

    def add_sphere(self, material, radius, transform=IDENTITY, sides=12, noise_amplitude=0, smooth=True):
        shift, rings = pick_random_direction() * 50, max(3, sides * 2 // 3)
        profile = [(radius * sin(pi * i / rings), -radius * cos(pi * i / rings)) for i in range(rings + 1)]
        return self.add_lathe(material, profile, transform, sides, smooth, lambda p: p *
                              (1 + noise_amplitude * sample_perlin_noise(*(p * 1.4 / radius + shift))))

    def add_tube(self, material, path, radius, transform=IDENTITY, sides=8):
        """`radius` is a number, or a list that is interpolated along `path`."""
        path, rows = [Vector(p) for p in path], []
        radii = radius if isinstance(radius, list) else [radius, radius]
        side = (path[1] - path[0]).orthogonal()
        for i, p in enumerate(path):
            tangent = (path[min(i + 1, len(path) - 1)] - path[max(i - 1, 0)]).normalized()
            side = (side - tangent * side.dot(tangent)).normalized()
            t = i / (len(path) - 1) * (len(radii) - 1)
            k = min(int(t), len(radii) - 2)
            r = radii[k] + (radii[k + 1] - radii[k]) * (t - k)
            rows.append([p + r * (side * cos(tau * s / sides) + tangent.cross(side) * sin(tau * s / sides))
                         for s in range(sides)])
        self.add_face(material, rows[0][::-1], transform).add_face(material, rows[-1], transform)
        return self.add_loft(material, rows, transform, True)

    def add_torus(self, material, radius, thickness, transform=IDENTITY, sides=28):
        section = [(radius + thickness * cos(tau * i / 8), thickness * sin(tau * i / 8)) for i in range(9)]
        return self.add_lathe(material, section, transform, sides)

    def add_foliage(self, materials, center, radii, count, size, transform=IDENTITY):
        """Scatters leaf quads in the outer shell of an ellipsoid, with normals biased outward and upward."""
        for _ in range(count):
            out = pick_random_direction()
            p = Vector(center) + out * Vector(radii) * rng.uniform(0.55, 1.05)
            normal = out + Vector((0, 0, 0.5)) + pick_random_direction() * 0.7
            a = normal.cross(pick_random_direction()).normalized() * size * rng.uniform(0.7, 1.2)
            b = normal.normalized().cross(a) * 0.55
            self.add_face(rng.choice(materials), [p - a, p - b - a * 0.2, p + a, p + b - a * 0.2], transform)
        return self

    def create_object(self, transform=IDENTITY, parent=None):
        data = bpy.data.meshes.new(self.name)
        data.from_pydata(self.vertices, [], self.faces)
        slots = {material: i for i, material in enumerate(dict.fromkeys(material for material, _ in self.face_styles))}
        for material in slots:
            data.materials.append(material)
        data.polygons.foreach_set("material_index", [slots[material] for material, _ in self.face_styles])
        data.polygons.foreach_set("use_smooth", [smooth for _, smooth in self.face_styles])
        data.uv_layers.new().data.foreach_set("uv", self.uvs)
        return add_object(self.name, data, transform, parent)


# Objects and lights --------------------------------------------------------------------------

def add_object(name, data, transform=IDENTITY, parent=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    obj.parent, obj.matrix_basis = parent, transform
    return obj


def look_at(eye, target):
    rotation = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y")
    return Matrix.LocRotScale(eye, rotation, None)


def add_camera(eye, target, lens):
    camera = bpy.data.cameras.new("camera")
    camera.lens, camera.clip_end = lens, 5000
    bpy.context.scene.camera = add_object("camera", camera, look_at(eye, target))


def add_text(text, material, size, transform, extrude=0):
    """Centered lettering in the XY plane of `transform`."""
    curve = bpy.data.curves.new(text, "FONT")
    curve.body, curve.size, curve.extrude, curve.align_x, curve.align_y = text, size, extrude, "CENTER", "CENTER"
    curve.materials.append(material)
    return add_object("lettering", curve, transform)


def add_light(name, type_name, transform, color, energy, **properties):
    data = bpy.data.lights.new(name, type_name)
    data.color, data.energy = parse_srgb_color(color)[:3], energy
    for key, value in properties.items():
        setattr(data, key, value)
    return add_object(name, data, transform)


def add_sun(direction, color, energy):
    return add_light("sun", "SUN", look_at((0, 0, 0), direction), color, energy, angle=radians(1))


def add_sky(horizon, zenith, ambient, cloud_color="#fbf7f0"):
    """A gradient with clouds, unless `cloud_color` is None. Its strength is 1 for camera rays, else `ambient`."""
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    nodes = NodeBuilder(world.node_tree)
    color = nodes.add_color_ramp(nodes.add_separate_xyz("Generated")[2], [(0.02, horizon), (0.42, zenith)])
    clouds = nodes.add_color_ramp(nodes.add_noise(3.2, (1, 1, 3.4), 4, "Generated"), [(0.53, "#000000"),
                                                                                      (0.64, "#ffffff")])
    is_camera_ray = nodes.add_node("LightPath").outputs["Is Camera Ray"]
    strength = nodes.add_math("MULTIPLY_ADD", is_camera_ray, 1 - ambient, ambient)
    nodes.add_node("OutputWorld", {
        0: nodes.add_node("Background", {
            0: nodes.add_mix(clouds, color, cloud_color) if cloud_color else color,
            1: strength
        }).outputs[0]
    })
    world.cycles.sampling_method = "NONE"
