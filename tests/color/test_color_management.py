"""Color spaces and views, against transforms with known formulas."""

import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import (encode_srgb, get_geometry_mask, read_gbuffer, run_dump_passes, run_inspect, trace_scene,
                      write_blender_passes, write_image)
from input_files import read_pixels
from program import PROGRAM, run_hatchwash
from shots import create_still, render_shot

REC709_TO_ACESCG = np.array([[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0135], [0.0206, 0.1096, 0.8698]])
COLORS = np.random.default_rng(1).uniform(0.02, 1, (8, 8, 3))
PASSES = trace_scene()
IS_GEOMETRY = get_geometry_mask(PASSES)
# The view `Dim` divides by 4 and encodes as sRGB. The look `Swap` exchanges red and blue.
CONFIG = """ocio_profile_version: 2
roles: {default: linear, scene_linear: linear}
displays: {Monitor: [!<View> {name: Dim, colorspace: dim}, !<View> {name: Raw, colorspace: linear}]}
looks:
  - !<Look> {name: Swap, process_space: linear,
             transform: !<MatrixTransform> {matrix: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]}}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace>
    name: dim
    from_scene_reference: !<GroupTransform>
      children:
        - !<CDLTransform> {slope: [0.25, 0.25, 0.25]}
        - !<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055, direction: inverse}
"""


@pytest.fixture
def config():
    Path("studio.ocio").write_text(CONFIG)
    return "--ocio-config", "studio.ocio"


STORED_COLORS = {"acescg": COLORS @ REC709_TO_ACESCG.T, "sRGB": encode_srgb(COLORS),
                 "ACEScct": (np.log2(COLORS @ REC709_TO_ACESCG.T) + 9.72) / 17.52,
                 "Gamma 2.2 Rec.709": COLORS ** (1 / 2.2)}


@pytest.mark.parametrize("name", STORED_COLORS)
def test_builtin_color_space_replaces_the_tag_and_needs_no_config(name, monkeypatch):
    monkeypatch.setenv("OCIO", "missing.ocio")
    path = write_image("a.exr", STORED_COLORS[name], colorInteropID="lin_rec2020_scene")
    assert np.allclose(read_gbuffer("--beauty", path, "--color-space", name).beauty, COLORS, atol=0.003)


def test_color_space_of_a_config_converts_colors_but_not_normals(config):
    encoded = {name: encode_srgb(PASSES[name] / 4) for name in ("Combined", "DiffCol", "DiffDir")}
    gbuffer = read_gbuffer(write_blender_passes(PASSES | encoded), "--color-space", "dim", *config)
    assert np.allclose(gbuffer.albedo[IS_GEOMETRY], PASSES["DiffCol"][IS_GEOMETRY], atol=0.004)
    assert np.allclose(gbuffer.normal, PASSES["Normal"], atol=0.001)


@pytest.mark.parametrize("tags, options, expected", [
    ({}, [], {"name": "Linear Rec.709", "assumed": True}),
    ({"colorInteropID": "lin_ap1_scene"}, [], {"name": "ACEScg", "assumed": False}),
    ({}, ["--color-space", "ACES2065-1"], {"name": "ACES2065-1", "assumed": False})])
def test_inspect_reports_the_color_space(tags, options, expected):
    assert run_inspect("--beauty", write_image("a.exr", COLORS, **tags), *options)["color_space"] == expected


def test_view_follows_exposure_and_look_and_keeps_the_product_of_albedo_and_light(config, monkeypatch):
    monkeypatch.setenv("OCIO", config[1])
    gbuffer = read_gbuffer(write_blender_passes(PASSES), "--look", "Swap", "--exposure", 1)
    expected = PASSES["Combined"][..., ::-1] / 2
    assert np.allclose(gbuffer.beauty, expected, atol=0.002)
    assert np.allclose(gbuffer.albedo * gbuffer.light, expected, atol=0.01)


def test_view_leaves_transparent_film_white(config):
    passes = PASSES | {"Combined": PASSES["Combined"] * IS_GEOMETRY[..., None]}
    gbuffer = read_gbuffer(write_blender_passes(passes, {"Combined.A": IS_GEOMETRY}), "--view", "Dim", *config)
    assert (gbuffer.beauty[~IS_GEOMETRY] == 1).all() and (gbuffer.albedo[~IS_GEOMETRY] == 1).all()


def test_render_layer_reproduces_a_view_lut_and_is_outdated_by_a_change():
    radiance = np.tile(np.geomspace(0.001, 16, 320)[:, None], (180, 1, 3))
    write_image("a.exr", radiance)
    Path("render.ini").write_text("[render]\n")
    inputs = np.linspace(0, 16, 16384)
    for gain in 1, 3:
        rows = [f"{value} {value} {value}" for value in encode_srgb(gain * inputs / (1 + gain * inputs))]
        Path("$view.cube").write_text("\n".join(["LUT_1D_SIZE 16384", "LUT_1D_INPUT_RANGE 0 16", *rows]))
        run_hatchwash("render", "--beauty", "a.exr", "-p", "render.ini", "--view-lut", "$view.cube", "-o", "out.png",
                      "--skip-existing")
        expected = encode_srgb(gain * radiance / (1 + gain * radiance))
        assert np.abs(read_pixels("out.png")[..., :3] - expected).max() < 1.5 / 255


def test_output_color_space_converts_and_tags_an_exr():
    shot = create_still()
    render_shot(shot, "plain.exr")
    render_shot(shot, "aces.exr", "--output-color-space", "ACEScg")
    plain, aces = oiio.ImageBuf("plain.exr"), oiio.ImageBuf("aces.exr")
    assert np.allclose(aces.get_pixels(), plain.get_pixels() @ REC709_TO_ACESCG.T, atol=0.002)
    assert aces.spec().getattribute("colorInteropID") == "lin_ap1_scene"
    assert "only to EXR" in render_shot(shot, "a.png", "--output-color-space", "ACEScg", code=2).stderr


@pytest.mark.parametrize("options, expected", [
    ("--color-space nope", "ACEScg"), ("--view Dim", "--ocio-config"), ("--ocio-config missing.ocio", "missing.ocio"),
    ("--ocio-config studio.ocio --view AgX", "'Dim', 'Raw'"), ("--ocio-config studio.ocio --look x", "'Swap'"),
    ("--ocio-config studio.ocio --display x", "'Monitor'"), ("--view-lut a.cube --view Dim", "remove"),
    ("--view-lut missing.cube", "missing.cube"), ("--view-lut studio.ocio", "studio.ocio"),
    ("--ocio-config .", "regular")])
def test_invalid_option_names_its_cause(options, expected, config, monkeypatch):
    monkeypatch.delenv("OCIO", raising=False)
    assert expected in run_dump_passes("--beauty", write_image("a.exr", COLORS), *options.split(), code=2)


@pytest.mark.parametrize("options", [[], ["--color-space", "ACEScg"]])
def test_opencolorio_is_loaded_only_for_an_option(options):
    command = [PROGRAM, "inspect", "--beauty", write_image("a.exr", COLORS), *options]
    messages = subprocess.check_output(command, env=os.environ | {"LD_DEBUG": "files"}, stderr=subprocess.STDOUT)
    assert (b"libOpenColorIO" in messages) == bool(options)
