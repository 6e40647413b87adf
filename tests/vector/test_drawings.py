"""SVG and PDF files, against the raster image and against the true edges of a box."""

import itertools
import json
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from program import ROOT, read_image, render_image, run_hatchwash
from scenes import Camera, Plane, save, trace

EXAMPLE = ROOT / "presets" / "example.exr"
SVG, INKSCAPE = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}"
BOX_CAMERA = Camera((3.1, -4.3, 2.6), (0, 0, 0), size=(600, 540))


class Box(Plane):
    """A unit cube at the origin."""

    def intersect(self, eye, rays):
        bounds = (np.array([-0.5, 0.5])[:, None, None, None] - eye) / rays
        entries, exit_depth = bounds.min(0), bounds.max(0).min(-1)
        depth = entries.max(-1)
        return np.where(depth < exit_depth, depth, np.inf), -np.sign(rays) * (entries == depth[..., None])


def render_svg(shot, preset, *options):
    run_hatchwash("render", shot, "-p", preset, "-o", "drawing.svg", *options)
    return ElementTree.parse("drawing.svg").getroot()


def list_points(path):
    """Returns the end points of the commands of a center line."""
    commands = re.findall(r"([a-z])([^a-z]*)", path.get("d"))
    assert {letter for letter, _ in commands} <= set("mlcz")
    points = np.cumsum([re.findall(r"-?[\d.]+", text)[-2:] for _, text in commands if text], 0, dtype=float)
    return np.vstack([points, points[:1]]) if commands[-1][0] == "z" else points


def compute_correlation(expected, actual):
    return np.corrcoef(*(gaussian_filter(image[..., 1], 1.5).ravel() for image in (expected, actual)))[0, 1]


def test_box_has_one_path_per_edge_and_closed_corners():
    passes = trace([Box()], BOX_CAMERA, light=1)
    samples = trace([Box()], Camera(BOX_CAMERA.eye, BOX_CAMERA.target, size=(1800, 1620)), light=1)
    for name in "Normal", "DiffCol":  # a renderer antialiases these
        passes[name] = samples[name].reshape(540, 3, 600, 3, 3).mean((1, 3))
    paths = [list_points(path) for path in render_svg(save("box.exr", passes), "line").iter(SVG + "path")]

    y, x = np.nonzero(passes["Depth"][..., 0] < 1e9)
    rays = passes["Position"][y, x] - BOX_CAMERA.eye
    projection = np.linalg.lstsq(rays / passes["Depth"][y, x], np.c_[x + 0.5, y + 0.5, np.ones(len(x))], rcond=None)[0]
    corners = (np.array(list(itertools.product((-0.5, 0.5), repeat=3))) - BOX_CAMERA.eye) @ projection
    corners = corners[:, :2] / corners[:, 2:]
    assert [len(points) for points in paths] == [2] * 9
    ends = np.concatenate(paths)
    assert np.linalg.norm(ends[:, None] - corners, axis=-1).min(1).max() < 0.5
    assert (np.sort(np.linalg.norm(ends[:, None] - ends, axis=-1))[:, 1] < 0.05).all()


def test_svg_has_a_layer_per_section_and_matches_the_raster_image():
    result = run_hatchwash("render", EXAMPLE, "-p", "ink", "-o", "drawing.svg")
    assert "embedded as an image" in result.stderr
    layers = ElementTree.parse("drawing.svg").getroot().findall(SVG + "g")
    assert [layer.get(INKSCAPE + "label") for layer in layers] == ["paper", "hatch", "blacks", "foliage", "outline"]
    assert all(layer.get(INKSCAPE + "groupmode") == "layer" for layer in layers)
    assert layers[0][0].tag == SVG + "image" and len(layers[1]) > 100 and len(layers[4]) > 20
    subprocess.run(["rsvg-convert", "drawing.svg", "-o", "svg.png"], check=True)
    assert compute_correlation(render_image(EXAMPLE, "ink"), read_image("svg.png")) > 0.9


def test_pdf_has_its_page_size_and_matches_the_raster_image():
    options = "--page", "10x8in", "--dpi", "60", "--margin", "0.5in"
    run_hatchwash("render", EXAMPLE, "-p", "ink", "-o", "drawing.pdf", *options)
    result = subprocess.run(["pdftoppm", "-r", "240", "-png", "-singlefile", "drawing.pdf", "pdf"], capture_output=True)
    assert result.returncode == 0 and not result.stderr
    page = read_image("pdf.png")
    assert page.shape == (1920, 2400, 3)
    page = page.reshape(480, 4, 600, 4, 3).mean((1, 3))
    assert compute_correlation(render_image(EXAMPLE, "ink", *options), page) > 0.9


def test_layer_name_stays_text():
    name = "a&b<c>'d"
    Path("named.ini").write_text(f"[preset]\nextends = line\n[outline]\nenabled = false\n[outline {name}]\n")
    assert render_svg(EXAMPLE, "named.ini").findall(SVG + "g")[-1].get(INKSCAPE + "label") == name


def test_plotter_file_has_sorted_center_lines_on_the_page():
    root = render_svg(EXAMPLE, "ink", "--plotter", "--page", "A4", "--dpi", "100", "--margin", "20mm", "--report",
                      "report.json")
    assert [root.get(key) for key in ("width", "height", "viewBox")] == ["297mm", "210mm", "0 0 297 210"]
    assert {element.tag for element in root.iter()} == {SVG + tag for tag in ("svg", "g", "path", "metadata")}
    path_count = down = up = 0
    for number, layer in enumerate(root.findall(SVG + "g"), 1):
        assert layer.get(INKSCAPE + "label").startswith(f"{number} ") and layer.get("fill") == "none"
        assert all(path.keys() == ["d"] for path in layer)
        paths = [list_points(path) for path in layer]
        assert all((points > 19.5).all() and (points < (277.5, 190.5)).all() for points in paths)
        path_count += len(paths)
        down += sum(np.linalg.norm(np.diff(points, axis=0), axis=1).sum() for points in paths)
        up += sum(np.linalg.norm(after[0] - before[-1]) for before, after in itertools.pairwise(paths))
    output = json.loads(Path("report.json").read_text())["outputs"][0]
    assert output["paths"] == path_count and up < 0.6 * down
    assert (output["pen_down_mm"], output["pen_up_mm"]) == pytest.approx((down, up), rel=0.08)


@pytest.mark.parametrize("extension", ["svg", "pdf", "tif"])
def test_resuming_keeps_complete_files_and_replaces_truncated_ones(extension):
    arguments = "render", EXAMPLE, "-p", "line", "--frames", "1-2", "--skip-existing", "-o", f"frame.#.{extension}"
    run_hatchwash(*arguments)
    first, second = Path(f"frame.1.{extension}"), Path(f"frame.2.{extension}")
    contents, inode = second.read_bytes(), first.stat().st_ino
    second.write_bytes(contents[:-4])
    run_hatchwash(*arguments)
    assert second.read_bytes() == contents and first.stat().st_ino == inode
