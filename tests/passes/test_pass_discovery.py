"""Which layers of a file become which passes."""

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import expand_layers, read_gbuffer, run_dump_passes, run_inspect, trace_scene, write_image

PASSES = trace_scene()
NORMAL, DEPTH, ALBEDO, LIGHT = (PASSES[name] for name in ("Normal", "Depth", "DiffCol", "DiffDir"))
IS_GEOMETRY = DEPTH[..., 0] < 1e9


@pytest.mark.parametrize("names, includes_albedo, header", [
    ("a.b.Normal|a.b.Depth|a.b.Diffuse Color|a.b.Diffuse Direct|a.b.Diffuse Indirect", False, {}),
    ("N|Z|diffuse_albedo|diffuse_direct|diffuse_indirect", True, {}),
    ("n|z|ALBEDO|directDiffuse|indirectDiffuse", True, {}),
    ("normals|Z|diffuse|lighting|GI", True, {"vrayInfo/w": "160"}),
    ("VRayNormals|VRayZDepth|VRayDiffuseFilter|VRayRawLighting|VRayRawGlobalIllumination", False, {}),
    ("BumpNormals|Depth|DiffuseFilter|DiffuseLightingRaw|GIRaw", False, {}),
    ("N|depth|basecolor|combineddiffuse", True, {}),
    ("N|Z|albedo|diffuse", True, {"arnold/version": "7"}),
    ("FinalImageWorldNormal|FinalImageMovieRenderQueue_WorldDepth|Unlit|irradiance", False, {})])
def test_layer_names_of_each_renderer(names, includes_albedo, header):
    """`names` are those of the normal, the depth, the albedo, and one or two light passes."""
    names = names.split("|")
    light = LIGHT * (ALBEDO if includes_albedo else 1) / len(names[3:])
    values = [(NORMAL, "XYZ"), (DEPTH, "R"), (ALBEDO, "rgb"), (light, "RGB"), (light, ["red", "green", "blue"])]
    unrelated = {"a.b.Denoising Normal": (-NORMAL, "XYZ"), "specular": (LIGHT, "RGB")}
    result = read_gbuffer(write_image("a.exr", expand_layers(**dict(zip(names, values)), **unrelated), **header))
    assert run_inspect("a.exr")["passes"]["depth"]["source"] == names[1]
    for actual, expected in (result.normal, NORMAL), (result.albedo, ALBEDO), (result.light, LIGHT):
        assert np.abs(actual - expected)[IS_GEOMETRY].max() < 0.01


def test_view_layer_with_the_most_passes_is_the_default():
    layers = {"A.Depth": (DEPTH, "Z"), "B 1.001.Depth": (DEPTH, "Z"), "B 1.001.N": (NORMAL, "XYZ")}
    write_image("a.exr", expand_layers(**layers))
    assert run_inspect("a.exr")["passes"]["depth"]["source"] == "B 1.001.Depth"
    assert "using the view layer 'B 1.001'" in read_gbuffer("a.exr").warnings
    assert run_inspect("a.exr", "--view-layer", "a")["passes"]["depth"]["source"] == "A.Depth"
    assert "'A', 'B 1.001'" in run_dump_passes("a.exr", "--view-layer", "C", code=3)


def test_input_without_geometry_names_the_passes_to_enable():
    message = run_dump_passes(write_image("a.exr", expand_layers(Combined=(PASSES["Combined"], "RGB"))), code=3)
    assert "a.exr" in message and "Normal and Z" in message


@pytest.mark.parametrize("option, value, expected", [
    ("--normal", "Nrml", "ViewLayer.Normal"), ("--normal", "Depth", "three channels"), ("--light", "no.png", "no.png")])
def test_invalid_pass_option_fails(option, value, expected):
    assert expected in run_dump_passes(write_blender_file("Normal", "Depth"), option, value, code=3)


def write_blender_file(*pass_names):
    available = {"Normal": (NORMAL, "XYZ"), "Depth": (DEPTH, "Z"), "Position": (PASSES["Position"], "XYZ"),
                 "Mist": (np.minimum(DEPTH / 25, 1), "Z")}
    channels = expand_layers(**{f"ViewLayer.{name}": available[name] for name in pass_names})
    return write_image("a.exr", channels, Software="Blender")


@pytest.mark.parametrize("other_passes, options, expected", [
    ([], [], "ViewLayer.Mist"), (["Depth"], [], "ViewLayer.Depth"), (["Position"], [], None),
    (["Position"], ["--position", "none"], "ViewLayer.Mist"), ([], ["--depth", "none"], None)])
def test_mist_is_the_depth_only_without_depth_and_position(other_passes, options, expected):
    passes = run_inspect(write_blender_file("Normal", "Mist", *other_passes), *options)["passes"]
    assert passes.get("depth", {}).get("source") == expected


@pytest.mark.parametrize("name", ["LightingOnly", "FinalImageLightingOnly", "DetailLightingOnly"])
@pytest.mark.parametrize("is_separate_file", [False, True])
def test_unreal_lighting_only_is_divided_by_its_gray_albedo(name, is_separate_file):
    channels = expand_layers(WorldNormal=(NORMAL, "RGB"), Unlit=(ALBEDO, "RGB"))
    if is_separate_file:
        result = read_gbuffer(write_image("a.exr", channels), "--light", write_image(f"a.{name}.0001.exr", 0.3 * LIGHT))
    else:
        result = read_gbuffer(write_image("a.exr", channels | expand_layers(**{name: (0.3 * LIGHT, "RGB")})))
    assert np.abs(result.light - LIGHT)[IS_GEOMETRY].max() < 0.01


def write_stereo_file():
    """The right view's normals point up."""
    channels = expand_layers(**{"N.left": (NORMAL, "XYZ"), "N.right": (IS_GEOMETRY[..., None] * [0, 0, 1], "XYZ")})
    spec = oiio.ImageSpec(NORMAL.shape[1], NORMAL.shape[0], len(channels), oiio.FLOAT)
    spec.channelnames = list(channels)
    spec.attribute("multiView", oiio.TypeDesc("string[2]"), ("left", "right"))
    file = oiio.ImageOutput.create("stereo.exr")
    assert file.open("stereo.exr", spec) and file.write_image(np.dstack(list(channels.values()))) and file.close()
    return "stereo.exr"


def test_stereo_views_are_listed_and_selected():
    path = write_stereo_file()
    description = run_inspect(path)
    assert (description["stereo_views"], description["stereo_view"]) == (["left", "right"], "left")
    assert run_inspect(path, "--stereo-view", "right")["stereo_view"] == "right"
    options = "--normal-space", "world", "--up", "z"
    assert np.abs(read_gbuffer(path, *options).normal - NORMAL).max() < 0.01
    assert read_gbuffer(path, *options, "--stereo-view", "right").normal[IS_GEOMETRY, 2].min() > 0.99


def test_missing_stereo_view_fails():
    message = run_dump_passes(write_stereo_file(), "--stereo-view", "center", code=3)
    assert "left" in message and "right" in message
    assert "no stereo views" in run_dump_passes(write_blender_file("Normal"), "--stereo-view", "left", code=3)
    assert "stereo_views" not in run_inspect("a.exr")
