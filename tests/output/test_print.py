"""Page sizes, TIFF and 1-bit files."""

import numpy as np
import OpenImageIO as oiio
import pytest
from scipy.ndimage import label

from program import ROOT, render_image, run_hatchwash
from scenes import Camera, Plane, Sphere, save, trace

EXAMPLE = ROOT / "presets" / "example.exr"


@pytest.mark.parametrize("extension", ["png", "tif", "jpg"])
def test_file_has_the_size_of_its_page(extension):
    options = "--page", "a4", "--dpi", "50", "--margin", "1in"
    image = render_image(EXAMPLE, "blueprint", *options, out=f"page.{extension}")
    assert image.shape == (413, 585, 3)
    assert np.nonzero(image.min((0, 2)) < 0.8)[0][[0, -1]].tolist() == [50, 534]
    spec = oiio.ImageBuf(f"page.{extension}").spec()
    assert spec.get_float_attribute("XResolution") == pytest.approx(50, abs=0.02)
    assert spec.get_string_attribute("ResolutionUnit") in ("in", "inch")


def test_cover_fills_a_page_that_is_oriented_like_the_image():
    shot = save("tall.exr", trace([Plane()], Camera(size=(60, 200)), light=0.2))
    image = render_image(shot, "blueprint", "--page", "6 x 4 in", "--dpi", "40", "--fit", "cover")
    assert image.shape == (240, 160, 3) and image.min(2).max() < 0.9


@pytest.mark.parametrize("options", [[], ["--transparent"], ["--bits", "16"], ["--bits", "1"]])
def test_tiff_has_the_pixels_of_the_png(options):
    png, tiff = (render_image(EXAMPLE, "blueprint", "--size", "101x", *options, out=out) for out in ("a.png", "a.tif"))
    assert png.std() > 0.05 and np.array_equal(png, tiff)


@pytest.mark.parametrize("min_width, min_pixels", [("0.4", 1), ("1mm", 3)])
def test_line_stays_connected_at_one_bit(min_width, min_pixels):
    shot = save("ball.exr", trace([Sphere(radius=0.5)], Camera(focal=4, size=(400, 1080)), light=1))
    image = render_image(shot, "line", "--bits", "1", "--set", "outline.width=0.1", "--set",
                         f"outline.min_width={min_width}")[..., 0]
    assert set(np.unique(image)) == {0, 1}
    assert label(image == 0, np.ones((3, 3)))[1] == 1 and label(image)[1] == 2
    assert 2 * min_pixels <= (image[540] == 0).sum() <= 2 * (min_pixels + 1)


@pytest.mark.parametrize("options, message", [
    ("-o a.png --page A11", "expected A0 to A10"),
    ("-o a.png --page 297x210", "with a unit"),
    ("-o a.png --page A0 --dpi 600", "--page A0 at --dpi 600"),
    ("-o a.png --page A4 --margin 105mm", "no room"),
    ("-o a.png --page A4 --margin 10", "such as 10mm"),
    ("-o a.png --page A4 --size 50%", "remove --size"),
    ("-o a.png --page A4 --fit stretch", "contain or cover"),
    ("-o a.png --margin 5mm", "add --page"),
    ("-o a.png --dpi 0", "from 10 to 4800"),
    ("-o a.mp4 --page A4", "--page applies to"),
    ("-o a.pdf --plotter", "extension .svg"),
    ("-o a.svg --plotter -p watercolor", "no layer that a pen can draw"),
    ("-o a.jpg --bits 1", "supports 8 bits"),
    ("-o a.png --bits 1 --transparent", "no alpha"),
])
def test_invalid_options_are_refused(options, message):
    preset = [] if " -p " in options else ["-p", "line"]
    assert message in run_hatchwash("render", EXAMPLE, *preset, *options.split(), code=2).stderr
