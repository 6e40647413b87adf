"""The fingerprint covers the content of a preset's textures and LUTs, and not their paths."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from program import run_hatchwash
from scenes import Camera, Sphere, save, trace


def write_scan(directory, value):
    image = Image.new("L", (16, 16), 200)
    image.putpixel((15, 15), value)
    image.save(directory / "scan.png")


def write_lut(directory, value):
    (directory / "grade.cube").write_text(f"LUT_1D_SIZE 2\n0 0 0\n1 1 {value / 255}\n")


def is_up_to_date(directory):
    result = run_hatchwash("render", "sphere.exr", "-p", directory / "my.ini", "-o", "out.png", "--skip-existing")
    return "is up to date" in result.stderr


@pytest.mark.parametrize("write_input", [write_scan, write_lut])
def test_resume_follows_the_content_of_a_file(write_input):
    save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))
    original = Path("original")
    original.mkdir()
    (original / "my.ini").write_text("[paper]\nscan = scan.png\n[render]\nlut = grade.cube\n")
    write_scan(original, 200)
    write_lut(original, 200)
    assert not is_up_to_date(original)
    assert is_up_to_date(Path(shutil.copytree(original, "copy")))
    write_input(original, 201)
    assert not is_up_to_date(original)
