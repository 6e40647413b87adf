"""Reads G-buffers through dump_passes, and writes the inputs that several test files share."""

import json
import subprocess
from types import SimpleNamespace

import numpy as np
import OpenImageIO as oiio

from program import BUILD, run_hatchwash, write_exr
from scenes import COMPONENTS, Camera, Plane, Sphere, trace

# In the order of HwPlane.
WORD_PLANES = "inverse_depth normal albedo light beauty object rest_x rest_y rest_z u v".split()
PLANES = WORD_PLANES + ["coverage", "shadow", "alpha"]
ORTHOGRAPHIC_DEPTH_RANGE = 100
BACKGROUND_DEPTH = 1e10
Z_UP_TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])

CAMERA = Camera(eye=(3, -7, 3), target=(0, 0, 0.5), focal=1.1, size=(160, 90))
SHAPES = [Plane(normal=(0, 0, 1)), Sphere((-1.2, 0, 1), 1, (0.8, 0.2, 0.1)),
          Sphere((1.4, -1, 0.7), 0.7, (0.1, 0.3, 0.7))]


def trace_scene(camera=CAMERA, shapes=SHAPES, far_clip=16):
    """Returns Blender's passes; by default, of two spheres on a floor under a white background."""
    passes = trace(shapes, camera)
    is_background = passes["Depth"] > far_clip
    return {name: np.where(is_background, {"Depth": BACKGROUND_DEPTH, "Combined": 1}.get(name, 0), values)
            for name, values in passes.items()}


def get_geometry_mask(passes):
    return passes["Depth"][..., 0] < BACKGROUND_DEPTH


def get_fov(camera):
    """Returns the horizontal field of view, in degrees."""
    return float(np.degrees(2 * np.arctan(0.5 / camera.focal)))


def run_dump_passes(*arguments, code=0):
    """Returns the header's fields with `data` and `warnings` or, if `code` is not 0, the error message."""
    process = subprocess.run([BUILD / "tests" / "dump_passes", "dump", *map(str, arguments)], capture_output=True,
                             text=True, errors="replace")
    assert process.returncode == code, process.stderr
    if code:
        return process.stderr
    with open("dump", "rb") as file:
        return SimpleNamespace(**json.loads(file.readline()), data=file.read(), warnings=process.stderr)


def decode_plane(name, texels):
    """Returns the images that a plane holds, by name."""
    def extract_components(bits):
        return np.dstack([texels >> bits * i & (1 << bits) - 1 for i in range(3)]).astype(float)

    if name == "normal":
        return {name: (extract_components(10) - 512) / 511, "flat": texels >> 30 == 1}
    if name == "albedo":
        return {name: (extract_components(8) / 255) ** 2, "non_diffuse": (texels >> 24) / 255}
    if name in ("light", "beauty"):
        return {name: extract_components(9) * 2.0 ** ((texels >> 27).astype(int) - 24)[..., None]}
    return {name: texels if name == "object" else texels.view(np.float32) if name in WORD_PLANES else texels / 255}


def read_gbuffer(*arguments):
    """As run_dump_passes, with an image for each plane and the list `mattes`."""
    result = run_dump_passes(*arguments)
    row_count, column_count, offset = (result.height + 1) // 2, (result.width + 1) // 2, 0
    names = [name for i, name in enumerate(PLANES) if result.planes >> i & 1]
    result.mattes = []
    while offset < len(result.data):
        name = names.pop(0) if names else "matte"
        dtype = np.uint32 if name in WORD_PLANES else np.uint8
        quads = np.frombuffer(result.data, dtype, row_count * column_count * 4, offset)
        offset += quads.nbytes
        texels = quads.reshape(row_count, column_count, 2, 2).swapaxes(1, 2).reshape(2 * row_count, -1)
        images = decode_plane(name, texels[:result.height, :result.width].copy())
        if name == "matte":
            result.mattes.append(images[name])
        else:
            vars(result).update(images)
    return result


def unproject_pixels(gbuffer):
    """Returns each pixel's world position, from the inverse depth and the camera."""
    y, x = np.indices(gbuffer.inverse_depth.shape) + 0.5
    x = (x - gbuffer.width / 2) / gbuffer.width - gbuffer.center[0]
    y = (y - gbuffer.height / 2) / gbuffer.width - gbuffer.center[1]
    inverse_depth = gbuffer.inverse_depth.astype(float)
    if gbuffer.orthographic:
        depth, view_width = (1 - inverse_depth) * ORTHOGRAPHIC_DEPTH_RANGE * gbuffer.view_width, gbuffer.view_width
    else:
        depth = 1 / np.maximum(inverse_depth, 1e-9)
        view_width = depth / gbuffer.focal
    return gbuffer.eye + np.dstack([x * view_width, y * view_width, depth]) @ gbuffer.axes


def assert_matches_scene(gbuffer, normal=None, depth_scale=1, tolerance=0.01):
    """Compares with trace_scene(). `normal` replaces its normals."""
    passes = trace_scene()
    is_geometry = get_geometry_mask(passes)
    assert np.array_equal(gbuffer.inverse_depth > 0, is_geometry)
    assert np.abs(gbuffer.normal - (passes["Normal"] if normal is None else normal)).max() < tolerance
    assert np.allclose((gbuffer.inverse_depth * depth_scale * passes["Depth"][..., 0])[is_geometry], 1, atol=tolerance)
    assert abs(gbuffer.focal / CAMERA.focal - 1) < tolerance


def run_inspect(*arguments):
    return json.loads(run_hatchwash("inspect", "--json", *arguments).stdout)


def expand_layers(**layers):
    """Returns channels by name: N=(values, "XYZ") gives N.X, N.Y and N.Z. The layer `bare` adds no prefix."""
    return {component if name == "bare" else f"{name}.{component}": values[..., i]
            for name, (values, components) in layers.items() for i, component in enumerate(components)}


def write_image(path, channels, dtype=oiio.FLOAT, **attributes):
    """Writes an array, or channels by name, in any format. A tuple attribute is a 4x4 matrix or a 2D vector."""
    is_named = isinstance(channels, dict)
    pixels = np.ascontiguousarray(np.dstack(list(channels.values()) if is_named else [channels]), np.float32)
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], dtype)
    if is_named:
        spec.channelnames, spec.alpha_channel = list(channels), -1
    for name, value in {"oiio:UnassociatedAlpha": 1, **attributes}.items():
        if isinstance(value, tuple):
            spec.attribute(name, oiio.TypeMatrix if len(value) == 16 else oiio.TypeVector2, value)
        else:
            spec.attribute(name, value)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(pixels) and file.close(), file.geterror()
    return path


def write_blender_passes(passes, other_channels={}):
    """Writes a.exr. A pass that scenes.py does not trace is RGB."""
    channels = expand_layers(**{name: (values, COMPONENTS.get(name, "RGB")) for name, values in passes.items()})
    return write_image("a.exr", {f"ViewLayer.{name}": values for name, values in (channels | other_channels).items()})


def write_geometry(normal, depth, header={}, **other_layers):
    """Writes a.exr with layer names that identify no renderer."""
    return write_image("a.exr", expand_layers(N=(normal, "XYZ"), depth=(depth, "Z"), **other_layers), **header)


def run_oiiotool(*arguments):
    subprocess.run(["oiiotool", "--threads", "1", *map(str, arguments)], check=True)


def write_card_scene(path="base.exr", **patches):
    """Writes a red card at depth 5 before a gray wall at depth 10. A patch is rows, columns, and the values of RGBA,
    normal and depth."""
    pixels = np.tile([0.5, 0.5, 0.5, 1, 0, -1, 0, 10], (180, 320, 1))
    pixels[60:120, 120:200] = 0.8, 0.1, 0.1, 1, 0, -1, 0, 5
    for rows, columns, values in patches.values():
        pixels[rows, columns] = values
    channels = expand_layers(Combined=(pixels, "RGBA"), Normal=(pixels[..., 4:], "XYZ"), Depth=(pixels[..., 7:], "Z"))
    return write_exr(path, {f"ViewLayer.{name}": values for name, values in channels.items()})


def encode_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
