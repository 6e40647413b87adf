"""Analytic scenes, ray-traced into Blender's passes. Z is up; a camera at `eye` looks at `target`."""

from dataclasses import dataclass

import numpy as np

from program import write_exr

BACKGROUND_DEPTH = 1e10
COMPONENTS = {"Combined": "RGB", "Normal": "XYZ", "Position": "XYZ", "DiffCol": "RGB", "DiffDir": "RGB",
              "Pref": "XYZ", "Depth": "Z", "IndexOB": "X", "UV": "UVA"}


def normalize(vector):
    vector = np.asarray(vector, float)
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


@dataclass
class Plane:
    point: tuple = (0, 0, 0)
    normal: tuple = (0, -1, 0)
    albedo: tuple = (0.8, 0.8, 0.8)

    def intersect(self, eye, rays):
        normal = normalize(self.normal)
        with np.errstate(divide="ignore", invalid="ignore"):
            depth = (np.subtract(self.point, eye) @ normal) / (rays @ normal)
        return np.where(depth > 0, depth, np.inf), np.broadcast_to(normal, rays.shape)


@dataclass
class Leaves(Plane):
    """A plane of small squares, most of which are missing."""

    def intersect(self, eye, rays):
        depth, normal = super().intersect(eye, rays)
        cells = np.floor((eye + depth[..., None] * rays)[..., ::2] * 53 + 97 * self.point[1]).astype(int) % 256
        is_present = np.random.default_rng(round(100 * self.point[1])).random((256, 256)) < 0.3
        return np.where(is_present[cells[..., 0], cells[..., 1]], depth, np.inf), normal


@dataclass
class Blades(Plane):
    """A row of upright blades."""

    def intersect(self, eye, rays):
        depth, normal = super().intersect(eye, rays)
        x, _, z = np.moveaxis(eye + depth[..., None] * rays, -1, 0)
        heights = np.random.default_rng(round(100 * self.point[1]) + 500).uniform(-0.04, 0.09, 256)
        return np.where(z < heights[np.floor(130 * x).astype(int) % 256], depth, np.inf), normal


@dataclass
class Sphere:
    point: tuple = (0, 0, 0)
    radius: float = 1
    albedo: tuple = (0.8, 0.8, 0.8)

    def intersect(self, eye, rays):
        offset = np.subtract(eye, self.point)
        a, b = np.einsum("...i,...i", rays, rays), rays @ offset
        discriminant = b * b - a * (offset @ offset - self.radius**2)
        depth = (-b - np.sqrt(np.maximum(discriminant, 0))) / a
        normal = (offset + depth[..., None] * rays) / self.radius
        return np.where((discriminant > 0) & (depth > 0), depth, np.inf), normal


@dataclass
class Camera:
    eye: tuple = (0, -5, 0)
    target: tuple = (0, 0, 0)
    focal: float = 1  # in image widths
    size: tuple = (320, 180)

    def compute_axes(self):
        forward = normalize(np.subtract(self.target, self.eye))
        right = normalize(np.cross(forward, (0, 0, 1)))
        return np.array([right, np.cross(forward, right), forward])

    def compute_rays(self):
        width, height = self.size
        y, x = np.indices((height, width)) + 0.5
        focal_pixels = self.focal * width
        view_rays = np.dstack([(x - width / 2) / focal_pixels, (y - height / 2) / focal_pixels, np.ones_like(x)])
        return view_rays @ self.compute_axes()

    def project(self, points):
        """Returns rows and columns, with pixel centers at integers."""
        x, y, z = np.moveaxis((points - self.eye) @ self.compute_axes().T, -1, 0)
        width, height = self.size
        return (y / z * self.focal * width + (height - 1) / 2, x / z * self.focal * width + (width - 1) / 2)


def trace(shapes, camera=Camera(), sun=(-0.5, -0.6, 0.62), ambient=0.06, light=None):
    """Returns the passes under Blender's names. `light`, a number or an array, replaces the sunlight."""
    rays = camera.compute_rays()
    depth, nearest, normal = np.full(rays.shape[:2], np.inf), np.zeros(rays.shape[:2], int), np.zeros(rays.shape)
    for index, shape in enumerate(shapes):
        shape_depth, shape_normal = shape.intersect(camera.eye, rays)
        is_nearer = shape_depth < depth
        np.copyto(depth, shape_depth, where=is_nearer)
        np.copyto(nearest, index, where=is_nearer)
        np.copyto(normal, shape_normal, where=is_nearer[..., None])
    is_geometry = np.isfinite(depth)[..., None]
    position = (camera.eye + np.where(is_geometry, depth[..., None], 0) * rays) * is_geometry
    albedo = np.take([shape.albedo for shape in shapes], nearest, axis=0) * is_geometry
    if light is None:
        light = ambient + np.maximum(normal @ normalize(sun), 0)
    light = np.broadcast_to(np.asarray(light, float)[..., None], albedo.shape) * is_geometry
    return {
        "Combined": np.where(is_geometry, albedo * light, 1), "Normal": normal, "Position": position, "DiffCol": albedo,
        "DiffDir": light, "Depth": np.where(is_geometry, depth[..., None], BACKGROUND_DEPTH),
        "IndexOB": (nearest[..., None] + 1) * is_geometry,
        "Pref": (position - np.take([shape.point for shape in shapes], nearest, axis=0)) * is_geometry,
    }


def save(path, passes, drop=("Pref", "IndexOB"), compression="none", **options):
    """Writes passes as Blender's multilayer EXR."""
    return write_exr(path, {f"ViewLayer.{name}.{component}": values[..., i]
                            for name, values in passes.items() if name not in drop
                            for i, component in enumerate(COMPONENTS[name])}, compression, **options)
