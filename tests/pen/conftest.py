from pathlib import Path

import pytest

from program import render_image

# The green channels of the default paper and ink.
PAPER_LEVEL, INK_LEVEL = 0xF5 / 255, 0x11 / 255


@pytest.fixture
def render_ink():
    """Renders a preset, given by name or as text, without wobble or grain. Returns each pixel's ink coverage."""
    def render(shot, preset, *options):
        if "[" in preset:
            Path("preset.ini").write_text(preset)
            preset = "preset.ini"
        image = render_image(shot, preset, "--set", "wobble.amount=0", "--set", "paper.grain=0", *options)
        return ((PAPER_LEVEL - image[..., 1]) / (PAPER_LEVEL - INK_LEVEL)).clip(0, 1)
    return render
