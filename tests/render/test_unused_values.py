"""A value that the user changes either takes effect or gets a warning."""

from pathlib import Path

import pytest

from program import ROOT, run_hatchwash
from scenes import Camera, Sphere, save, trace


def collect_warnings(preset, *assignments):
    shot = save("sphere.exr", trace([Sphere()], Camera(size=(64, 36))))
    options = [word for assignment in assignments for word in ("--set", assignment)]
    stderr = run_hatchwash("render", shot, "-p", preset, *options, "-o", "out.png", "--dry-run").stderr
    return [line for line in stderr.splitlines() if "has no effect" in line]


@pytest.mark.parametrize("preset, assignments", [
    ("watercolor", ["tone.white=0.3"]),
    ("ink", ["pigments.colors=#f00"]),
    ("ink", ["wobble.drift=1,1"]),
    ("ink", ["wobble.amount=0", "wobble.hold=5"]),
    ("ink", ["outline.enabled=false", "outline.width=5"]),
])
def test_unused_assignment_is_named(preset, assignments):
    [warning] = collect_warnings(preset, *assignments)
    assert f"--set {assignments[-1]} has no effect" in warning


def test_used_assignments_give_no_warning():
    assert not collect_warnings("ink", "tone.white=0.3", "wobble.hold=5", "outline.before=hatch", "outline.breaks=0.5",
                                "preset.description=x", "blacks.enabled=false")


def test_unused_key_in_a_file_is_named_by_its_line():
    Path("my.ini").write_text("[ruling]\n[water]\nrim = 2\nwetness = 0.3\n[hatch]\nenabled = false\nwidth = 3")
    [warning] = collect_warnings("my.ini")
    assert "my.ini:3 has no effect" in warning and "water.rim" in warning


def test_printed_builtin_presets_give_no_warning():
    for name in run_hatchwash("presets", "--names").stdout.split():
        Path("printed.ini").write_text(run_hatchwash("presets", name).stdout)
        assert not collect_warnings("printed.ini"), name


def test_stored_presets_give_no_warning_unless_overridden():
    directory = ROOT / "tests/preset/format-1"
    assert [warning for path in directory.glob("*.ini") for warning in collect_warnings(path)] == []
    [warning] = collect_warnings(directory / "watercolor.ini", "tone.white=0.3")
    assert "--set tone.white=0.3 has no effect" in warning
