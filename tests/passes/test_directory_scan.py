"""Which files of a directory become which passes."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest

from gbuffers import run_inspect, trace_scene, write_image
from program import run_hatchwash
from scenes import save

PASSES = trace_scene()
IMAGES = {"normal": PASSES["Normal"] / 2 + 0.5, "depth": np.minimum(PASSES["Depth"] / 20, 1) * np.ones(3),
          "beauty": PASSES["Combined"], "albedo": PASSES["DiffCol"]}


def write_pass(name, pass_name):
    path = Path("shot", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_image(path, IMAGES[pass_name], oiio.FLOAT if path.suffix == ".exr" else oiio.UINT8)


def write_multilayer_files(*names):
    Path("shot").mkdir(exist_ok=True)
    for name in names:
        save(Path("shot", name), PASSES)


def get_pass_files():
    return {name: entry["file"].removeprefix("shot/") for name, entry in run_inspect("shot")["passes"].items()}


@pytest.mark.parametrize("files", [
    {"normal": "normal.png", "depth": "depth.png", "albedo": "albedo.png"},
    {"normal": "My Shot_normal.0007.png", "depth": "My Shot_depth.0007.png"},
    {"normal": "normal/Image0001.tif", "depth": "depth/Image0001.tif"},
    {"normal": "000-cameraNormals.exr", "depth": "000-depth-rectified.exr", "beauty": "000-rgb.jpg"},
    {"normal": "camera-normals/000-cameraNormals.exr", "depth": "depth-imgs-rectified/000-depth-rectified.exr",
     "beauty": "rgb-imgs/000-rgb.jpg"},
    {"normal": "shot_normal/1.png", "depth": "shot_depth/1.png", "beauty": "shot_beauty/1.png"},
    {"normal": "room_normal_raw.png", "depth": "room_depth_raw.png", "beauty": "room.png"},
    {"depth": "a_depth.png", "beauty": "a.png"},
    {"depth": "a-depth.exr", "beauty": "a.jpg"},
    {"depth": "07_depth.png", "beauty": "07.png"},
    {"depth": "my_depth_test_Z.exr", "beauty": "my_depth_test.exr"},
    {"normal": "room_N_v002.exr", "depth": "room_Z_v003.exr", "beauty": "room_v002.exr"},
    {"normal": "normal.png", "depth": "mist.png"}], ids=lambda files: files["depth"])
def test_file_names_select_passes(files):
    for pass_name, name in files.items():
        write_pass(name, pass_name)
    assert get_pass_files() == files


def test_weaker_names_do_not_compete_with_pass_files():
    for name in "depth.png", "depth_old/depth.png", "a_depth_raw.png", "mist.png", "my_light_test.png", "d.png":
        write_pass(name, "depth")
    write_pass("render_old/1.png", "beauty")
    Path("shot/other_unlit").mkdir()
    write_multilayer_files("other_unlit/other.exr")
    assert get_pass_files() == {"depth": "depth.png"}


def test_unnamed_beauty_prefers_the_format_of_the_passes():
    for name, pass_name in ("a.jpg", "beauty"), ("a.png", "beauty"), ("a_depth.png", "depth"):
        write_pass(name, pass_name)
    assert get_pass_files()["beauty"] == "a.png"


def test_leading_numbers_are_frames():
    for frame in 4, 5:
        write_pass(f"{frame:03}_depth.png", "depth")
        write_pass(f"{frame:03}.png", "beauty")
    assert get_pass_files() == {"depth": "###_depth.png", "beauty": "###.png"}
    assert run_inspect("shot")["frames"] == [4, 5]


@pytest.mark.parametrize("pattern", ["shot_v00{}.exr", "sh010V{}.exr", "shot.ver{}.exr", "v{}.exr",
                                     "shot_v0{}.0001.exr", "shot_version_{}.exr"])
def test_versions_are_not_frames(pattern):
    names = [pattern.format(version) for version in (1, 2)]
    write_multilayer_files(*names)
    message = run_hatchwash("inspect", "shot", code=3).stderr
    assert "two versions" in message and all(name in message for name in names)


@pytest.mark.parametrize("pattern", ["env000{}.exr", "shot_v2.000{}.exr", "shot_v2_{}.exr", "v.{}.exr"])
def test_frames_are_not_versions(pattern):
    write_multilayer_files(pattern.format(1), pattern.format(2))
    assert run_inspect("shot")["frames"] == [1, 2]


def test_versions_of_one_pass_need_an_option():
    for name in "a_depth_v1.png", "a_depth_v2.png":
        write_pass(name, "depth")
    assert "two versions" in run_hatchwash("inspect", "shot", code=3).stderr
    assert run_inspect("shot", "--depth", "shot/a_depth_v2.png")["passes"]["depth"]["file"] == "shot/a_depth_v2.png"


@pytest.mark.parametrize("output", ["render.png", "render.exr", "a.png", "a_albedo.png", "color.jpg",
                                    "beauty/1.png", "a_normal2.png"])
def test_own_outputs_are_not_passes(output):
    write_pass("a_normal1.png", "normal")
    expected = get_pass_files()
    run_hatchwash("render", "shot", "-p", "blueprint", "-o", f"shot/{output}")
    assert get_pass_files() == expected


def test_own_video_is_not_a_pass_among_videos():
    write_pass("depth.png", "depth")
    subprocess.run("ffmpeg -v error -i shot/depth.png -c:v ffv1 depth.mkv".split(), check=True)
    Path("shot/depth.png").unlink()
    shutil.move("depth.mkv", "shot")
    run_hatchwash("render", "shot", "-p", "blueprint", "-o", "shot/albedo.mp4")
    assert get_pass_files() == {"depth": "depth.mkv"}


def test_directory_without_images_fails():
    Path("shot").mkdir()
    assert "no input images" in run_hatchwash("inspect", "shot", code=3).stderr


@pytest.mark.parametrize("has_multilayer_file, preview", [(True, "render.png"), (False, "render.mp4")])
def test_preview_from_another_program_is_not_the_beauty(has_multilayer_file, preview):
    write_multilayer_files("a.exr") if has_multilayer_file else write_pass("normal.exr", "normal")
    expected = get_pass_files()
    subprocess.run(f"ffmpeg -v error -f lavfi -i color=s=32x18 -frames:v 1 shot/{preview}".split(), check=True)
    assert get_pass_files() == expected


def test_two_shots_fail():
    write_multilayer_files("a.1.exr", "b.1.exr")
    assert "shot/a.1.exr and shot/b.1.exr" in run_hatchwash("inspect", "shot", code=3).stderr
