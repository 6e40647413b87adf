"""Videos keep their frame rate, duration and alpha, and give the right frame in any order of access."""

from pathlib import Path

import numpy as np
import pytest

from gbuffers import encode_srgb, read_gbuffer, run_dump_passes, run_inspect
from input_files import read_linear_color, run_ffmpeg, truncate_file

FRAME_COUNT = 48
# The gray level of a frame identifies it.
FIRST_LEVEL, LEVEL_STEP = 30, 4
FRAMES = (FIRST_LEVEL + LEVEL_STEP * np.arange(FRAME_COUNT))[:, None, None, None] * np.ones((32, 48, 3))
H264 = "-c:v libx264 -crf 8 -pix_fmt yuv420p -g 12 -sc_threshold 0 -bf 2 -b_strategy 0"
MPEG2 = "-c:v mpeg2video -q:v 1 -g 12 -bf 2"
OPEN_GOP_H264 = f"{H264} -x264-params open-gop=1"
GIF = "-vf format=gray"


def identify_last_frame(path, frames):
    """Reads `frames` in the given order, and returns the source frame number, from 1, that the last one shows."""
    return 1 + round((encode_srgb(read_linear_color(path, "--frames", frames)).mean() * 255 - FIRST_LEVEL) / LEVEL_STEP)


def get_frame_count_and_rate(path):
    description = run_inspect("--beauty", path)
    return len(description["frames"]), description["fps"]


@pytest.mark.parametrize("name, codec, rate", [
    ("a.mkv", "-c:v ffv1 -pix_fmt gbrp16le", 30), ("a.mp4", H264, 30), ("a.mov", "-c:v prores_ks -profile:v 4444", 30),
    ("a.mxf", MPEG2, 30), ("a.ogv", "-q:v 10", 30), ("a.ogg", "-c:v libtheora -q:v 10", 30), ("a.gif", GIF, 10),
    ("a.ts", H264, 30), ("a.M2TS", OPEN_GOP_H264, 25), ("a.mts", f"{H264} -flags +ildct", 25), ("a.mpg", MPEG2, 25),
    ("a.flv", H264, 30), ("a.avi", H264, 30), ("interlaced.avi", f"{H264} -flags +ildct", 25),
    ("no_extension", f"{H264} -f mp4", 60)])
def test_container_gives_its_rate_and_random_access(name, codec, rate):
    run_ffmpeg(f"{codec} {name}", FRAMES, rate)
    assert get_frame_count_and_rate(name) == (FRAME_COUNT, rate)
    for frames in "48", "1-23", "47,2,36,35":
        assert identify_last_frame(name, frames) == int(frames[-2:])


@pytest.mark.parametrize("frame_count", [1, 2])
def test_short_gif_is_not_resampled(frame_count):
    run_ffmpeg(f"{GIF} a.gif", FRAMES[:frame_count], 10)
    assert get_frame_count_and_rate("a.gif") == (frame_count, 10)


@pytest.mark.parametrize("name, codec", [("a.mkv", H264), ("a.mp4", H264), ("a.ts", H264), ("a.avi", "-q:v 1")])
def test_variable_frame_rate_keeps_duration(name, codec):
    run_ffmpeg(f"-vf \"select='lt(n,12)+not(mod(n,6))'\" -vsync vfr {codec} {name}", FRAMES)
    assert get_frame_count_and_rate(name) == (43, 24)
    for frames, expected in ("12", 12), ("1-18", 13), ("19", 19), ("43,42", 37), ("43", 43):
        assert identify_last_frame(name, frames) == expected


def test_timestamp_jitter_neither_drops_nor_repeats_frames():
    run_ffmpeg(f"-vf \"settb=1/600,setpts='N*25+mod(N,3)'\" -vsync passthrough -enc_time_base 1/600 {H264} a.mov",
               FRAMES)
    assert get_frame_count_and_rate("a.mov") == (FRAME_COUNT, pytest.approx(24, rel=0.01))
    assert [identify_last_frame("a.mov", frame) for frame in (23, 24, 25)] == [23, 24, 25]


@pytest.mark.parametrize("codec", [MPEG2, OPEN_GOP_H264])
def test_transport_stream_cut_mid_gop_starts_at_first_keyframe(codec):
    run_ffmpeg(f"{codec} a.ts", FRAMES)
    data, packet_size = Path("a.ts").read_bytes(), 188
    Path("a.ts").write_bytes(data[len(data) // packet_size // 8 * packet_size:])
    assert get_frame_count_and_rate("a.ts") == (36, 24)
    assert [identify_last_frame("a.ts", frames) for frames in ("1", "1-36")] == [13, 48]


def test_concatenated_transport_streams_play_in_order():
    run_ffmpeg(f"{H264} a.ts", FRAMES)
    Path("a.ts").write_bytes(2 * Path("a.ts").read_bytes())
    assert get_frame_count_and_rate("a.ts") == (2 * FRAME_COUNT, 24)
    assert identify_last_frame("a.ts", FRAME_COUNT + 5) == 5


def test_edit_list_hides_preroll_frames():
    run_ffmpeg(f"{H264} a.mp4", FRAMES)
    run_ffmpeg("-ss 0.75 -i a.mp4 -c copy cut.mp4")
    assert get_frame_count_and_rate("cut.mp4") == (30, 24)
    assert identify_last_frame("cut.mp4", 1) == 19


def test_invisible_vp8_frames_are_not_counted():
    source = "-f lavfi -i testsrc2=s=160x90:r=24:d=2 -c:v libvpx -auto-alt-ref 1 -lag-in-frames 16"
    run_ffmpeg(f"{source} -pass 1 -f null -")
    run_ffmpeg(f"{source} -pass 2 a.webm")
    assert get_frame_count_and_rate("a.webm") == (48, 24)
    assert read_linear_color("a.webm").shape == (90, 160, 3)


@pytest.mark.parametrize("codec", ["libvpx-vp9", "libvpx -auto-alt-ref 0"])
def test_webm_alpha_is_decoded(codec):
    frames = np.full((3, 32, 48, 4), 255)
    frames[:, :, :16, 3] = 0
    run_ffmpeg(f"-c:v {codec} -pix_fmt yuva420p a.webm", frames)
    coverage = read_gbuffer("--beauty", "a.webm").coverage
    assert coverage[:, :12].max() < 0.05 and coverage[:, 20:].min() > 0.95


@pytest.mark.parametrize("name, codec", [("a.mkv", "-c:v ffv1"), ("a.mp4", H264), ("a.mov", "-c:v prores_ks"),
                                         ("faststart.mp4", f"{H264} -movflags faststart")])
def test_truncated_video_is_refused(name, codec):
    run_ffmpeg(f"{codec} {name}", FRAMES)
    truncate_file(name, Path(name).stat().st_size // 3)
    assert name in run_dump_passes("--beauty", name, code=3)


def test_damaged_h264_frame_is_refused():
    run_ffmpeg(f"{H264} a.mp4", FRAMES)
    data = bytearray(Path("a.mp4").read_bytes())
    offset = data.index(b"moov") - 400  # a few packets before the end of the media data
    data[offset:offset + 100] = bytes(100)
    Path("a.mp4").write_bytes(data)
    assert "damaged" in run_dump_passes("--beauty", "a.mp4", code=3)


def test_audio_file_is_refused():
    run_ffmpeg("-f lavfi -i sine=d=0.1 a.ogg")
    assert "a.ogg: the file has no video stream" in run_dump_passes("--beauty", "a.ogg", code=3)
