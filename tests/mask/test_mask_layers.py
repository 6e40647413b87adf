"""`inspect` lists the layers that `pass:` can select."""

import numpy as np

from gbuffers import expand_layers, run_inspect, trace_scene, write_image
from program import run_hatchwash


def test_inspect_lists_only_layers_that_are_not_passes():
    passes = trace_scene()
    layers = expand_layers(N=(passes["Normal"], "XYZ"), wet_street=(np.ones_like(passes["Normal"]), "RGB"))
    assert run_inspect(write_image("a.exr", layers))["mask_layers"] == ["wet_street"]
    assert "pass:NAME\n  wet_street" in run_hatchwash("inspect", "a.exr").stdout
