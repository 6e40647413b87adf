"""CTest disables LLVM's optimizer in llvmpipe, which users run with."""

import os

import numpy as np

from program import ROOT, read_image, run_hatchwash


def test_pixels_do_not_depend_on_llvm_optimizer():
    for name, flags in (("optimized.png", ""), ("unoptimized.png", "nopt")):
        run_hatchwash("render", ROOT / "presets" / "example.exr", "-p", "ink-wash", "--size", "320x", "-o", name,
                      env={**os.environ, "GALLIVM_PERF": flags})
    assert np.array_equal(read_image("optimized.png"), read_image("unoptimized.png"))
