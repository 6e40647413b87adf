"""Runs the hatchwash program without blocking Blender."""

import functools
import json
import subprocess
import tempfile
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

EXIT_INPUT_ERROR = 3


class HatchwashError(Exception):
    """An error whose message is shown to the user. `exit_code` is set if the program reported it."""

    def __init__(self, message: str, exit_code: int | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code


@dataclass
class Command:
    arguments: list[str]
    working_directory: str | None = None

    def with_arguments(self, *arguments: str) -> "Command":
        """Inserts them after the subcommand, where a user's unfinished option cannot take them as its value."""
        return Command([*self.arguments[:2], *arguments, *self.arguments[2:]], self.working_directory)


def read_json(*arguments: str) -> Any:
    """Runs a quick command with --json, and blocks until it exits."""
    try:
        return json.loads(subprocess.run([*arguments, "--json"], capture_output=True, check=True, timeout=60).stdout)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        message = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise HatchwashError(message or f"Cannot run {arguments[0]}: {error}") from error


@functools.cache
def list_presets(program: str) -> dict[str, str]:
    """Returns the descriptions of the built-in presets and those on the search path, by name."""
    return {preset["name"]: preset["description"] for preset in read_json(program, "presets")}


def format_progress(json_line: str) -> str:
    progress = json.loads(json_line)
    seconds_left = progress["seconds_left"]
    return f"Drawing: {progress['percent']}%" + ("" if seconds_left is None else f", {seconds_left:.0f} s left")


def poll_progress(process: subprocess.Popen[bytes], progress_file: TextIO) -> Generator[str, None, None]:
    status, partial_line = "Drawing", ""
    yield status
    while process.poll() is None:
        *lines, partial_line = (partial_line + progress_file.read()).split("\n")
        for line in lines:
            if line.startswith("{"):
                status = format_progress(line)
        yield status


def run_command(command: Command) -> Generator[str, None, list[str]]:
    """Yields status text until the program exits, and returns its messages. Closing the generator terminates it."""
    # Unlike pipes, files neither block the reader nor fill up.
    with tempfile.TemporaryDirectory(prefix="hatchwash-") as directory:
        stdout_path, stderr_path = Path(directory, "stdout"), Path(directory, "stderr")
        with (stdout_path.open("wb") as stdout, stderr_path.open("wb") as stderr,
              stdout_path.open(errors="replace") as progress_file):
            try:
                process = subprocess.Popen(command.arguments, cwd=command.working_directory,
                                           stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
            except OSError as error:
                raise HatchwashError(f"Cannot start {command.arguments[0]}: {error.strerror}") from error
            try:
                yield from poll_progress(process, progress_file)
            finally:
                process.terminate()
                process.wait()
        lines = stderr_path.read_text("utf-8", "replace").splitlines()
    messages = [line.removeprefix("hatchwash: ") for line in lines]
    if process.returncode:
        raise HatchwashError("\n".join(messages) or f"hatchwash exited with code {process.returncode}",
                             process.returncode)
    return messages
