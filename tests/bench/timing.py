"""Times commands against their baselines, in alternating runs."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from checks import InvalidRun, check_frames, read_x264_options

PROGRAM = object()  # in a command's arguments, stands for the hatchwash that is being timed


@dataclass
class Timing:
    seconds: float
    cpu_seconds: float | None = None
    peak_megabytes: float | None = None


@dataclass
class Command:
    """Runs in an empty directory. An argument that is a function is called for each run."""

    arguments: list
    output_name: str | None = None
    frame_count: int | None = None  # None for an output that FFmpeg cannot decode
    reference_path: Path | None = None  # see check_frames()
    is_quiet: bool = False  # whether any message is an error, whatever the exit code

    def expand_arguments(self, program):
        return [str(program if argument is PROGRAM else argument() if callable(argument) else argument)
                for argument in self.arguments]

    def time_run(self, program, directory):
        # A child inherits its parent's peak RSS, so the command runs under time(1), which is small.
        with tempfile.TemporaryFile("w+", errors="replace") as log_file, tempfile.NamedTemporaryFile("r") as rss_file:
            start_time = time.perf_counter()
            process = subprocess.Popen(["time", "-f", "%M", "-o", rss_file.name, *self.expand_arguments(program)],
                                       cwd=directory, stdin=subprocess.DEVNULL, stdout=log_file, stderr=log_file)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start_time
            process.returncode = os.waitstatus_to_exitcode(status)
            log_file.seek(0)
            log = log_file.read()
            if process.returncode or (self.is_quiet and log):
                raise InvalidRun(f"exit code {process.returncode}: {log[-400:]}")
            return Timing(seconds, usage.ru_utime + usage.ru_stime, int(rss_file.read()) * 1024 / 1e6)

    def check_output(self, directory):
        if self.frame_count:
            check_frames(directory / self.output_name, self.frame_count, self.reference_path)
        elif self.output_name and not (directory / self.output_name).exists():
            raise InvalidRun(f"{self.output_name} was not written")


@dataclass
class WatchCommand(Command):
    """Times --watch from saving watched.ini to the new image. `format_preset` returns a different text on each call."""

    format_preset: Callable | None = None

    def time_run(self, program, directory):
        def wait_for_image():
            while "wrote" not in (message := process.stderr.readline()):
                if "watching" not in message:
                    raise InvalidRun(message)

        preset_path = directory / "watched.ini"
        preset_path.write_text(self.format_preset())
        with subprocess.Popen([*self.expand_arguments(program), "-p", preset_path, "--watch"], cwd=directory,
                              stderr=subprocess.PIPE, text=True) as process:
            try:
                wait_for_image()
                time.sleep(0.3)  # so that the program is idle, as it is when a user saves
                preset_path.write_text(self.format_preset())
                start_time = time.perf_counter()
                wait_for_image()
                return Timing(time.perf_counter() - start_time)
            finally:
                process.terminate()


@dataclass
class Case:
    name: str
    command: Command
    baseline_name: str = ""
    baseline: Command | None = None
    work_ratio: float = 1  # the command's amount of work divided by the baseline's
    has_same_encoder_settings: bool = True


@dataclass
class Series:
    """The runs of one side of a case."""

    command: Command
    program: Path
    timings: list[Timing]
    error: str = ""


class Benchmark:
    def __init__(self, options, output_directory):
        self.options, self.output_directory = options, output_directory
        self.x264_options = {}  # by each command line that has been warmed up and checked

    def time_run(self, series):
        shutil.rmtree(self.output_directory, ignore_errors=True)
        self.output_directory.mkdir()
        return series.command.time_run(series.program, self.output_directory)

    def warm_up(self, series):
        """Runs the whole command once, because shaders depend on a video's length. Returns its x264 options."""
        command, key = series.command, repr((series.program, series.command))
        if key not in self.x264_options:
            self.time_run(series)
            command.check_output(self.output_directory)
            self.x264_options[key] = read_x264_options(self.output_directory / (command.output_name or ""))
        return self.x264_options[key]

    def measure_case(self, case):
        """Returns a Series for "case" and, where there is one, for "baseline" and for "other", the second build."""
        sides = {side: Series(command, program, []) for side, command, program in (
            ("case", case.command, self.options.program), ("baseline", case.baseline, self.options.program),
            ("other", case.command, self.options.against)) if command and program}
        x264_options = {}
        for round_index in range(self.options.repeat):
            # Reversing the order cancels a steady drift in the machine's speed.
            for side, series in list(sides.items())[::-1 if round_index % 2 else 1]:
                try:
                    if not series.error:
                        x264_options[side] = self.warm_up(series)
                        series.timings.append(self.time_run(series))
                except InvalidRun as error:
                    series.timings, series.error = [], str(error)
        case_options, baseline_options = x264_options.get("case"), x264_options.get("baseline")
        if case.has_same_encoder_settings and case_options and baseline_options and case_options != baseline_options:
            sides["baseline"].timings = []
            sides["baseline"].error = f"x264's settings differ: {' '.join(sorted(case_options ^ baseline_options))}"
        return sides
