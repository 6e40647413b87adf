"""Installs the add-on's zip file in Blender, runs addon_session.py in background mode, and checks its results.

Set BLENDER to test another Blender than the one on the PATH.
"""

import json
import os
import subprocess
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from program import BUILD, PROGRAM, read_image, run_hatchwash
from shots import probe_video, run_ffmpeg

ZIP_PATH = BUILD / "hatchwash-blender.zip"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """The contents of results.json, with Blender's `stdout` and the `directory` of the .blend file."""
    directory = tmp_path_factory.mktemp("50% ink, wash; é")
    run_ffmpeg("-f", "lavfi", "-i", "sine=duration=1", directory / "audio.wav")
    Image.new("L", (320, 180), "black").save(directory / "my mask.png")
    result = subprocess.run(
        [os.environ.get("BLENDER", "blender"), "-b", "--factory-startup", "--python-exit-code", "1",
         "-P", Path(__file__).with_name("addon_session.py"), "--", ZIP_PATH, PROGRAM, directory],
        env={**os.environ, "BLENDER_USER_RESOURCES": str(directory / "user")}, capture_output=True, text=True)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stdout[-2000:] + result.stderr
    return SimpleNamespace(**json.loads((directory / "results.json").read_text()), directory=directory,
                           stdout=result.stdout)


def read_channels(path):
    """Returns each channel's pixels and type, by its name without the view layer."""
    file, channels, part = oiio.ImageInput.open(str(path)), {}, 0
    while file.seek_subimage(part, 0):
        spec, pixels = file.spec(), file.read_image(oiio.FLOAT)
        for index, name in enumerate(spec.channelnames):
            channels[name.split(".", 1)[1]] = pixels[..., index], str(spec.channelformat(index))
        part += 1
    return channels


def stack_channels(channels, *names):
    return np.dstack([channels[name][0] for name in names])


def read_note(path):
    return oiio.ImageBuf(str(path)).spec().get_string_attribute("Note")


def read_frame_metadata(path):
    return json.loads(read_note(path).rpartition("hatchwash:")[2])


def read_manifest():
    return tomllib.loads(zipfile.ZipFile(ZIP_PATH).read("hatchwash/blender_manifest.toml").decode())


def test_frames_are_stylized_during_render_and_stale_frames_are_ignored(session):
    assert "ink.0001.png" in session.images_during_render
    assert {read_image(path).shape[:2] for path in (session.directory / "stylized").glob("*.png")} == {(180, 320)}


def test_stylize_writes_video(session):
    video = probe_video(session.directory / "frames" / "cube0ink.mp4")["streams"][0]
    assert (video["width"], video["height"], video["nb_frames"]) == (320, 180, "3")
    assert video["r_frame_rate"] == "30000/1001"
    assert "Hatchwash: Drawing" in session.stdout


@pytest.mark.parametrize("source", ["file", "memory", "memory-with-profile"])
def test_preview_equals_frame_of_shot(session, source):
    expected = read_image(session.directory / "stylized" / "ink.0002.png")
    assert expected.std() > 0.05
    assert np.array_equal(read_image(session.directory / f"preview-{source}.png"), expected)


def test_preview_from_memory_has_shot_profile_until_scene_changes(session):
    shot = json.loads(run_hatchwash("inspect", session.directory / "frames" / "cube0####.exr", "--json").stdout)
    assert session.preview_profile == shot["profile"]
    assert not session.changed_scene_has_shot_profile


def test_render_layer_matches_blender_view(session):
    expected, actual = (read_image(session.directory / f"{name}-view.png")[..., :3] for name in ("blender", "preview"))
    is_cube = expected[..., 0] - expected[..., 2] > 0.05
    assert is_cube.mean() > 0.05
    assert max(abs(actual - expected)[region].mean() for region in (is_cube, ~is_cube)) < 2 / 255


def test_panel_parameters_come_from_declarations(session):
    declarations = {f"{item['section']}.{item['key']}": item
                    for item in json.loads(run_hatchwash("presets", "ink", "--json").stdout)["parameters"]}
    assert {"paper.color", "hatch.spacing", "outline.width", "outline.reveal"} <= session.ink_parameters.keys()
    assert "water.wetness" not in session.ink_parameters
    field, declaration = session.ink_parameters["outline.width"], declarations["outline.width"]
    assert (field["min"], field["max"]) == (declaration["min"], declaration["max"])
    assert field["default"] == float(declaration["value"]) and field["description"].startswith(declaration["help"])


def test_keyframes_and_picked_objects_reach_output(session):
    first, second, third = (read_image(session.directory / "directed" / f"000{frame}.png")[..., :3]
                            for frame in (1, 2, 3))
    cube, background = np.s_[90, 160], np.s_[2, 2]
    assert first[cube][0] > 0.1 and first[cube][1:].max() < 0.02
    assert third[cube][2] > 0.1 and third[cube][:2].max() < 0.02
    assert np.ptp(first[background]) < 0.02
    assert first[background][1] + 0.05 < second[background][1] < third[background][1] - 0.05
    assert np.array_equal(read_image(session.directory / "preview-directed.png")[..., :3], second)


def test_options_resolve_paths_relative_to_blend_file(session):
    streams = probe_video(session.directory / "options.mkv")["streams"]
    assert [stream["codec_name"] for stream in streams] == ["ffv1", "flac"]
    assert json.loads((session.directory / "stylize-report.json").read_text())["frames"] == [1, 2, 3]
    masked, unmasked = (read_image(session.directory / f"preview-{name}.png") for name in ("options", "file"))
    assert (masked - unmasked).max() > 0.2


def test_path_templates_are_expanded(session):
    if session.blender_version < [4, 5]:
        expected = ["ink.mp4", "{fps:01}_.exr"]
    else:
        expected = ["25_0001.exr", "cube-025-ink.mp4"]
    assert sorted(os.listdir(session.directory / "templates")) == expected
    assert session.path_after_templates == "//templates/{fps:##}_"


def test_stereo_in_individual_files_stylizes_first_view(session):
    directory = session.directory / "stereo"
    assert sorted(os.listdir(directory)) == ["0001_L.exr", "0001_R.exr", "stylized.0001.png"]
    assert "only the view 'left'" in session.stdout
    assert np.array_equal(read_image(session.directory / "preview-stereo.png"),
                          read_image(directory / "stylized.0001.png"))


def test_rest_position_is_undeformed_float_in_scene_units(session):
    channels = read_channels(session.directory / "frames" / "cube00002.exr")
    assert channels["Combined.R"][1] == "half"
    assert {channels[f"Pref{axis}.X"][1] for axis in "XYZ"} == {"float"}
    covered = channels["PrefW.X"][0] > 0.999
    assert covered.mean() > 0.05
    # On frame 2 the cube is translated by 0.25 along X, and a modifier displaces it by 0.5 along Z.
    position = stack_channels(channels, "Position.X", "Position.Y", "Position.Z")
    offset = position - stack_channels(channels, "PrefX.X", "PrefY.X", "PrefZ.X")
    assert np.percentile(np.abs(offset[covered] - (0.25, 0, 0.5)), 90) < 0.01


@pytest.mark.parametrize("name", ["frames/cube00001", "frames/cube00003", "shifted", "cropped", "orthographic",
                                  "portrait"])
def test_header_camera_projects_each_position_to_its_pixel(session, name):
    path = session.directory / f"{name}.exr"
    camera, channels = read_frame_metadata(path)["camera"], read_channels(path)
    matrix, depth = np.array(camera["matrix_world"]), channels["Depth.Z"][0]
    rows, columns = np.nonzero(depth < 1000)
    assert len(rows) > 100
    position = stack_channels(channels, "Position.X", "Position.Y", "Position.Z")[rows, columns]
    view = (position - matrix[:, 3]) @ matrix[:, :3]
    scale = camera["focal"] / -view[:, 2:] if camera["projection"] == "perspective" else 1 / camera["view_width"]
    height, width = depth.shape
    pixels = (view[:, :2] * (1, -1) * scale + camera["centre"]) * width + (width / 2 - 0.5, height / 2 - 0.5)
    residual = pixels - np.column_stack([columns, rows])
    assert np.abs(residual).max() < 0.6
    assert np.abs(residual.mean(axis=0)).max() < 0.05


def test_program_reads_frame_metadata(session):
    shot = json.loads(run_hatchwash("inspect", session.directory / "frames" / "cube0####.exr", "--json").stdout)
    assert shot["camera"]["horizontal_fov"] == pytest.approx(np.degrees(2 * np.arctan(18 / 50)), abs=1e-3)
    assert read_frame_metadata(session.directory / "frames" / "cube00003.exr")["fps"] == [30000, 1001]
    assert "rest" in shot["passes"]


def test_user_note_is_preserved(session):
    assert read_note(session.directory / "shifted.exr").startswith("take 2 hatchwash:")
    assert session.note_after_render == "take 2"


def test_prepare_reports_skipped_materials_and_objects(session):
    assert "no nodes: Linked Material\n" in session.stdout and "no material: Empty Mesh\n" in session.stdout


def test_prepare_disables_blur_only_on_request(session):
    assert session.blur == {"default": [True, True], "sharp": [False, False]}


def test_prepare_enables_shadow_pass_for_eevee(session):
    assert session.shadow_pass == {"eevee": True, "cycles": False}


def test_prepare_is_idempotent_and_undoable(session):
    assert session.prepared_state == session.twice_prepared_state != session.initial_state == session.undone_state


@pytest.mark.parametrize("case, expected_text", [
    ("missing frame", "4"), ("program", "preferences"), ("preset", "inkk"), ("options", "amont"), ("output", "mp5"),
    ("single view", "Stereoscopy"), ("{camera_name}", "Markers"), ("sequencer", "Disable Sequencer"),
    ("sequencer preview", "Disable Sequencer")])
def test_operator_raises_error_that_names_cause(session, case, expected_text):
    assert expected_text in session.errors[case]


def test_invalid_settings_are_refused_before_rendering(session):
    assert not (session.directory / "unexpected").exists()


def test_cancel_terminates_program_and_leaves_no_file(session):
    assert session.status_at_cancel.startswith("Drawing: ")
    assert not list(session.directory.glob("canceled/*"))


def test_manifest_addon_and_program_have_same_version(session):
    assert read_manifest()["version"] == session.addon_version == run_hatchwash("--version").stdout.split()[1]


def test_manifest_lists_only_linux_platforms():
    assert read_manifest()["platforms"] == ["linux-x64", "linux-arm64"]
