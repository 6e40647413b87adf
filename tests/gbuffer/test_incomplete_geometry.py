"""What the geometry passes miss or mix: shadow catchers, volumes, glass and an estimated depth."""

import numpy as np
import OpenImageIO as oiio
import pytest
from scipy import ndimage

from gbuffers import (BACKGROUND_DEPTH, encode_srgb, get_geometry_mask, read_gbuffer, run_inspect, trace_scene,
                      write_blender_passes, write_image)

PASSES = trace_scene()
IS_GEOMETRY = get_geometry_mask(PASSES)
OBJECT_INDEX = PASSES["IndexOB"][..., 0]
IS_FLOOR = OBJECT_INDEX == 1
IS_INTERIOR = ndimage.minimum_filter(OBJECT_INDEX, 5) == ndimage.maximum_filter(OBJECT_INDEX, 5)


def copy_passes():
    return {name: values.copy() for name, values in PASSES.items() if name != "Position"}


@pytest.mark.parametrize("dropped", [(), ("DiffDir",), ("DiffDir", "DiffCol")])
def test_shadow_catcher_is_a_white_surface_in_its_shadow(dropped):
    passes = copy_passes()
    noise = np.random.default_rng(1).choice([0, 0.04], IS_FLOOR.shape)
    alpha = np.where(IS_FLOOR, np.where(np.arange(IS_FLOOR.shape[1]) < 50, 0.8, noise), IS_GEOMETRY)
    passes["Combined"][OBJECT_INDEX <= 1], passes["DiffCol"][IS_FLOOR], passes["DiffDir"][IS_FLOOR] = 0, 1, 0
    passes = {name: values for name, values in passes.items() if name not in dropped}
    gbuffer = read_gbuffer(write_blender_passes(passes, {"Combined.A": alpha}))
    assert np.array_equal(gbuffer.inverse_depth > 0, IS_GEOMETRY) and np.allclose(gbuffer.alpha, alpha, atol=0.003)
    for color in gbuffer.beauty, gbuffer.albedo * gbuffer.light:
        assert np.allclose(color[IS_FLOOR], 1 - alpha[IS_FLOOR, None], atol=0.02)
    if "DiffCol" not in dropped:  # else the light is only an estimate
        assert gbuffer.shadow[alpha == 0.8].max() < 0.7 and (gbuffer.shadow[IS_FLOOR & (alpha < 0.1)] == 1).all()


def test_volume_on_transparent_film_is_composited_over_white():
    passes = copy_passes()
    passes["Combined"][~IS_GEOMETRY] = 0.1
    gbuffer = read_gbuffer(write_blender_passes(passes, {"Combined.A": np.where(IS_GEOMETRY, 1, 0.7)}))
    assert np.allclose(gbuffer.albedo[IS_INTERIOR & ~IS_GEOMETRY], 0.4, atol=0.01)


@pytest.mark.parametrize("transmittance", [0.6, 0.3])
def test_silhouettes_stay_in_place_in_fog(transmittance):
    random, passes = np.random.default_rng(5), copy_passes()
    hit_fraction = random.binomial(32, transmittance, IS_FLOOR.shape)[..., None] / 32
    passes["Normal"] *= hit_fraction
    passes["DiffCol"] *= hit_fraction
    passes["Depth"][random.random(IS_FLOOR.shape) > transmittance] = BACKGROUND_DEPTH
    gbuffer = read_gbuffer(write_blender_passes(passes))
    assert ((gbuffer.inverse_depth > 0) != IS_GEOMETRY).mean() < 0.005
    assert np.median(gbuffer.albedo[IS_FLOOR]) == pytest.approx(0.8, abs=0.02)


def test_denoising_passes_restore_the_surfaces_behind_a_pane():
    passes, pane = copy_passes(), np.s_[5:-5, 5:-5]
    for name, value in {"DiffCol": 0, "DiffDir": 0, "Normal": (0, -1, 0), "Depth": 2}.items():
        passes[name][pane] = value
    passes |= {"Denoising Albedo": np.where(IS_GEOMETRY[..., None], PASSES["DiffCol"], 1),
               "Denoising Normal": PASSES["Normal"]}
    path = write_blender_passes(passes)
    gbuffer = read_gbuffer(path)
    is_behind_pane = ndimage.binary_erosion(passes["Depth"][..., 0] == 2, iterations=2)
    is_surface = is_behind_pane & IS_GEOMETRY
    assert (gbuffer.inverse_depth[pane] == 0.5).all() and not gbuffer.non_diffuse[is_surface].any()
    assert np.abs(gbuffer.albedo * gbuffer.light - PASSES["Combined"])[is_surface & IS_INTERIOR].max() < 0.01
    ratio = gbuffer.light[is_surface] / PASSES["DiffDir"][is_surface]
    assert 1 <= ratio.min() <= ratio.max() < 1.02 * ratio.min() < 1.5
    has_crease = np.linalg.norm(gbuffer.normal - (0, -1, 0), axis=-1) > 0.1
    is_contour = (OBJECT_INDEX == 2) & ~ndimage.binary_erosion(OBJECT_INDEX == 2)
    assert ndimage.binary_dilation(has_crease)[is_contour].mean() > 0.9
    assert not has_crease[is_behind_pane & IS_INTERIOR].any()
    assert read_gbuffer(path, "--threads", 2).data == gbuffer.data
    assert read_gbuffer(path, "--denoising-albedo", "none").non_diffuse[is_surface].min() > 0.9


@pytest.mark.parametrize("far_inverse_depth", [0.15, 0])
def test_enlarged_depth_gets_one_step_on_the_edge_of_the_beauty(far_inverse_depth):
    y, x = np.mgrid[:136, :240] + 0.5
    is_disk = np.hypot(x - 120, y - 60) < 41
    sharp = np.where(is_disk, 0.8, far_inverse_depth * (1 + y / 136))
    enlarged = ndimage.zoom(sharp.reshape(34, 4, 60, 4).mean((1, 3)), 4, order=1, grid_mode=True, mode="nearest")
    beauty = write_image("beauty.png", encode_srgb(np.where(is_disk[..., None], (0.2, 0.3, 0.7), 0.6)), oiio.UINT8)
    for depth in enlarged, sharp:
        arguments = "--beauty", beauty, "--depth", write_image("z.png", depth, oiio.UINT16), "--depth-kind", "inverse"
        assert np.abs(read_gbuffer(*arguments).inverse_depth - sharp).max() < 0.03
        assert run_inspect(*arguments)["profile"]["soft_depth"] == (depth is enlarged)
