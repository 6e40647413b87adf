"""--audio keeps the timing of its file, and is trimmed to the video."""

import numpy as np
import pytest
from PIL import Image

from program import run_hatchwash
from shots import create_still, probe_video, render_shot, run_ffmpeg

SAMPLE_RATE = 48000
VIDEO_INPUT = ("-f", "lavfi", "-i", "color=s=32x18:r=10:d=2")


def decode_audio(path):
    return np.frombuffer(run_ffmpeg("-i", path, "-f", "f32le", "-"), "<f4")


def describe_tone(start=0):
    """Returns the FFmpeg input of a tone that follows `start` seconds of silence."""
    return "-f", "lavfi", "-i", f"aevalsrc='gte(t,{start})*sin(2*PI*440*t)/2':s=44100:d=2"


def transcode_audio(path):
    """Returns the samples of a video of 2 seconds with this audio file."""
    Image.new("RGB", (32, 18)).save("1.png")
    run_hatchwash("join", "#.png", "--fps", "1/2", "--audio", path, "-o", "output.mov")
    return decode_audio("output.mov")


@pytest.mark.parametrize("name, codec", [
    ("a.mp4", "aac"), ("a.mov", "pcm_s24le"), ("a.mkv", "flac"), ("a.webm", "opus")])
def test_audio_is_resampled_and_trimmed(name, codec):
    run_ffmpeg(*describe_tone(), "tone.wav")
    render_shot(create_still(), name, "--frames", "1-3", "--fps", 6, "--audio", "tone.wav")
    assert probe_video(name)["streams"][1]["codec_name"] == codec
    samples = decode_audio(name)
    assert len(samples) / SAMPLE_RATE == pytest.approx(0.5, abs=0.025)
    assert np.abs(np.fft.rfft(samples, SAMPLE_RATE)).argmax() == 440


@pytest.mark.parametrize("name, inputs, expected_start", [
    ("late.mp4", (*VIDEO_INPUT, "-itsoffset", 1, *describe_tone()), 1),
    ("late.mkv", (*VIDEO_INPUT, "-itsoffset", 1, *describe_tone()), 1),
    ("late.ts", (*VIDEO_INPUT, "-itsoffset", 1, *describe_tone()), 1),
    ("late.m4a", ("-itsoffset", 1, *describe_tone()), 1),
    ("late.mka", ("-itsoffset", 1, *describe_tone(), "-c:a", "flac"), 1),
    ("early.mkv", ("-itsoffset", 0.5, *VIDEO_INPUT, *describe_tone(0.75), "-c:a", "flac"), 0.25),
    ("encoder-delay.mp3", describe_tone(0.5), 0.5),
    ("encoder-delay.m4a", describe_tone(0.5), 0.5),
    ("encoder-delay.opus", describe_tone(0.5), 0.5),
    ("gap.mka", (*describe_tone(0.5), "-af", "asetpts='PTS+gte(T,0.25)/TB'", "-c:a", "pcm_s16le"), 1.5),
])
def test_audio_keeps_its_position_in_the_file(name, inputs, expected_start):
    run_ffmpeg(*inputs, name)
    first_loud_sample = np.argmax(np.abs(transcode_audio(name)) > 0.25)
    assert first_loud_sample / SAMPLE_RATE == pytest.approx(expected_start, abs=0.005)


@pytest.mark.parametrize("options, expected_start", [
    ((), 1), (("--frames", "6-20x2"), 0.5), (("--audio", "none"), None), (("--fps", 20), None),
])
def test_input_video_keeps_its_audio_in_sync(options, expected_start):
    run_ffmpeg(*VIDEO_INPUT, *describe_tone(1), "-c:a", "flac", "clip.mkv")
    result = render_shot("clip.mkv", "out.mov", *options)
    if expected_start is None:
        assert len(probe_video("out.mov")["streams"]) == 1
        assert ("has no audio" in result.stderr) == ("none" not in options)
    else:
        first_loud_sample = np.argmax(np.abs(decode_audio("out.mov")) > 0.25)
        assert first_loud_sample / SAMPLE_RATE == pytest.approx(expected_start, abs=0.005)
