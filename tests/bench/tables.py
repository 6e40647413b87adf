"""Formats the results as Markdown."""

import os
import platform
from pathlib import Path
from statistics import median

from inputs import run_command


def describe_machine(options):
    cpu_info = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next((line.split(": ")[1] for line in cpu_info if line.startswith("model name")), platform.machine())
    ffmpeg_version = run_command("ffmpeg", "-version").split()[2]
    devices = "; ".join(run_command(options.program, "devices").splitlines())
    other = f" The other build is {options.against}." if options.against else ""
    return (f"{run_command(options.program, '--version').strip()}, FFmpeg {ffmpeg_version}; "
            f"{len(os.sched_getaffinity(0))} cores of {cpu}; load {os.getloadavg()[0]:.1f}. "
            f"Median (minimum to maximum) of {options.repeat} alternating runs.{other}\n\nDevices: {devices}")


def format_spread(values):
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def format_median(series, field, precision=2):
    values = [getattr(timing, field) for timing in series.timings] if series else []
    return f"{median(values):.{precision}f}" if values and None not in values else ""


def format_ratios(series, baseline, work_ratio=1):
    """Each ratio is that of two runs in the same round."""
    if not baseline:
        return ""
    ratios = [a.seconds / work_ratio / b.seconds for a, b in zip(series.timings, baseline.timings)]
    return format_spread(ratios) if ratios else "void"


def format_timing_cells(case, sides):
    series, baseline = sides["case"], sides.get("baseline")
    cells = {"Case": case.name,
             "Seconds": "failed" if series.error else format_spread([timing.seconds for timing in series.timings]),
             "CPU seconds": format_median(series, "cpu_seconds"), "Peak MB": format_median(series, "peak_megabytes", 0),
             "Ratio": format_ratios(series, baseline, case.work_ratio)}
    if "other" in sides:
        cells["Ratio to the other build"] = format_ratios(series, sides["other"])
    return {**cells, "Baseline's seconds": format_median(baseline, "seconds"), "Baseline": case.baseline_name}


def format_stage_cells(case, report):
    """`report` is the JSON of --report."""
    seconds, frame_count = report["seconds"], len(report["frames"])
    shaders = sorted(report["shaders"], key=lambda shader: -shader["seconds"])
    return {"Case": case.name,
            **{f"{stage}, once": f"{1000 * seconds[stage]:.0f}" for stage in ("plan", "device", "compile")},
            **{stage: f"{1000 * seconds[stage] / frame_count:.1f}"
               for stage in ("read", "load", "draw", "write", "cpu")},
            "Slowest shaders": ", ".join(f"{shader['name']} {1000 * shader['seconds'] / frame_count:.1f}"
                                         for shader in shaders[:4])}


def print_row(cells, with_header):
    if with_header:
        print("| " + " | ".join(cells) + " |\n|---|" + "--:|" * (len(cells) - 2) + "---|")
    print("| " + " | ".join(cells.values()) + " |", flush=True)
