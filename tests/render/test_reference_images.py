"""Compares every preset on the example shot with a stored image. After an intended change, look at the new images:

    HATCHWASH_UPDATE_REFERENCES=1 ctest --test-dir build-plain -R '^render/'
"""

import os
import shutil
from pathlib import Path

from program import ROOT, compute_psnr, read_image, run_hatchwash

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"
MIN_PSNR = 45  # in dB; it allows for another driver's rounding


def test_every_preset_matches_its_reference_image():
    names = run_hatchwash("presets", "--names").stdout.split()
    preset_options = [word for name in names for word in ("-p", name)]
    run_hatchwash("render", ROOT / "presets" / "example.exr", *preset_options, "--size", "320x", "-o", "{preset}.png")
    if os.environ.get("HATCHWASH_UPDATE_REFERENCES"):
        for name in names:
            shutil.copy(f"{name}.png", REFERENCE_DIRECTORY)
    psnr = {name: compute_psnr(read_image(REFERENCE_DIRECTORY / f"{name}.png"), read_image(f"{name}.png"))
            for name in names}
    assert not {name: value for name, value in psnr.items() if value < MIN_PSNR}
