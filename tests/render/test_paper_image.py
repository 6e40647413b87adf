"""paper.image."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import render_image
from scenes import Camera, Sphere, save, trace


def test_scan_covers_the_output_and_shows_through_a_glaze():
    """The scan is twice as wide as the output's aspect ratio, so its outer quarters are cropped."""
    colors = np.uint8([[0, 0, 0], [250, 230, 200], [160, 120, 80], [0, 0, 0]])
    Image.fromarray(np.tile(np.repeat(colors, 64, axis=0), (72, 1, 1))).save("scan.png")
    Path("test.ini").write_text("[paper]\nimage = scan.png\nrelief = 0\n[fill]\nblend = multiply\ncolor = 1 1 0.5")
    image = render_image(save("sphere.exr", trace([Sphere()], Camera(size=(64, 36)))), "test.ini")
    assert 255 * image[18, [1, 30, 33, 62]] == pytest.approx(np.repeat(colors[1:3], 2, axis=0) * [1, 1, 0.5], abs=1)
