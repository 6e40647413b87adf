"""--exposure with keyframes."""

import numpy as np

from program import read_image, render_image, run_hatchwash
from scenes import Camera, Sphere, save, trace


def test_keyed_exposure_animates_a_still(tmp_path):
    shot = save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))
    (tmp_path / "test.ini").write_text("[render]")
    run_hatchwash("render", shot, "-p", "test.ini", "--exposure", "keyframes(1: 0, 3: -3)", "--frames", "1-4", "-o",
                  "#.png")
    for frame, stops in [(1, 0), (2, -1.5), (4, -3)]:
        assert np.array_equal(read_image(f"{frame}.png"), render_image(shot, "test.ini", "--exposure", stops))
    result = run_hatchwash("render", shot, "--exposure", "keyframes(1: 0, 3: 99)", "-o", "a.png", code=2)
    assert "--exposure: at frame 3:" in result.stderr
