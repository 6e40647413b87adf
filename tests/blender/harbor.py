"""A harbor with a quay, a boat and a lighthouse. Units are meters. The quay is at z = 0, and the sea toward +Y."""

from math import cos, pi, sin

from mathutils import Vector

from modeling import (MeshBuilder, create_material, create_materials, make_band_pattern, make_brick_pattern,
                      make_noise_pattern, make_stripe_pattern, make_transform, rng, sample_perlin_noise, sample_spline)

SEA_LEVEL, QUAY_EDGE_Y = -1.1, 5.4


def sample_sagging_line(start, end, sag):
    return [Vector(start).lerp(Vector(end), i / 12) - Vector((0, 0, sag * i * (12 - i) / 36)) for i in range(13)]


def build_quay(white):
    deck, woods = MeshBuilder("deck"), [create_material(make_noise_pattern(a, b, 2, (0.4, 8, 8))) for a, b in (
        ("#b79c7a", "#cdb694"), ("#a88c6c", "#c2a884"), ("#c2ab8c", "#d6c3a4"))]
    for row in range(24):
        for x in range(-4, 3):
            left, far = 3 * x + row * 1.3 % 3, QUAY_EDGE_Y - row * 0.26
            deck.add_box(rng.choice(woods), (left, left + 2.988), (far - 0.248, far), (-0.06, 0))
    deck.add_box(create_material("#3d332b"), (-12, 9), (-1, QUAY_EDGE_Y - 0.05), (SEA_LEVEL, -0.05))
    deck.create_object()

    railing, y = MeshBuilder("railing"), QUAY_EDGE_Y - 0.15
    for x in (-6.75 + 1.5 * i for i in range(9)):
        railing.add_lathe(white,
                          sample_spline([(0.075, 0), (0.04, 0.1), (0.028, 0.5), (0.026, 0.98), (0.05, 1.04), (0, 1.1)]),
                          make_transform(x, y), 12)
    railing.add_tube(white, [(-7, y, 0.95), (7, y, 0.95)], 0.02)
    for z in (0.25, 0.48, 0.71):
        railing.add_tube(create_material("#4a5058"), [(-7, y, z), (7, y, z)], 0.004, sides=5)
    railing.create_object()
    lifebuoy = MeshBuilder("lifebuoy")
    lifebuoy.add_torus(create_material(make_stripe_pattern("#f2ece0", "#d4492c", 4), 0.5), 0.25, 0.065, sides=48)
    lifebuoy.create_object(make_transform(1.4, y - 0.09, 0.62, pitch=90, roll=20))


def build_cat(transform):
    black = create_material("#060607", 0.65)
    cat = MeshBuilder("cat")
    cat.add_tube(black, sample_spline([(-0.03, 0, 0), (-0.03, 0, 0.1), (0.02, 0, 0.22), (0.045, 0, 0.31)]),
                 [0.085, 0.108, 0.088, 0.066, 0.04], sides=20)
    cat.add_sphere(black, 0.06, make_transform(0.06, 0, 0.34, scale=(1, 1.1, 0.92)), 20)
    cat.add_sphere(black, 0.028, make_transform(0.105, 0, 0.325))
    cat.add_tube(black, sample_spline([(-0.1, 0, 0.03), (-0.19, 0.03, -0.03), (-0.2, 0.05, -0.18),
                                       (-0.26, 0.09, -0.25)]), [0.02, 0.017, 0.012])
    for y in (-1, 1):
        cat.add_tube(black, [(0.05, 0.036 * y, 0.37), (0.05, 0.054 * y, 0.43)], [0.026, 0.002])
        cat.add_tube(black, [(0.06, 0.032 * y, 0.2), (0.085, 0.028 * y, 0)], [0.028, 0.019])
        cat.add_sphere(create_material("#d9d04a"), 0.009, make_transform(0.11, 0.027 * y, 0.352))
    cat.create_object(transform)


def build_barrel(transform):
    def compute_radius(z):
        return 0.22 + 0.05 * sin(pi * z / 0.7)

    barrel = MeshBuilder("barrel")
    barrel.add_lathe(create_material(make_stripe_pattern("#9a6a3e", "#5c3c24", 18, duty=0.08)),
                     [(compute_radius(i / 20), i / 20) for i in range(15)] + [(0.2, 0.7), (0, 0.7)])
    for z in (0.05, 0.2, 0.46, 0.61):
        barrel.add_lathe(create_material("#8d9096", 0.35, 1), [(compute_radius(h) + 0.005, h) for h in (z, z + 0.04)])
    barrel.create_object(transform)


def build_rope(transform):
    coil = [((0.12 + 0.0028 * i) * cos(i * pi / 8), (0.12 + 0.0028 * i) * sin(i * pi / 8), 0.022) for i in range(65)]
    rope = MeshBuilder("rope")
    rope.add_tube(create_material("#dcc9a0"), sample_spline(coil + [(0.33, 0.3, 0.022), (0.2, 0.7, 0.022)], 2), 0.021)
    rope.create_object(transform)


def build_bush(transform):
    pot = MeshBuilder("pot")
    pot.add_lathe(
        create_material("#2f6f94", 0.3),
        sample_spline([(0.17, 0), (0.29, 0.2), (0.3, 0.36), (0.26, 0.45), (0.3, 0.5), (0.25, 0.5), (0, 0.44)]))
    pot.create_object(transform)
    bush, greens = MeshBuilder("bush"), create_materials("#4f7d3a #6f9a45 #3c6532")
    bush.add_sphere(greens[2], 0.27, make_transform(0, 0, 0.8), noise_amplitude=0.3)
    for center in ((0, 0, 1.05), (0.22, 0, 0.78), (-0.22, 0.05, 0.82), (0, -0.2, 0.75), (0, 0.2, 0.8)):
        bush.add_foliage(greens, center, (0.27, 0.27, 0.27), 420, 0.042)
        bush.add_foliage(create_materials("#e685a5 #f4d0da"), center, (0.3, 0.3, 0.3), 45, 0.028)
    bush.create_object(transform)


def build_hut(transform, white):
    hut, walls = MeshBuilder("hut"), create_materials("#5f9fb0 #efe9da")
    for yaw in range(0, 360, 90):
        for i in range(9):
            x = -0.9 + 0.2 * i
            top = 2.05 + (0.62 * (0.9 - abs(x + 0.1)) if yaw % 180 == 0 else 0)
            hut.add_box(walls[i % 2], (x, x + 0.194), (-0.9, -0.86), (0, top), make_transform(yaw=yaw))
    hut.add_box(white, (-0.4, 0.4), (-0.93, -0.9), (0, 1.85))
    hut.add_box(create_material("#c4523a"), (-0.33, 0.33), (-0.95, -0.9), (0.05, 1.78))
    hut.add_torus(create_material("#c9a24a", 0.3, 1), 0.13, 0.022, make_transform(0, -0.96, 1.4, pitch=90))
    hut.add_sphere(create_material("#27404e", 0.1), 0.13, make_transform(0, -0.95, 1.4, scale=(1, 0.1, 1)), 20)
    for yaw in (0, 180):
        slope = make_transform(0, 0, 2.66, yaw, roll=32)
        hut.add_box(create_material("#59504f"), (0, 1.3), (-1.05, 1.05), (0, 0.04), slope)
        for y in (-1.08, 1.04):
            hut.add_box(white, (0, 1.32), (y, y + 0.04), (-0.12, 0.05), slope)
    hut.create_object(transform)


def build_boat(transform, white):
    def compute_hull_point(u, v):
        beam, across = 1.05 * sin(pi * (0.2 + 0.8 * u)) ** 0.7, pi * v
        sheer = 0.62 + 1.1 * (u - 0.35) ** 2
        return 5.4 * u - 2.7 - 0.7 * u * sin(across), beam * cos(across), sheer - (sheer + 0.3) * sin(across) ** 1.4

    def make_sail_surface(tack, clew, head):
        return lambda u, v: Vector(tack).lerp(Vector(clew), u).lerp(Vector(head), v) + Vector(
            (0, 0.6 * sin(pi * u) * sin(pi * (0.15 + 0.85 * v)), 0))

    wood, wire = create_material("#a8713c", 0.5), create_material("#3a3634")
    boat = MeshBuilder("boat")
    boat.add_surface(create_material(make_band_pattern(1, [(0, "#b23c2c"), (0.16, "#f0ebdd"), (0.5, "#244a70")]), 0.4),
                     lambda u, v: compute_hull_point(u * 0.999, v * 0.999), 24, 16)
    boat.add_loft(wood, [[compute_hull_point(i / 24.01, 0), compute_hull_point(i / 24.01, 0.999)] for i in range(25)])
    boat.add_face(white, [compute_hull_point(0, i / 12.01) for i in range(13)])
    boat.add_box(white, (-1, 0.4), (-0.5, 0.5), (0.6, 1.05), taper=0.1)
    boat.add_tube(wood, [(0.6, 0, 0.6), (0.6, 0, 7.4)], [0.065, 0.035])
    boat.add_tube(wood, [(0.6, 0, 1.4), (-2.6, 0, 1.5)], 0.04)
    for foot in ((2.7, 0, 1.08), (-2.7, 0, 0.75), (0.3, 1, 0.7), (0.3, -1, 0.7)):
        boat.add_tube(wire, [foot, (0.6, 0, 7.2)], 0.01, sides=4)
    boat.create_object(transform)
    sails = MeshBuilder("sails")
    sails.add_surface(create_material(make_stripe_pattern("#f3ecda", "#d8cdb4", 7, 1, 0.05)),
                      make_sail_surface((0.52, 0, 1.5), (-2.5, 0, 1.6), (0.55, 0, 7)), 12, 16)
    sails.add_surface(create_material("#c9603a"), make_sail_surface((2.6, 0, 1.25), (0.75, 0.3, 1.4), (0.85, 0, 6.4)),
                      12, 16)
    sails.create_object(transform)


def build_lighthouse(transform, white):
    rocks, stone = MeshBuilder("rocks"), create_material(make_noise_pattern("#8a8178", "#aaa08e", 0.6))
    for _ in range(46):
        x = rng.uniform(-8, 16)
        rocks.add_sphere(stone,
                         rng.uniform(1, 2.4) * (1 - abs(x - 2) / 22),
                         make_transform(x, rng.uniform(-4.5, 2), rng.uniform(0, 0.7)), 7, 0.55, False)
    rocks.add_lathe(create_material(make_brick_pattern("#b8ad98", "#a39884", "#6f675c", 5)), [(3.2, 0), (3, 2.6),
                                                                                              (0, 2.6)], smooth=False)
    rocks.create_object(transform)
    red, dark = create_material("#c23f30"), create_material("#30363c")
    stripes = make_band_pattern(13, [(0, "#f1ece0"), (0.36, "#c23f30"), (0.52, "#f1ece0"), (0.68, "#c23f30"),
                                     (0.84, "#f1ece0")])
    tower = MeshBuilder("lighthouse")
    tower.add_lathe(create_material(stripes), sample_spline([(2, 2.6), (1.55, 6), (1.2, 11.6), (1.3, 12.2),
                                                             (1.8, 12.6)]))
    tower.add_lathe(dark, [(1.85, 12.6), (1.85, 12.8), (0, 12.8)], smooth=False)
    tower.add_torus(dark, 1.78, 0.04, make_transform(z=13.7))
    tower.add_lathe(create_material("#ffe9a8", emission=1.4), [(0.85, 12.8), (0.85, 14.6)])
    tower.add_lathe(red, sample_spline([(1.2, 14.55), (0.9, 15.1), (0.2, 15.6), (0.12, 16), (0, 16.5)]))
    for yaw in range(0, 360, 30):
        tower.add_tube(dark, [(1.78, 0, 12.8), (1.78, 0, 13.7)], 0.03, make_transform(yaw=yaw), 4)
        tower.add_tube(dark, [(0.88, 0, 12.8), (0.88, 0, 14.6)], 0.04, make_transform(yaw=2 * yaw), 4)
    for z, y in ((3.6, -1.9), (7.3, -1.5), (10.9, -1.27)):
        tower.add_box(dark, (-0.22, 0.22), (y, 0), (z, z + 0.85), make_transform(yaw=-25))
    tower.add_box(white, (3.4, 8), (-2, 1.5), (1, 4.2))
    tower.add_box(red, (3.1, 8.3), (-2.3, 1.8), (4.2, 5.7), taper=1.9)
    for x in (4.2, 6.4):
        tower.add_box(dark, (x, x + 0.7), (-2.03, -2), (2.7, 3.6))
    tower.create_object(transform)


def build_sea():
    def add_wave_height(nodes):
        return nodes.add_math("MULTIPLY", nodes.add_noise(0.9, (0.6, 1.6, 1), 2), 0.1)

    def compute_headland_point(u, v):
        height = 34 * sin(pi * v) * (1 - u) ** 0.6 * (0.75 + 0.6 * sample_perlin_noise(7 * u, 3 * v) +
                                                      0.15 * sample_perlin_noise(25 * u, 9 * v))
        return -330 + 310 * u, 260 + 120 * v, SEA_LEVEL - 0.5 + height

    water = MeshBuilder("water")
    water.add_face(create_material("#1f6f80", 0.12, bump=add_wave_height), [(-3000, 0, SEA_LEVEL), (3000, 0, SEA_LEVEL),
                                                                            (3000, 3000, SEA_LEVEL),
                                                                            (-3000, 3000, SEA_LEVEL)])
    water.create_object()
    headland = MeshBuilder("headland")
    headland.add_surface(create_material(make_noise_pattern("#6f9486", "#93a98c", 0.03)), compute_headland_point, 90,
                         24)
    headland.create_object()


def build_bunting(start, end):
    bunting, line = MeshBuilder("bunting"), sample_spline(sample_sagging_line(start, end, 0.34), 4)
    bunting.add_tube(create_material("#3a3634"), line, 0.004, sides=4)
    cloths = create_materials("#d4492c #f2ece0 #3f7fae #eab52c")
    for i, (a, b) in enumerate(zip(line[1::3], line[3::3])):
        bunting.add_face(cloths[i % 4], [a, b, (a + b) / 2 + Vector((-0.04, rng.uniform(-0.1, 0.1), -0.27))])
    bunting.create_object()


def build_harbor():
    white = create_material("#f0ebdf", 0.6)
    build_quay(white)
    build_sea()
    build_hut(make_transform(3.3, 4.05, 0, -66), white)
    build_bush(make_transform(-2.15, 3.85))
    build_barrel(make_transform(1.62, 3.45))
    build_cat(make_transform(1.62, 3.45, 0.7, -150))
    build_rope(make_transform(-1.25, 3.42, 0, -60))
    build_boat(make_transform(-7, 24, SEA_LEVEL, 165, 4), white)
    build_lighthouse(make_transform(11.5, 50, SEA_LEVEL), white)
    build_bunting((-4.2, QUAY_EDGE_Y - 0.15, 3.35), (2.35, 3.6, 2.68))
    flagpole = MeshBuilder("flagpole")
    flagpole.add_tube(white, [(-4.2, QUAY_EDGE_Y - 0.15, 0), (-4.2, QUAY_EDGE_Y - 0.15, 3.5)], 0.035)
    flagpole.create_object()
