"""Runs the examples of the manual and the README, on a small copy of the example shot."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import OpenImageIO as oiio
import pytest

from program import BUILD, ROOT, read_image

INPUT_PATHS = ["shot.exr", "still.exr", "shot.0041.exr", "shot.0042.exr", "shot/s.0001.exr", "shot/s.0002.exr"]


@pytest.fixture
def example_inputs():
    example = oiio.ImageBuf(str(ROOT / "presets/example.exr"))
    resized = oiio.ImageBufAlgo.resample(example, interpolate=False, roi=oiio.ROI(0, 320, 0, 180, 0, 1, 0, 99))
    resized.specmod().attribute("compression", "zip")
    Path("shot").mkdir()
    assert resized.write(INPUT_PATHS[0], oiio.FLOAT), resized.geterror()
    for name in INPUT_PATHS[1:]:
        shutil.copy(INPUT_PATHS[0], name)


@pytest.mark.parametrize("page, min_command_count",
                         [("man/hatchwash-preset.5.md", 5), ("man/hatchwash.1.md", 6), ("README.md", 1)])
def test_examples_run(example_inputs, page, min_command_count):
    command_count = 0
    for language, text in re.findall(r"^```(ini|sh)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
        if language == "ini":
            Path(text.split()[1]).write_text(text)
        for line in re.findall(r"^hatchwash .*", text, re.M):
            result = subprocess.run(line.replace(" --watch", ""), shell=True, capture_output=True, text=True,
                                    env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
            assert result.returncode == 0 and " matches no" not in result.stderr, f"{line}\n{result.stderr}"
            command_count += 1
    assert command_count >= min_command_count
    for path in Path().glob("*.png"):
        assert read_image(path).std() > 0.03, path
