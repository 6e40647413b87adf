"""Installs the build into an empty prefix, packages it, and uses both as their users would."""

import io
import os
import re
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

from program import BUILD, PROGRAM, ROOT, render_image, run_hatchwash, write_exr

IS_SANITIZED = "HATCHWASH_SANITIZE" in os.environ
skip_if_sanitized = pytest.mark.skipif(IS_SANITIZED, reason="sanitized builds are not packaged")

# The newest symbol versions in Debian 12's libstdc++6 and libgcc-s1, which are from GCC 12.
MAX_SYMBOL_VERSIONS = {"GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}


def run_command(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    directory = tmp_path_factory.mktemp("prefix")
    run_command("cmake", "--install", BUILD, "--prefix", directory)
    return directory


@pytest.fixture(scope="module")
def library_path(prefix):
    return next(prefix.rglob("libhatchwash.so"))


@pytest.fixture(scope="module")
def run_example(prefix, library_path):
    """Runs the installed example, compiled with only the flags from pkg-config."""
    flags = run_command("pkg-config", "--cflags", "--libs", "hatchwash",
                        env={**os.environ, "PKG_CONFIG_PATH": str(library_path.parent / "pkgconfig")}).split()
    run_command(os.environ.get("CC", "cc"), "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                *["-fsanitize=address,undefined"] * IS_SANITIZED, prefix / "share/hatchwash/example.c", *flags, "-lm",
                "-o", prefix / "example")
    environment = {**os.environ, "LD_LIBRARY_PATH": f"{library_path.parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"}
    return lambda preset: subprocess.run([prefix / "example", preset], capture_output=True, env=environment)


@pytest.fixture(scope="module")
def package_directory(tmp_path_factory):
    """Contains the .deb, the tarball, and in usr/ the extracted .deb."""
    directory = tmp_path_factory.mktemp("packages")
    run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", directory)
    run_command("dpkg-deb", "--extract", next(directory.glob("*.deb")), directory)
    return directory


def write_sphere_passes():
    """Writes the passes that example.c generates."""
    y, x = np.mgrid[:180, :320]
    right, up = (x - 160) / 75, (90 - y) / 75
    inside = np.hypot(np.float32(right), np.float32(up)) < 1
    toward = np.sqrt(np.maximum(0, 1 - right ** 2 - up ** 2))
    light = 0.03 + np.maximum(0, -0.6 * right + 0.4 * toward + 0.7 * up)
    channels = {"Normal.X": right, "Normal.Y": -toward, "Normal.Z": up, "Depth.Z": 10 - toward,
                **{f"DiffDir.{channel}": light for channel in "RGB"}}
    return write_exr("sphere.exr", {f"ViewLayer.{name}": values * inside for name, values in channels.items()})


def test_example_image_matches_program(run_example):
    result = run_example("ink")
    assert (result.returncode, result.stderr) == (0, b"")
    image = np.frombuffer(result.stdout.partition(b"ENDHDR\n")[2], np.uint8).reshape(180, 320, 4)[..., :3] / 255
    lit, shaded = image[35:70, 120:155], image[110:145, 165:200]
    assert shaded.mean() < lit.mean() - 0.2
    assert np.abs(image - render_image(write_sphere_passes(), "ink")[..., :3]).mean() < 0.002


def test_library_returns_errors_without_printing_them(run_example):
    result = run_example("inkk")
    assert (result.returncode, result.stdout) == (2, b"")
    assert result.stderr.count(b"inkk") == 1


def test_library_exports_only_functions_of_public_headers(prefix, library_path):
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    declared = re.findall(r"^(?!#).*HATCHWASH_API\s[^(;]*?(hatchwash_\w+)\(", headers, re.M)
    exported = run_command("nm", "--dynamic", "--defined-only", "--format=just-symbols", library_path).split()
    assert "hatchwash_draw" in declared and sorted(exported) == sorted(declared)


@pytest.mark.parametrize("language, standard", [("c", "c11"), ("c++", "c++11")])
def test_each_public_header_compiles_alone(prefix, language, standard):
    run_command("cc", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-std={standard}",
                "-I", prefix / "include", "-x", language, *(prefix / "include").rglob("*.h"))


def test_installed_example_presets_load(prefix):
    paths = list((prefix / "share/hatchwash/examples").glob("*.ini"))
    assert paths and len(paths) == len(list((ROOT / "presets/examples").glob("*.ini")))
    for path in paths:
        run_hatchwash("presets", path)


def test_every_man_page_is_installed(prefix):
    for source in (ROOT / "man").glob("*.md"):
        name, section = source.stem.split(".")
        page = (prefix / "share/man" / f"man{section}" / source.stem).read_text()
        assert re.search(rf'^\.TH "{name.upper()}" "{section}"', page, re.M) and re.search(r"\.SH\sNAME", page)


def test_preset_man_page_includes_parameter_reference(prefix):
    page = (prefix / "share/man/man5/hatchwash-preset.5").read_text()
    keys = re.findall(r"^(\w+) = ", run_hatchwash("presets", "watercolor").stdout, re.M)
    assert keys and [key for key in keys if key not in page] == []


def list_bash_completions(prefix, line):
    script = """source /usr/share/bash-completion/bash_completion; source "$0"
        COMP_LINE=$1 COMP_POINT=${#1}; read -ra COMP_WORDS <<<"$1"; [[ $1 == *" " ]] && COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _hatchwash hatchwash; echo "${COMPREPLY[@]}" """
    return run_command("bash", "-c", script, prefix / "share/bash-completion/completions/hatchwash", line,
                       env={**os.environ, "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}).split()


@pytest.mark.parametrize("line, expected", [
    ("hatchwash ins", ["inspect"]), ("hatchwash render -p wat", ["watercolor"]), ("hatchwash presets pen", ["pencil"]),
    ("hatchwash render --skip", ["--skip-existing"]), ("hatchwash render --device c", ["cpu"]),
    ("hatchwash render sh", ["shot.exr"]), ("hatchwash render -p mi", ["mine.ini"])])
def test_bash_completion(prefix, line, expected):
    for name in ("shot.exr", "mine.ini", "mist.mp4"):
        Path(name).touch()
    assert list_bash_completions(prefix, line) == expected


def test_zsh_completion_has_valid_syntax(prefix):
    run_command("zsh", "-n", prefix / "share/zsh/site-functions/_hatchwash")


@skip_if_sanitized
def test_deb_declares_its_dependencies(package_directory):
    depends = run_command("dpkg-deb", "--field", next(package_directory.glob("*.deb")), "Depends")
    assert "libegl1" in depends and "libgl1-mesa-dri" in depends and "libopencolorio" in depends
    for name, path in re.findall(r"(libavcodec|libOpenEXR|libglib)\S* => (\S+)", run_command("ldd", PROGRAM)):
        is_from_debian = path.startswith(("/lib/", "/usr/lib/"))
        assert (name.lower() in depends) or not is_from_debian


@skip_if_sanitized
def test_packages_contain_all_components(package_directory):
    deb, tarball = next(package_directory.glob("hatchwash_*.deb")), next(package_directory.glob("hatchwash-*.tar.gz"))
    expected = {"bin/hatchwash", "include/hatchwash.h", "share/hatchwash/hatchwash-blender.zip", "share/hatchwash/farm",
                "share/man/man1/hatchwash.1", "share/bash-completion/completions/hatchwash"}
    deb_data = tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["dpkg-deb", "--fsys-tarfile", deb])))
    assert expected <= {name.removeprefix("./usr/") for name in deb_data.getnames()}
    assert expected <= {name.partition("/")[2] for name in tarfile.open(tarball).getnames()}


@skip_if_sanitized
@pytest.mark.parametrize("name", ["bin/hatchwash", "lib*/**/libhatchwash.so", "lib*/**/libhatchwash-ocio.so"])
def test_binary_imports_only_symbol_versions_of_debian_12(package_directory, name):
    symbols = run_command("nm", "--dynamic", "--undefined-only", "--demangle", "--format=just-symbols",
                          next((package_directory / "usr").glob(name)))
    imports = re.findall(r"^(.*)@(GLIBCXX|CXXABI|GCC)_([\d.]+)$", symbols, re.M)
    assert "@GLIBC_" in symbols
    assert [(symbol, namespace, version) for symbol, namespace, version in imports
            if tuple(map(int, version.split("."))) > MAX_SYMBOL_VERSIONS[namespace]] == []


@skip_if_sanitized
def test_packaged_program_renders_with_distribution_runtime(package_directory):
    """Preloads the files of libstdc++6 and libgcc-s1, because the loader may prefer the compiler's newer copies."""
    files = run_command("dpkg-query", "--listfiles", "libstdc++6", "libgcc-s1")
    runtime = re.findall(r"^.*/(?:libstdc\+\+\.so\.6\.[\d.]+|libgcc_s\.so\.1)$", files, re.M)
    assert len(runtime) == 2
    usr_directory = package_directory / "usr"
    Path("view.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")  # loads the OpenColorIO plugin
    run_command(usr_directory / "bin/hatchwash", "render", usr_directory / "share/hatchwash/example.exr",
                "--size", "320x180", "--duration", "0.25", "--view-lut", "view.cube", "-o", "example.mp4",
                env={**os.environ, "LD_PRELOAD": " ".join(runtime), "LD_BIND_NOW": "1"})
    assert run_command("ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames",
                       "-of", "csv=p=0", "example.mp4").strip() == "6"
