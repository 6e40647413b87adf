"""Each output format has the right tags, and decodes to the colors of the PNG output."""

import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import read_image
from shots import LINES_ON_WHITE, SPHERE_REGION, create_sequence, create_still, decode_video, probe_video, render_shot

FRAMES = range(3, 6)
BT709 = {"color_range": "tv", "color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1"}


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    return create_sequence(FRAMES, tmp_path_factory.mktemp("formats") / "shot")


def render_reference_images(shot, name, *arguments):
    directory = Path(shot).parent.parent / name
    render_shot(shot, directory / "#.png", *arguments)
    return 255 * np.array([read_image(directory / f"{frame}.png") for frame in FRAMES])


@pytest.fixture(scope="module")
def opaque_images(shot):
    return render_reference_images(shot, "opaque")


@pytest.fixture(scope="module")
def transparent_images(shot):
    return render_reference_images(shot, "transparent", "--transparent=background")


def compute_mean_color(image):
    return image[SPHERE_REGION].mean((0, 1))


@pytest.mark.parametrize("name, arguments, expected_tags, tolerance", [
    ("a.mp4", [], {"codec_name": "h264", "pix_fmt": "yuv420p", "chroma_location": "center", **BT709}, 12),
    ("a.MKV", ["--bits", 10], {"codec_name": "h264", "pix_fmt": "yuv420p10le", **BT709}, 12),
    ("a.mp4", ["--codec", "h265"], {"codec_tag_string": "hvc1", "pix_fmt": "yuv420p", **BT709}, 12),
    ("a.mov", ["--codec", "prores"], {"codec_tag_string": "apch", "pix_fmt": "yuv422p10le", **BT709}, 9),
    ("a.webm", [], {"codec_name": "vp9", "pix_fmt": "yuv420p", **BT709}, 12),
    ("a.mkv", ["--codec", "ffv1"], {"codec_name": "ffv1", "color_space": "gbr", "color_range": "pc"}, 0.001),
    ("a.gif", [], {"codec_name": "gif"}, 1),
])
def test_video_tags_and_colors(shot, opaque_images, name, arguments, expected_tags, tolerance):
    render_shot(shot, name, *arguments)
    stream = probe_video(name)["streams"][0]
    assert {key: stream.get(key) for key in expected_tags} == expected_tags
    frames = decode_video(name)[..., :3]
    assert np.abs(compute_mean_color(frames[0]) - compute_mean_color(opaque_images[0])).max() < 2
    errors = np.abs(frames[:, None] - opaque_images[None]).mean((2, 3, 4))  # between each frame and each image
    assert list(errors.argmin(1)) == [0, 1, 2] and errors.diagonal().max() < tolerance


@pytest.mark.parametrize("name, codec, decoder", [
    ("a.mov", "prores", ()), ("a.mkv", "ffv1", ()), ("a.webm", "vp9", ("-c:v", "libvpx-vp9"))])
def test_video_with_alpha(shot, transparent_images, name, codec, decoder):
    render_shot(shot, name, "--transparent=background")
    assert probe_video(name)["streams"][0]["codec_name"] == codec
    frames = decode_video(name, decoder=decoder)
    assert transparent_images[0, 0, 0, 3] == 0 and transparent_images[0, 90, 160, 3] == 255
    assert np.abs(frames[..., 3] - transparent_images[..., 3]).mean() < 1
    assert np.abs(compute_mean_color(frames[0]) - compute_mean_color(transparent_images[0])).max() < 2


def test_matroska_tags_have_a_valid_crc(shot):
    render_shot(shot, "a.mkv")
    data = Path("a.mkv").read_bytes()
    size_start = data.rindex(b"\x12\x54\xc3\x67", 0, data.index(b"hatchwash ")) + 4  # after the ID of Tags
    size_length = 9 - data[size_start].bit_length()
    start = size_start + size_length
    tags = data[start:start + int.from_bytes(data[size_start:start]) % 2 ** (7 * size_length)]
    assert tags[:2] == b"\xbf\x84" and int.from_bytes(tags[2:6], "little") == zlib.crc32(tags[6:])


def test_16_bit_png(shot, opaque_images):
    render_shot(shot, "a.png", "--frames", 3, "--bits", 16)
    image = 255 * read_image("a.png")
    assert np.abs(image - opaque_images[0]).max() < 0.6 and len(np.unique(image)) > 256


def test_jpeg_quality(shot, opaque_images):
    render_shot(shot, "default.jpg", "--frames", 3)
    render_shot(shot, "low.jpeg", "--frames", 3, "--quality", 20)
    default_error, low_quality_error = (np.abs(np.asarray(Image.open(name), float) - opaque_images[0]).mean()
                                        for name in ("default.jpg", "low.jpeg"))
    assert default_error < 3 and low_quality_error > 2 * default_error


def decode_srgb(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def test_opaque_exr_is_linear(shot, opaque_images):
    render_shot(shot, "a.exr", "--frames", 3)
    assert np.abs(read_image("a.exr") - decode_srgb(opaque_images[0] / 255)).max() < 0.008


@pytest.mark.parametrize("option", ["--transparent", "--transparent=background"])
def test_transparent_exr_is_premultiplied_for_compositing_in_linear_light(shot, option):
    render_shot(shot, "opaque.png", "--frames", 3, *LINES_ON_WHITE)
    render_shot(shot, "a.exr", option, "--frames", 3, *LINES_ON_WHITE)
    color, alpha = np.split(read_image("a.exr"), [3], axis=2)
    assert alpha.min() == 0 and (color <= alpha + 0.001).all()
    if option == "--transparent":  # only partial alpha tells linear from sRGB compositing
        assert (np.abs(alpha - 0.5) < 0.4).any()
    assert np.abs(color + 1 - alpha - decode_srgb(read_image("opaque.png"))).max() < 0.008


def test_odd_size_is_padded_with_one_row_and_column():
    assert "320x180" in render_shot(create_still(size=(319, 179)), "a.mp4", "--frames", 1).stderr
    frame = decode_video("a.mp4")[0]
    assert np.abs(frame[-1].mean(0) - frame[-2].mean(0)).max() < 6
    assert np.abs(frame[:, -1].mean(0) - frame[:, -2].mean(0)).max() < 6


def test_frame_step_keeps_the_duration():
    render_shot(create_sequence(range(1, 9)), "a.mp4", "--frames", "1-8x2", "--fps", "29.97")
    stream = probe_video("a.mp4")["streams"][0]
    assert (stream["avg_frame_rate"], stream["nb_frames"]) == ("15000/1001", "4")
    assert float(stream["duration"]) == pytest.approx(8 * 1001 / 30000, abs=1e-5)


def test_gif_of_a_still_loops_seamlessly():
    render_shot(create_still(), "a.gif", "--duration", 1)
    gif = Image.open("a.gif")
    assert (gif.n_frames, gif.info["loop"]) == (24, 0)
    frames = decode_video("a.gif")
    differences = np.abs(frames - np.roll(frames, 1, 0)).mean((1, 2, 3))
    assert 0 < differences[0] < 1.2 * differences[1:].max()
