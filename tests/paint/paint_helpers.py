"""Minimal presets for the wet layers, test scenes, and image measurements."""

from pathlib import Path

import numpy as np

from program import render_image
from scenes import Camera, Plane, save, trace

# White paper without texture, and no wobble, bleeding, rims or misregistration.
NEUTRAL_SETTINGS = {
    "paper": "color = #fff\ngrain = 0",
    "wobble": "amount = 0",
    "water": "wetness = 0\nrim = 0\ntransparency = 0",
    "brush": "miss = 0",
}
LUMINANCE_WEIGHTS = (0.2126, 0.7152, 0.0722)
PAINT_PRESETS = ["watercolor", "wet", "ink-wash"]
UNIFORM_GLAZE_KEYS = "turbulence = 0\nbrushwork = 0\nlocal = 0\n"
NO_WOBBLE_OR_GRAIN = ("--set", "wobble.amount=0", "--set", "paper.grain=0")


def write_preset(layers, **settings):
    """Writes NEUTRAL_SETTINGS, with the sections in `settings` replaced, followed by `layers`. Returns the path."""
    sections = "".join(f"[{name}]\n{keys}\n" for name, keys in {**NEUTRAL_SETTINGS, **settings}.items())
    Path("preset.ini").write_text(f"[preset]\nformat = 1\n{sections}{layers}")
    return "preset.ini"


def render_rgb(passes, preset, *options, **save_options):
    return render_image(save("shot.exr", passes, **save_options), preset, *options)[..., :3]


def to_absorbance(image):
    return -np.log(np.maximum(image, 1e-3))


def trace_wall(stops=0, albedo=(0.8, 0.8, 0.8), camera=Camera()):
    """Returns the passes of a wall that fills the image. `stops` is its light: one number, or one per column."""
    return trace([Plane(albedo=albedo)], camera, light=2.0 ** np.broadcast_to(stops, camera.size[::-1]))


def create_bands(*stops):
    """Returns one value for each of 320 columns, in bands of equal width."""
    return np.repeat(stops, 320 // len(stops))


def compute_correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def decode_srgb(color):
    return np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def compute_oklab_chroma(linear):
    """Returns Oklab's a and b as one complex number. A CIELAB chroma of 11 is about 0.032."""
    to_lms = [[0.4122215, 0.5363325, 0.0514460], [0.2119035, 0.6806995, 0.1073970], [0.0883025, 0.2817188, 0.6299787]]
    return np.cbrt(np.asarray(linear) @ np.transpose(to_lms)) @ (1.9779985 + 0.0259040j, -2.4285922 + 0.7827718j,
                                                                 0.4505937 - 0.8086758j)


def measure_hue_error(image, expected_linear):
    return np.abs(np.angle(compute_oklab_chroma(decode_srgb(image)) / compute_oklab_chroma(expected_linear), deg=True))
