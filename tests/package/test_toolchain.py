"""The version check that cli/quickstart and tests/run perform before they install anything."""

import os
import subprocess
from pathlib import Path

import pytest

from program import ROOT


def run_check_with_mock_cmake(version):
    Path("cmake").write_text(f"#!/bin/sh\necho cmake version {version}\n")
    Path("cmake").chmod(0o755)
    return subprocess.run([ROOT / "cli/check-cmake"], capture_output=True, text=True,
                          env={**os.environ, "PATH": f"{Path.cwd()}:{os.environ['PATH']}"})


@pytest.mark.parametrize("version", ["3.25.1", "4.3.9"])
def test_old_cmake_is_refused_with_both_versions(version):
    result = run_check_with_mock_cmake(version)
    assert result.returncode == 1
    assert f"too old: it is CMake {version}" in result.stderr and "requires CMake 4.4" in result.stderr


@pytest.mark.parametrize("version", ["4.4.0", "4.10.1", "5.0.0"])
def test_new_cmake_is_accepted(version):
    assert run_check_with_mock_cmake(version).returncode == 0
