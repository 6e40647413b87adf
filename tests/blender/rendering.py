"""The command line and the render settings that the scene scripts share."""

import argparse
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "cli" / "blender"))

import hatchwash  # noqa: E402


def render_scene(name, build_scene, last_frame=1, extra_passes=()):
    """Calls `build_scene` in an empty file, and renders NAME.####.exr. `extra_passes` are suffixes of `use_pass_`."""
    parser = argparse.ArgumentParser(prog=f"blender -b --factory-startup -P {name}.py --")
    parser.add_argument("--out", type=Path, required=True, help=f"a directory for {name}.####.exr")
    parser.add_argument("--size", default="960x540")
    parser.add_argument("--frames", type=int, nargs=2, default=(1, last_frame), metavar=("FIRST", "LAST"))
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--codec", default="ZIP")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])

    bpy.ops.wm.read_factory_settings(use_empty=True)
    build_scene()
    scene = bpy.context.scene
    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data, render.use_stamp_filename = "CYCLES", True, False
    render.resolution_x, render.resolution_y = map(int, options.size.split("x"))
    cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = options.samples, False, False
    cycles.use_animated_seed, cycles.caustics_reflective, cycles.sample_clamp_indirect = True, False, 4
    cycles.diffuse_bounces = cycles.glossy_bounces = 2
    hatchwash.register()
    bpy.ops.hatchwash.prepare()
    for pass_name in extra_passes:
        setattr(scene.view_layers[0], f"use_pass_{pass_name}", True)
    render.image_settings.exr_codec = options.codec
    render.filepath = str(options.out.resolve() / f"{name}.####")
    scene.frame_start, scene.frame_end = options.frames
    bpy.ops.render.render(animation=True)
