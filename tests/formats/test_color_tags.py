"""Color passes are converted to linear Rec. 709 as their tags state. Data passes ignore the tags."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from gbuffers import encode_srgb, read_gbuffer, run_dump_passes, run_oiiotool, trace_scene, write_image
from input_files import read_linear_color, read_pixels, run_ffmpeg, write_png
from scenes import save

COLOR = np.tile([0.6, 0.25, 0.04], (16, 16, 1))
REC709_TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
REC709_TO_REC2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
REC709_TO_ACESCG = np.array([[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0135], [0.0206, 0.1096, 0.8698]])
COLOR_IN_P3, COLOR_IN_REC2020 = COLOR @ REC709_TO_P3.T, COLOR @ REC709_TO_REC2020.T
HDR_REFERENCE_WHITE = 203
TOLERANCE = 0.003  # the G-buffer stores 9 bits of mantissa


def encode_pq(linear):
    power = (linear * HDR_REFERENCE_WHITE / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def encode_hlg(linear):
    light = (linear * HDR_REFERENCE_WHITE / 1000) ** (1 / 1.2)
    logarithmic = 0.17883277 * np.log(np.maximum(12 * light - 0.28466892, 1e-9)) + 0.55991073
    return np.where(light <= 1 / 12, np.sqrt(3 * light), logarithmic)


def pack_fixed_point(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def create_p3_profile(curve):
    """Returns an ICC profile with the Display P3 primaries and the tone curve tag `curve`."""
    colorants = {b"r": (0.51512, 0.24120, -0.00105), b"g": (0.29198, 0.69225, 0.04189),
                 b"b": (0.1571, 0.06657, 0.78407)}
    tags = {name + b"XYZ": b"XYZ \0\0\0\0" + pack_fixed_point(*xyz) for name, xyz in colorants.items()}
    tags |= {name + b"TRC": curve + bytes(-len(curve) % 4) for name in colorants}
    table, content, data_offset = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">2I", data_offset + len(content), len(data))
        content += data
    header = struct.pack(">I4xB3x12s12x4s28x", data_offset + len(content), 4, b"mntrRGB XYZ ", b"acsp")
    return (header + pack_fixed_point(0.9642, 1, 0.82491)).ljust(128, b"\0") + table + content


DISPLAY_P3_PROFILE = create_p3_profile(
    b"para\0\0\0\0\0\3\0\0" + pack_fixed_point(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045))
GAMMA_1_5_PROFILE = create_p3_profile(b"curv\0\0\0\0" + struct.pack(">IH", 1, 384))
TABLE_PROFILE = create_p3_profile(
    b"curv\0\0\0\0" + struct.pack(">I", 100) + np.round(np.linspace(0, 1, 100) ** 3 * 65535).astype(">u2").tobytes())


def create_iccp_chunk(profile):
    return b"profile\0\0" + zlib.compress(profile)


PNG_CASES = {
    "untagged": ({}, encode_srgb(COLOR)),
    "gamma-1": ({"gAMA": struct.pack(">I", 100000)}, COLOR),
    "gamma-1.8": ({"gAMA": struct.pack(">I", 55556)}, COLOR ** (1 / 1.8)),
    "gamma-2.2-is-srgb": ({"gAMA": struct.pack(">I", 45455)}, encode_srgb(COLOR)),
    "srgb-over-gamma": ({"sRGB": b"\0", "gAMA": struct.pack(">I", 100000)}, encode_srgb(COLOR)),
    "chromaticities": ({"gAMA": struct.pack(">I", 100000),
                        "cHRM": struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)},
                       COLOR_IN_P3),
    "cicp-over-srgb": ({"cICP": bytes([1, 8, 0, 1]), "sRGB": b"\0"}, COLOR),
    "cicp-p3": ({"cICP": bytes([12, 13, 0, 1])}, encode_srgb(COLOR_IN_P3)),
    "cicp-pq": ({"cICP": bytes([9, 16, 0, 1])}, encode_pq(COLOR_IN_REC2020)),
    "icc-parametric": ({"iCCP": create_iccp_chunk(DISPLAY_P3_PROFILE)}, encode_srgb(COLOR_IN_P3)),
    "icc-gamma": ({"iCCP": create_iccp_chunk(GAMMA_1_5_PROFILE)}, COLOR_IN_P3 ** (1 / 1.5)),
    "icc-table": ({"iCCP": create_iccp_chunk(TABLE_PROFILE)}, COLOR_IN_P3 ** (1 / 3)),
}


@pytest.mark.parametrize("chunks, stored", PNG_CASES.values(), ids=PNG_CASES)
def test_png_tags_apply_to_color_only(chunks, stored):
    write_png("a.png", stored, **chunks)
    assert np.allclose(read_linear_color("a.png"), COLOR, atol=TOLERANCE)
    assert np.allclose(read_pixels("a.png"), stored, atol=1e-4)


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.webp"])
def test_icc_profile_in_other_formats(name):
    image = Image.fromarray(np.round(encode_srgb(COLOR_IN_P3) * 255).astype(np.uint8))
    image.save(name, icc_profile=DISPLAY_P3_PROFILE, **({} if name == "a.tif" else {"quality": 100, "lossless": True}))
    assert np.allclose(read_linear_color(name), COLOR, atol=0.012)


def test_srgb_icc_profile_equals_no_profile():
    image = Image.fromarray(np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8))
    image.save("untagged.png")
    image.save("tagged.png", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    assert np.array_equal(read_linear_color("tagged.png"), read_linear_color("untagged.png"))


EXR_CASES = {
    "lin_rec709_scene": COLOR, "data": COLOR, "srgb_rec709_display": encode_srgb(COLOR),
    "srgb_rec709_scene": encode_srgb(COLOR),
    "g24_rec709_display": COLOR ** (1 / 2.4), "srgb_p3d65_display": encode_srgb(COLOR_IN_P3),
    "g22_ap1_scene": (COLOR @ REC709_TO_ACESCG.T) ** (1 / 2.2), "pq_rec2020_display": encode_pq(COLOR_IN_REC2020),
    "hlg_rec2020_display": encode_hlg(COLOR_IN_REC2020), "ocio:g22_rec709_display": COLOR ** (1 / 2.2)}


@pytest.mark.parametrize("interop_id", EXR_CASES)
def test_exr_color_interop_id_applies_to_color_only(interop_id):
    write_image("a.exr", EXR_CASES[interop_id], colorInteropID=interop_id)
    assert np.allclose(read_linear_color("a.exr"), COLOR, atol=TOLERANCE)
    assert np.allclose(read_pixels("a.exr")[..., ::-1], EXR_CASES[interop_id])  # EXR sorts the channels: B, G, R


def test_exr_transfer_function_applies_to_unpremultiplied_color():
    write_image("a.exr", np.dstack([encode_srgb(COLOR), np.ones((16, 16))]) / 2, colorInteropID="srgb_rec709_display")
    assert np.allclose(read_linear_color("a.exr"), (COLOR + 1) / 2, atol=TOLERANCE / 2)


def test_log_color_is_refused_by_name():
    write_image("a.exr", COLOR, colorInteropID="ocio:acescct_ap1_scene")
    message = run_dump_passes("--beauty", "a.exr", code=3)
    assert "a.exr" in message and "acescct" in message


@pytest.mark.parametrize("attribute", [
    ["--attrib", "colorInteropID", "lin_ap1_scene"], ["--attrib", "arnold/color_space", "ACEScg"],
    ["--attrib:type=float[8]", "chromaticities", "0.713,0.293,0.165,0.83,0.128,0.044,0.32168,0.33767"]])
def test_acescg_converts_albedo_but_not_normals(attribute):
    passes = trace_scene()
    save("raw.exr", passes | {name: passes[name] @ REC709_TO_ACESCG.T for name in ("Combined", "DiffCol", "DiffDir")})
    run_oiiotool("raw.exr", *attribute, "-o", "aces.exr")
    actual, expected = read_gbuffer("aces.exr"), read_gbuffer(save("rec709.exr", passes))
    assert np.abs(actual.albedo - expected.albedo).max() < 0.01
    assert np.array_equal(actual.normal, expected.normal)


def write_yuv_video(encoded, matrix, size="32x32", tags=""):
    write_png("frame.png", encoded)
    run_ffmpeg(f"-i frame.png -vf scale={size}:out_color_matrix={matrix},format=yuv444p10,"
               f"setparams=colorspace=unknown:color_primaries=unknown:color_trc=unknown -c:v ffv1 {tags} a.mkv")
    return "a.mkv"


@pytest.mark.parametrize("size, matrix", [("720x576", "bt601"), ("960x720", "bt709"), ("1280x536", "bt709")])
def test_untagged_video_matrix_depends_on_size(size, matrix):
    assert np.allclose(read_linear_color(write_yuv_video(encode_srgb(COLOR), matrix, size)), COLOR[0, 0], atol=0.008)


@pytest.mark.parametrize("encoded, matrix, tags", [
    (encode_srgb(COLOR), "bt709", "-colorspace bt709 -color_primaries bt709 -color_trc bt709"),
    (COLOR, "bt709", "-colorspace bt709 -color_trc linear"),
    (encode_srgb(COLOR_IN_REC2020), "bt2020", "-colorspace bt2020nc"),
    (encode_hlg(COLOR_IN_REC2020), "bt2020", "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"),
    (encode_pq(COLOR_IN_REC2020), "bt2020", "-colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084")],
    ids=["bt709", "linear", "bt2020", "hlg", "pq"])
def test_video_color_tags(encoded, matrix, tags):
    assert np.allclose(read_linear_color(write_yuv_video(encoded, matrix, tags=tags)), COLOR[0, 0], atol=0.015)


@pytest.mark.parametrize("option, name", [("-colorspace", "ycgco"), ("-color_trc", "log100")])
def test_unsupported_video_color_tag_is_refused_by_name(option, name):
    assert name in run_dump_passes("--beauty", write_yuv_video(COLOR, "bt709", tags=f"{option} {name}"), code=3)
