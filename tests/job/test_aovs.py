"""--aovs writes the paper, each layer and each named mask into one EXR."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from program import ROOT, compute_psnr, read_image, run_hatchwash
from shots import SPHERE_REGION, create_still

MIN_PSNR = 40

PRESET = """
[render]
[fill tint]
color = #2040c0
opacity = 0.5
only = mask:hero
[outline]
width = 12
color = #000000
[mask hero]
select = depth:0..10
[mask left.half]
select = picture:mask.#.png
"""

COMPOSITOR_SCRIPT = """
import bpy
scene = bpy.context.scene
scene.use_nodes = True
nodes, links = scene.node_tree.nodes, scene.node_tree.links
nodes.clear()
source = nodes.new("CompositorNodeImage")
source.image = bpy.data.images.load(bpy.path.abspath("{directory}/aovs.exr"))
result = source.outputs["paper"]
for name in {names}:
    over = nodes.new("CompositorNodeAlphaOver")
    links.new(result, over.inputs[1])
    links.new(source.outputs[name], over.inputs[2])
    result = over.outputs[0]
links.new(result, nodes.new("CompositorNodeComposite").inputs[0])
scene.render.resolution_x, scene.render.resolution_y = 320, 180
scene.render.image_settings.file_format = "OPEN_EXR"
scene.render.filepath = "{directory}/blender.exr"
bpy.ops.render.render(write_still=True)
"""


def write_mask(frame, width):
    Image.fromarray(np.tile(np.uint8(255) * (np.arange(320) < width), (180, 1))).save(f"mask.{frame}.png")


def render_aovs(*arguments, output="aovs.exr"):
    return run_hatchwash("render", "still.exr", "-p", "layers.ini", "--aovs", "-o", output, *arguments)


def read_channels(*names, path="aovs.exr"):
    image = oiio.ImageBuf(path)
    return image.get_pixels(oiio.FLOAT)[..., [image.spec().channelnames.index(name) for name in names]]


@pytest.fixture(scope="module")
def rendered_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("aovs")
    with contextlib.chdir(directory):
        create_still()
        write_mask(1, 160)
        Path("layers.ini").write_text(PRESET)
        render_aovs()
    return directory


@pytest.fixture
def layer_names(rendered_directory):
    """Provides aovs.exr and its inputs, and returns the layers above the paper."""
    shutil.copytree(rendered_directory, ".", dirs_exist_ok=True)
    return oiio.ImageInput.open("aovs.exr").spec().get_string_attribute("hatchwash/layers").split()[1:]


def test_channels_hold_the_image_the_layers_and_the_masks(layer_names):
    assert layer_names == ["render", "tint", "outline"]
    run_hatchwash("render", "still.exr", "-p", "layers.ini", "-o", "plain.exr")
    assert np.array_equal(read_channels("R", "G", "B"), read_image("plain.exr"))
    hero, left_half, tint, outline = np.moveaxis(read_channels("hero.A", "left_half.A", "tint.A", "outline.A"), 2, 0)
    assert hero[SPHERE_REGION].min() == 1 and hero[0, 0] == 0 and tint[SPHERE_REGION].min() > 0.3 and tint[0, 0] == 0
    assert left_half[:, :150].min() == 1 and left_half[:, 170:].max() == 0
    assert outline.max() > 0.95 and outline[SPHERE_REGION].max() == 0


@pytest.mark.parametrize("color_space", [None, "ACEScg"])
def test_recipe_of_the_manual_restores_the_image(layer_names, color_space):
    if color_space:
        rec709_red = read_channels("R")[SPHERE_REGION].mean()
        render_aovs("--output-color-space", color_space)
        assert oiio.ImageInput.open("aovs.exr").spec().get_string_attribute("colorInteropID") == "lin_ap1_scene"
        assert read_channels("R")[SPHERE_REGION].mean() < 0.9 * rec709_red
    recipe = (ROOT / "man/hatchwash.1.md").read_text().split("```bash\n")[1].split("```")[0]
    subprocess.run(["bash", "-ec", recipe], check=True)
    assert compute_psnr(read_channels("R", "G", "B"), read_image("recombined.exr")[..., :3]) > MIN_PSNR


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")
def test_blender_compositor_restores_the_image(layer_names):
    script = COMPOSITOR_SCRIPT.format(directory=os.getcwd(), names=layer_names)
    subprocess.check_call(["blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", script])
    assert compute_psnr(read_channels("R", "G", "B"), read_image("blender.exr")[..., :3]) > MIN_PSNR


def test_fingerprint_covers_aovs_and_masks_that_no_layer_reads(layer_names):
    options = ("--skip-existing", "--dry-run")
    assert "0 to render" in render_aovs(*options).stdout
    assert "1 to render" in run_hatchwash("render", "still.exr", "-p", "layers.ini", "-o", "aovs.exr", *options).stdout
    write_mask(1, 100)
    assert "1 to render" in render_aovs(*options).stdout


def test_keyed_mask_that_no_layer_reads_is_not_held(layer_names):
    Path("layers.ini").write_text("[render]\n[mask near]\nselect = depth:0..10\ngrow = keyframes(1: 0, 2: 60)\n")
    render_aovs("--frames", "1-2", output="out/#.exr")
    first, second = (read_channels("near.A", path=f"out/{frame}.exr").mean() for frame in (1, 2))
    assert second > 1.1 * first


@pytest.mark.parametrize("arguments, message", [
    ("-o a.png", "needs an .exr"), ("-o a.exr --transparent", "no --transparent"),
    ("-o a.exr -p watercolor --size 15000x9000", "exceeds the limit"),
])
def test_invalid_aov_options(arguments, message):
    result = run_hatchwash("render", create_still(), "--aovs", "--dry-run", *arguments.split(), code=2)
    assert message in result.stderr
