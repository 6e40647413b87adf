"""The planes of the G-buffer satisfy gbuffer.h, for any set of passes."""

from dataclasses import replace

import numpy as np
import OpenImageIO as oiio
import pytest
from scipy import ndimage

from gbuffers import (BACKGROUND_DEPTH, CAMERA, PLANES, SHAPES, encode_srgb, expand_layers, get_geometry_mask,
                      read_gbuffer, run_dump_passes, trace_scene, write_blender_passes, write_card_scene, write_image)
from scenes import save

PASSES = trace_scene()
IS_GEOMETRY = get_geometry_mask(PASSES)
OBJECT_INDEX = PASSES["IndexOB"][..., 0]
IS_INTERIOR = IS_GEOMETRY & (ndimage.minimum_filter(OBJECT_INDEX, 5) == ndimage.maximum_filter(OBJECT_INDEX, 5))
LARGE_CAMERA = replace(CAMERA, size=(320, 180))
BLACK = np.zeros_like(PASSES["Combined"])
NO_REST_POSITION = 1e30


def get_inverse_depth(passes):
    return get_geometry_mask(passes) / passes["Depth"][..., 0]


def trace_antialiased(camera=CAMERA, background=(0.3, 0.5, 1)):
    """As in Cycles, depth and position are point samples, the light is not premultiplied, and the rest is averaged."""
    width, height = camera.size
    supersampled, passes = trace_scene(replace(camera, size=(3 * width, 3 * height))), trace_scene(camera)
    supersampled["coverage"] = get_geometry_mask(supersampled)[..., None]
    supersampled["Combined"] = np.where(supersampled["coverage"], supersampled["Combined"], background)
    mean = {name: values.reshape(height, 3, width, 3, -1).mean((1, 3)) for name, values in supersampled.items()}
    passes |= {name: mean[name] for name in ("Combined", "Normal", "DiffCol")}
    return passes | {"DiffDir": mean["DiffDir"] / np.maximum(mean["coverage"], 1e-9)}


def test_planes_equal_the_passes():
    uv = np.dstack([PASSES["Position"][..., :2], IS_GEOMETRY])
    gbuffer = read_gbuffer(write_blender_passes(PASSES | {"UV": uv}), "--exposure", 1)
    assert np.allclose(gbuffer.inverse_depth, get_inverse_depth(PASSES))
    assert np.abs(gbuffer.normal - PASSES["Normal"]).max() < 0.001
    assert gbuffer.flat[IS_INTERIOR & (OBJECT_INDEX == 1)].all()
    assert not gbuffer.flat[IS_INTERIOR & (OBJECT_INDEX > 1)].any()
    assert np.abs(gbuffer.albedo - PASSES["DiffCol"])[IS_GEOMETRY].max() < 0.004 and not gbuffer.non_diffuse.any()
    assert np.allclose(gbuffer.light, np.where(IS_GEOMETRY[..., None], 2 * PASSES["DiffDir"], 1), rtol=0.002)
    assert np.allclose(gbuffer.beauty, 2 * PASSES["Combined"], atol=0.004)
    assert np.array_equal(gbuffer.coverage, IS_GEOMETRY)
    assert np.array_equal(gbuffer.object.view(np.float32), OBJECT_INDEX)
    assert np.allclose(gbuffer.rest_z, np.where(IS_GEOMETRY, PASSES["Pref"][..., 2], NO_REST_POSITION), atol=1e-6)
    assert np.allclose(gbuffer.v, uv[..., 1], atol=1e-6)
    direct_light = PASSES["DiffDir"][..., 0]
    assert (gbuffer.shadow[IS_GEOMETRY & (direct_light == 0.06)] == 0).all()
    assert (gbuffer.shadow[~IS_GEOMETRY | (direct_light > 0.5)] == 1).all()


@pytest.mark.parametrize("size", ["320x180", "319x101", "113x71"])
@pytest.mark.parametrize("dropped", [(), ("Normal", "Position")])
def test_result_is_independent_of_threads_earlier_frames_and_other_planes(size, dropped):
    passes = trace_antialiased(LARGE_CAMERA)
    save("s.1.exr", passes | {"Normal": passes["Normal"] / 2 + 0.5, "Depth": 1 / passes["Depth"]}, dropped)
    save("s.2.exr", passes, dropped)
    expected = read_gbuffer("s.2.exr", "--size", size)
    for options in ["--frames", 2, "--threads", 2], ["--frames", "1,2"]:
        actual = read_gbuffer("s.#.exr", "--size", size, *options)
        assert (actual.data, actual.axes, actual.focal) == (expected.data, expected.axes, expected.focal)
    for name in "beauty", "light", "shadow":
        actual = read_gbuffer("s.2.exr", "--size", size, "--planes", 1 << PLANES.index(name))
        assert np.array_equal(getattr(actual, name), getattr(expected, name))


@pytest.mark.parametrize("background", [(0.3, 0.5, 1), (0, 0, 0), (9, 9, 9)])
def test_silhouette_colors_are_unmixed(background):
    gbuffer = read_gbuffer(save("a.exr", trace_antialiased(background=background)))
    is_near_floor = ndimage.binary_dilation(OBJECT_INDEX == 1, iterations=2)
    is_silhouette = (gbuffer.coverage > 0) & (gbuffer.coverage < 1) & ~is_near_floor
    assert (is_silhouette & IS_GEOMETRY).sum() > 5 and (is_silhouette & ~IS_GEOMETRY).sum() > 5
    assert np.abs(gbuffer.albedo - PASSES["DiffCol"])[is_silhouette & IS_GEOMETRY].max() < 0.06
    assert not gbuffer.non_diffuse.any()
    assert np.abs(gbuffer.albedo[~IS_GEOMETRY] - gbuffer.albedo[0, 0]).max() < 0.01
    assert (gbuffer.coverage[ndimage.binary_erosion(IS_GEOMETRY, iterations=2)] == 1).all()


def test_alpha_becomes_the_coverage():
    passes = trace_antialiased(background=(0, 0, 0))
    alpha = get_geometry_mask(trace_scene(replace(CAMERA, size=(480, 270)))).reshape(90, 3, 160, 3).mean((1, 3))
    gbuffer = read_gbuffer(write_blender_passes(passes, {"Combined.A": alpha.round(5)}))
    assert np.abs(gbuffer.coverage - alpha).max() < 0.003
    assert (gbuffer.beauty[alpha < 1e-5] == 1).all() and (gbuffer.albedo[~IS_GEOMETRY] == 1).all()
    assert np.allclose(gbuffer.beauty, passes["Combined"] + 1 - alpha[..., None], atol=0.004)


def write_blurred_passes(sharp, shifts, fog_fraction):
    """As Cycles renders a pan or fog: passes are averaged over `shifts`, but each depth comes from one random ray."""
    random = np.random.default_rng(4)
    shifted = {name: np.array([np.roll(values, shift, 1) for shift in shifts]) for name, values in sharp.items()}
    passes = {name: values.mean(0) * (1 - fog_fraction * (name in ("Normal", "DiffCol")))
              for name, values in shifted.items()}
    passes["Depth"] = np.choose(random.integers(0, len(shifts), (180, 320, 1)), shifted["Depth"])
    passes["Depth"][random.random((180, 320)) < fog_fraction] = BACKGROUND_DEPTH
    return save("a.exr", passes, ["Position"])


@pytest.mark.parametrize("shifts, fog_fraction", [(range(-7, 8), 0), ([0], 0.3), ([0], 0.02)],
                         ids=["blur", "fog", "haze"])
def test_noisy_depth_is_denoised(shifts, fog_fraction):
    sharp = trace_scene(LARGE_CAMERA)
    path = write_blurred_passes(sharp, shifts, fog_fraction)
    gbuffer, expected = read_gbuffer(path), get_inverse_depth(sharp)
    is_wrong = np.abs(gbuffer.inverse_depth - expected) > 0.05 * expected
    is_edge = ndimage.maximum_filter(expected, 7) > 1.15 * ndimage.minimum_filter(expected, 7)
    assert (is_wrong & ~is_edge)[:, 10:-10].mean() < 0.002
    is_spike = np.abs(gbuffer.inverse_depth - ndimage.median_filter(gbuffer.inverse_depth, 3)) > 0.05 * expected.max()
    assert is_spike.sum() < 60  # the passes have more than 600
    is_floor = ndimage.binary_erosion(sharp["IndexOB"][..., 0] == 1, iterations=10)
    assert np.abs(gbuffer.albedo[is_floor] - 0.8).max() < 0.02
    assert read_gbuffer(path, "--threads", 2).data == gbuffer.data


def test_pixel_sized_geometry_is_not_denoised():
    random, passes = np.random.default_rng(2), trace_scene(LARGE_CAMERA)
    is_rough = passes["IndexOB"] == 2
    passes["Depth"] *= 1 + 0.05 * is_rough * random.random(is_rough.shape)
    passes["Normal"] += is_rough * random.normal(0, 0.11, passes["Normal"].shape)
    gbuffer = read_gbuffer(save("a.exr", passes, ["Position"]))
    assert np.allclose(gbuffer.inverse_depth, get_inverse_depth(passes), rtol=1e-5)


def test_8_bit_depth_is_dequantized():
    floor = trace_scene(replace(CAMERA, size=(640, 360)), SHAPES[:1])
    gbuffer = read_gbuffer("--depth", write_image("z.png", np.minimum(floor["Depth"] / 20, 1), oiio.UINT8),
                           "--normal", write_image("n.exr", floor["Normal"]))
    inverse_depth = gbuffer.inverse_depth[200:340, 20:-20]
    assert np.abs(np.diff(inverse_depth, 2, axis=0) / inverse_depth[1:-1]).max() < 0.002  # one step is 0.01


def test_metal_takes_the_beauty_and_a_black_dielectric_does_not():
    is_metal, is_dielectric = OBJECT_INDEX == 2, OBJECT_INDEX == 3
    passes = {name: values.copy() for name, values in PASSES.items()}
    passes["DiffCol"][is_metal], passes["DiffDir"][is_metal], passes["Combined"][is_metal] = 0, 0, (0.6, 0.4, 0.1)
    passes["DiffCol"][is_dielectric], passes["Combined"][is_dielectric] = 0.01, 0.05 * passes["DiffDir"][is_dielectric]
    gbuffer = read_gbuffer(save("a.exr", passes))
    assert (gbuffer.non_diffuse[is_metal] == 1).all() and gbuffer.light[is_metal].min() > 0.5
    red, green, blue = gbuffer.albedo[is_metal].mean(0)
    assert red > 1.4 * green > 4 * blue
    assert not gbuffer.non_diffuse[is_dielectric].any() and gbuffer.albedo[is_dielectric].max() < 0.012


def test_border_between_metal_and_a_diffuse_surface_is_not_a_dark_line():
    passes = {name: values.copy() for name, values in PASSES.items()}
    diffuse_fraction = np.clip(np.arange(160) - 79.8, 0, 1)[:, None]
    passes["DiffCol"] *= diffuse_fraction
    passes["DiffDir"] *= diffuse_fraction > 0
    assert read_gbuffer(save("a.exr", passes)).albedo[-5, 78:83].min() > 0.6


def paint_material(index, **values):
    """Returns the passes with black material passes, and with `values` on the object `index`."""
    passes = {name: array.copy() for name, array in PASSES.items()}
    passes |= {name: BLACK.copy() for name in ("Emit", "GlossCol", "TransCol") if name in values}
    for name, value in values.items():
        passes[name][OBJECT_INDEX == index] = value
    return passes


@pytest.mark.parametrize("gain", [3, 1, 0.01, 0])
@pytest.mark.parametrize("material_pass", ["Emit", "TransCol", "GlossCol"])
def test_albedo_times_light_is_the_beauty_at_any_light_level(material_pass, gain):
    color = np.array([0.6, 0.3, 0.05])
    passes = paint_material(2, DiffCol=0, DiffDir=0, Combined=color,
                            **{material_pass: color * gain if material_pass == "Emit" else color})
    passes["Combined"][~IS_GEOMETRY] = 0.1, 0.2, 0.3
    passes["Combined"] *= gain
    passes["DiffDir"] *= gain
    gbuffer = read_gbuffer(write_blender_passes(passes))
    assert np.allclose(gbuffer.albedo * gbuffer.light, passes["Combined"], rtol=0.1, atol=0.004 * gain)


@pytest.mark.parametrize("exposure", [0, 2])
def test_unlit_material_is_diffuse_with_its_emission_as_albedo(exposure):
    color, is_unlit = (0.9, 0.5, 0), OBJECT_INDEX == 2
    path = write_blender_passes(paint_material(2, DiffCol=0, DiffDir=0, Combined=color, Emit=color))
    gbuffer = read_gbuffer(path, "--exposure", exposure)
    assert np.allclose(gbuffer.albedo[is_unlit], color, atol=0.004) and not gbuffer.non_diffuse.any()
    assert np.allclose(gbuffer.light[is_unlit], 2 ** exposure, rtol=0.01) and (gbuffer.shadow[is_unlit] == 1).all()


def test_lamp_with_a_pale_albedo_is_non_diffuse():
    gbuffer = read_gbuffer(write_blender_passes(paint_material(2, DiffCol=0.8, Combined=(9, 3, 1), Emit=(8, 2, 0))))
    assert np.array_equal(gbuffer.non_diffuse, OBJECT_INDEX == 2)
    assert np.allclose((gbuffer.albedo * gbuffer.light)[OBJECT_INDEX == 2], (9, 3, 1), rtol=0.02)


@pytest.mark.parametrize("glossy, transmission, expected", [(0.04, 0, 0), (0.9, 0, 1), (0.04, 0.9, 1)],
                         ids=["black gloss", "metal", "glass"])
def test_material_passes_distinguish_black_gloss_from_metal_and_glass(glossy, transmission, expected):
    passes = paint_material(2, DiffCol=0.005, Combined=0.8, Emit=0, GlossCol=glossy, TransCol=transmission)
    assert (read_gbuffer(write_blender_passes(passes)).non_diffuse[OBJECT_INDEX == 2] == expected).all()


@pytest.mark.parametrize("kept", ["Normal", "Depth", "Position", "Depth Combined", "Normal Combined DiffCol",
                                  "Depth DiffCol", "Normal Depth DiffDir", "Normal Depth Combined DiffDir"])
def test_missing_passes_are_derived(kept):
    gbuffer = read_gbuffer(save("a.exr", PASSES, set(PASSES) - set(kept.split())))
    assert gbuffer.warnings.count("derived") == 1
    assert np.array_equal(gbuffer.inverse_depth > 0, IS_GEOMETRY)
    view_normal, expected = gbuffer.normal @ np.transpose(gbuffer.axes), PASSES["Normal"] @ CAMERA.compute_axes().T
    assert (view_normal * expected).sum(-1)[IS_INTERIOR].mean() > (0.999 if "Position" in kept else 0.9)
    is_sphere = IS_INTERIOR & (OBJECT_INDEX == 2)
    assert np.corrcoef(gbuffer.light[is_sphere, 1], PASSES["DiffDir"][is_sphere, 1])[0, 1] > 0.6
    assert 0.3 < gbuffer.albedo[IS_INTERIOR & (OBJECT_INDEX == 1)].mean() <= 1
    if "Combined" in kept:
        assert np.abs(gbuffer.albedo * gbuffer.light - PASSES["Combined"])[IS_INTERIOR].max() < 0.03


def test_derived_normals_do_not_cross_edges():
    gbuffer = read_gbuffer(save("a.exr", PASSES, ["Normal"]))
    assert np.abs(gbuffer.normal[OBJECT_INDEX == 1] - (0, 0, 1)).max() < 0.15


def test_beauty_alone_gets_a_constant_depth():
    gbuffer = read_gbuffer("--beauty", write_image("photo.png", encode_srgb(PASSES["Combined"]), oiio.UINT8))
    assert np.ptp(gbuffer.inverse_depth) == 0 < gbuffer.inverse_depth[0, 0] and (gbuffer.normal == (0, -1, 0)).all()


@pytest.mark.parametrize("name, channel_count", [("photo.png", 3), ("light.png", 3), ("gray.png", 1), ("a_n.jpg", 3)])
def test_single_image_without_geometry_is_the_beauty(name, channel_count):
    write_image(name, encode_srgb(PASSES["Combined"][..., :channel_count]), oiio.UINT8)
    assert read_gbuffer(name).data == read_gbuffer("--beauty", name).data


def test_exr_without_geometry_is_refused():
    assert "--beauty" in run_dump_passes(write_image("a.exr", PASSES["Combined"]), code=3)


def test_blank_passes_are_ignored():
    channels = expand_layers(bare=(BLACK, "RGB"), N=(PASSES["Normal"], "XYZ"), lighting=(BLACK, "RGB"),
                             diffuse=(PASSES["DiffCol"], "RGB"))
    gbuffer = read_gbuffer(write_image("a.exr", channels | {"A": BLACK[..., 0]}))
    assert np.array_equal(gbuffer.inverse_depth > 0, IS_GEOMETRY) and gbuffer.light[IS_GEOMETRY].mean() > 0.3


def test_fade_to_black_is_not_a_blank_pass():
    channels = expand_layers(bare=(BLACK, "RGB"), N=(PASSES["Normal"], "XYZ"), diffuse=(BLACK, "RGB"),
                             diffuse_albedo=(PASSES["DiffCol"], "RGB"))
    assert read_gbuffer(write_image("a.exr", channels | {"A": IS_GEOMETRY})).light[IS_GEOMETRY].max() < 0.01


def test_blank_alpha_is_ignored():
    channels = expand_layers(bare=(PASSES["Combined"], "RGB")) | {"A": BLACK[..., 0]}
    gbuffer = read_gbuffer("--beauty", write_image("a.exr", channels))
    assert gbuffer.coverage.all() and np.allclose(gbuffer.beauty, PASSES["Combined"], atol=0.004)


def test_premultiplied_depth_is_divided_by_alpha():
    alpha = ndimage.uniform_filter(IS_GEOMETRY.astype(float), 3).round(5)
    depth = ndimage.grey_erosion(PASSES["Depth"][..., 0], 3) * alpha
    channels = expand_layers(bare=(PASSES["Combined"], "RGB")) | {"A": alpha, "Z": depth}
    gbuffer = read_gbuffer(write_image("a.exr", channels))
    assert 1 / gbuffer.inverse_depth.max() == pytest.approx(depth[alpha == 1].min())
    assert np.allclose((gbuffer.inverse_depth * depth)[alpha > 0.5], alpha[alpha > 0.5])


@pytest.mark.parametrize("values", [[np.nan, np.inf, -1, 1, 0, -1, 0, 10], [0.5, 0.5, 0.5, np.nan, *[np.nan] * 4]])
def test_invalid_value_is_replaced_by_its_neighbor(values):
    path = write_card_scene("invalid.exr", invalid=(40, [0, 40, 41], values))
    assert read_gbuffer(path).data == read_gbuffer(write_card_scene()).data


def test_scattered_invalid_depths_and_alphas_do_not_change_other_pixels():
    passes = trace_scene(LARGE_CAMERA)
    expected = read_gbuffer(save("a.exr", passes))
    is_invalid = np.zeros((180, 320), bool)
    is_invalid[100::3, 5::7] = True
    passes["Depth"][is_invalid, 0] = np.resize([np.nan, np.inf, -np.inf], is_invalid.sum())
    alpha = np.where(is_invalid, passes["Depth"][..., 0], 1)
    actual = read_gbuffer(write_blender_passes(passes, {"Combined.A": alpha}))
    assert np.array_equal(actual.inverse_depth[~is_invalid], expected.inverse_depth[~is_invalid])
    assert np.array_equal(actual.coverage, expected.coverage)


def test_depth_in_dwa_color_channels_is_reported():
    for components in "RGB", "Z":
        path = write_image("a.exr", expand_layers(depth=(PASSES["Depth"] * np.ones(3), components)), compression="dwaa")
        assert ("DWA" in read_gbuffer(path).warnings) == (components == "RGB")


def test_any_values_give_finite_planes():
    random = np.random.default_rng(3)
    special_values = [np.nan, np.inf, -np.inf, 0, -1, 1e38, -1e38, 1e-42, 65504]
    for trial in range(12):
        fraction = [0.02, 0.5, 1][trial % 3]
        passes = {name: np.where(random.random(values.shape) < fraction, random.choice(special_values, values.shape),
                                 values)
                  for name, values in PASSES.items()
                  if random.random() < 0.7 or name == ["Depth", "Position"][trial % 2]}
        gbuffer = read_gbuffer(save("a.exr", passes, ()), "--size", ["160x90", "96x54"][trial // 6])
        for name in {"inverse_depth", "rest_x"} & set(vars(gbuffer)):
            assert np.isfinite(getattr(gbuffer, name)).all()
        assert (gbuffer.inverse_depth >= 0).all() and np.abs(np.linalg.det(gbuffer.axes) - 1) < 1e-6


def test_all_background_depths_give_the_same_result():
    results = [read_gbuffer(write_card_scene(background=(slice(40), slice(None), [0.5, 0.6, 0.9, 1, 0, 0, 0, depth])))
               for depth in (1e10, 65504, np.inf, 0, 100.0025)]
    assert len({result.data for result in results}) == 1
    assert not results[0].coverage[:40].any() and results[0].coverage[40:].all()


def test_near_bright_object_does_not_change_other_pixels():
    actual = read_gbuffer(write_card_scene("near.exr", near=(slice(8), slice(8), [50, 50, 50, 1, 0, -1, 0, 0.1])))
    expected = read_gbuffer(write_card_scene())
    for name in "inverse_depth", "albedo", "light":
        assert np.array_equal(getattr(actual, name)[8:], getattr(expected, name)[8:])
    assert (actual.axes, actual.focal) == (expected.axes, expected.focal)


def test_rest_position_is_valid_only_at_weight_one():
    weight = np.choose(OBJECT_INDEX.astype(int), [0, 0, 1, 2])
    rest = PASSES["Pref"] * weight[..., None]
    scalar_passes = {f"Pref{axis}.X": values for axis, values in zip("XYZW", [*np.moveaxis(rest, -1, 0), weight])}
    for vector_pass, other_channels in (rest, {"Pref.A": weight}), (0 * rest, scalar_passes):
        gbuffer = read_gbuffer(write_blender_passes(PASSES | {"Pref": vector_pass}, other_channels))
        assert np.allclose(gbuffer.rest_y, np.where(OBJECT_INDEX == 2, rest[..., 1], NO_REST_POSITION), atol=1e-6)
