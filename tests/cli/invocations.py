"""Inputs and command lines that the tests of the command-line interface share."""

import json
import os
from pathlib import Path

import scenes
from program import run_hatchwash

PRESET = ("-p", "blueprint")  # the fastest built-in preset
NO_DRIVER = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"}


def write_still(path="still.exr", x=0, size=(320, 180)):
    """Writes the passes of a sphere at `x`."""
    scenes.save(path, scenes.trace([scenes.Sphere((x, 0, 0), 0.6)], scenes.Camera(size=size), light=0.8))
    return path


def run_render(*arguments, **options):
    return run_hatchwash("render", *PRESET, *arguments, **options)


def read_report():
    return json.loads(Path("report.json").read_text())
