"""Generates the benchmark's input files on demand."""

import hashlib
import string
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYER = "ViewLayer"
CHUNK_COUNT = 4
VIEW_LUT_SIZE = 41
BEAUTY_EXTRACTION_ARGUMENTS = ["--ch", ",".join(f"{c}={LAYER}.Combined.{c}" for c in "RGB"), "--colorconvert", "linear",
                               "sRGB", "-d", "uint8"]

# The oiiotool arguments that extract one pass from a multilayer EXR as an integer image.
PASS_EXTRACTION_ARGUMENTS = {
    "normal": ["--ch", f"R={LAYER}.Normal.X,G={LAYER}.Normal.Y,B={LAYER}.Normal.Z", "--mulc", 0.5, "--addc", 0.5,
               "-d", "uint16"],
    "depth": ["--ch", f"Y={LAYER}.Depth.Z", "--divc", 400, "-d", "uint16"],
    "albedo": ["--ch", ",".join(f"{c}={LAYER}.DiffCol.{c}" for c in "RGB"), "--colorconvert", "linear", "sRGB",
               "-d", "uint8"],
    "light": ["--ch", ",".join(f"{c}={LAYER}.DiffDir.{c}" for c in "RGB"), "--colorconvert", "linear", "sRGB",
              "-d", "uint8"],
}


def run_command(*command):
    result = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stderr or result.stdout}")
    return result.stdout


def compute_cache_key(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@dataclass
class Sequence:
    pattern: Path  # with %04d; the first frame is 1
    frame_count: int

    @property
    def first_path(self):
        return self.pattern.with_name(self.pattern.name % 1)


class Inputs:
    def __init__(self, options, directory):
        self.options, self.directory = options, directory
        directory.mkdir(parents=True, exist_ok=True)

    def render_scene(self, name, size, frame):
        directory = self.directory / f"{name}-{size}"
        path = directory / f"{name}.{frame:04}.exr"
        if not path.exists():
            print(f"Rendering the {name} scene at {size}", file=sys.stderr)
            run_command(self.options.blender[0], "-b", "--factory-startup", "--python-exit-code", 1, "-P",
                        ROOT / "tests" / "blender" / f"{name}.py", "--", "--out", directory, "--size", size,
                        "--frames", frame, frame)
        return path

    @cached_property
    def shot_files(self):
        return self.make_readable_by_ffmpeg(self.options.shot or [self.render_scene("walk", "1920x1080", 15)])

    @cached_property
    def still_file(self):
        return self.options.still or self.render_scene("walk", "960x540", 15)

    @cached_property
    def untuned_files(self):
        return self.make_readable_by_ffmpeg(self.options.untuned or [self.render_scene("cafe", "1920x1080", 1)])

    def make_readable_by_ffmpeg(self, files):
        """FFmpeg 5.1 rejects some Cryptomatte manifests. In that case, every program gets the frames without them."""
        result = subprocess.run(["ffmpeg", "-layer", f"{LAYER}.Combined", "-i", files[0].resolve(), "-f", "null", "-"],
                                stdin=subprocess.DEVNULL, capture_output=True)
        if result.returncode:
            return self.convert_files(files, ".exr", "--eraseattrib", "cryptomatte/.*/manifest")
        return files

    def link_sequence(self, files, frame_count=None):
        """Returns a Sequence of symbolic links that cycles through `files`."""
        frame_count = frame_count or self.options.frame_count
        files = [file.resolve(strict=True) for file in files]
        directory = self.directory / compute_cache_key(files, frame_count)
        directory.mkdir(exist_ok=True)
        for frame, file in zip(range(1, frame_count + 1), cycle(files)):
            link = directory / f"shot.{frame:04}{file.suffix}"
            link.unlink(missing_ok=True)
            link.symlink_to(file)
        return Sequence(directory / f"shot.%04d{files[0].suffix}", frame_count)

    def link_stills(self, count):
        """Returns symbolic links to the still, whose names form no sequence."""
        links = [self.directory / f"still-{letter}.exr" for letter in string.ascii_lowercase[:count]]
        for link in links:
            link.unlink(missing_ok=True)
            link.symlink_to(self.still_file)
        return links

    def write_text(self, name, text):
        (self.directory / name).write_text(text)
        return self.directory / name

    def write_view_lut(self):
        """A tone curve in a 3D table, as large as a baked view."""
        levels = [(index / (VIEW_LUT_SIZE - 1)) ** (1 / 2.2) for index in range(VIEW_LUT_SIZE)]
        rows = "".join(f"{r:.5f} {g:.5f} {b:.5f}\n" for b, g, r in product(levels, repeat=3))
        return self.write_text("view.cube", f"LUT_3D_SIZE {VIEW_LUT_SIZE}\n{rows}")

    def convert_files(self, files, suffix, *oiiotool_arguments):
        paths = []
        for source in files[:self.options.frame_count]:
            key = compute_cache_key(source.resolve(), source.stat().st_mtime, oiiotool_arguments)
            paths.append(self.directory / (key + suffix))
            if not paths[-1].exists():
                run_command("oiiotool", source, *oiiotool_arguments, "-o", paths[-1])
        return paths

    def extract_beauty(self, path):
        return self.convert_files([path], ".png", *BEAUTY_EXTRACTION_ARGUMENTS)[0]

    def create_image_passes(self):
        return {name: self.link_sequence(self.convert_files(self.shot_files, ".png", *arguments)).pattern
                for name, arguments in PASS_EXTRACTION_ARGUMENTS.items()}

    def create_video_passes(self):
        videos = {}
        for name, pattern in self.create_image_passes().items():
            videos[name] = pattern.with_name(f"{name}.mov")
            if not videos[name].exists():
                run_command("ffmpeg", "-framerate", 24, "-i", pattern, "-c:v", "prores_ks", "-profile:v", 4444, "-vf",
                            "scale=out_color_matrix=bt709,setparams=colorspace=bt709", "-pix_fmt", "yuv444p10le",
                            videos[name])
        return videos

    def render_chunks(self, shot):
        """Returns the paths of the chunks, and of their list for FFmpeg's concat demuxer."""
        chunks = [self.directory / f"chunk{index}.mp4" for index in range(CHUNK_COUNT)]
        for index, path in enumerate(chunks):
            first, last = index * shot.frame_count // CHUNK_COUNT + 1, (index + 1) * shot.frame_count // CHUNK_COUNT
            run_command(self.options.program, "render", shot.pattern, "--frames", f"{first}-{last}", "-o", path)
        return chunks, self.write_text("chunks.txt", "".join(f"file {path.name}\n" for path in chunks))
