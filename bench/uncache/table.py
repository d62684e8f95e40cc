"""The results as one Markdown table."""

from __future__ import annotations

import re

from jobs import MEMORY_TARGET_MB
from measure import Result, Timing

HEADINGS = ["Job", "Tool", "Median", "Baseline", "Ratio", "Target", "Met"]


def inert(text: str) -> str:
    """Names come from the cache and messages from other tools."""
    printable = "".join(character if character.isprintable() else "?" for character in text)
    return re.sub(r"[\\|`*<\[&]", r"\\\g<0>", printable)


def milliseconds(timing: Timing) -> str:
    return timing.failure or f"{timing.median * 1000:,.1f} ms"


def timing_row(result: Result, timing: Timing, judged: bool) -> list[str]:
    baseline, target = result.baseline, timing.entrant.target
    unit = baseline.entrant.tool
    ratio = None if timing.failure or baseline.failure else timing.median / baseline.median
    row = [result.title, timing.entrant.tool, milliseconds(timing), milliseconds(baseline)]
    row.append("" if ratio is None else f"{ratio:,.2f} x {unit}")
    if target is None or not judged:
        return [*row, "", ""]
    return [*row, f"{target:g} x {unit}", "yes" if ratio is not None and ratio <= target else "no"]


def memory_row(megabytes: float | None) -> list[str]:
    row = ["Peak memory of extracting all, without mapped files", "uncache"]
    if megabytes is None:
        return [*row, "unknown", "", "", f"{MEMORY_TARGET_MB} MB", ""]
    met = "yes" if megabytes < MEMORY_TARGET_MB else "no"
    return [*row, f"{megabytes:,.0f} MB", "", "", f"{MEMORY_TARGET_MB} MB", met]


def table(results: list[Result], megabytes: float | None, judged: bool) -> str:
    rows = [timing_row(result, timing, judged) for result in results for timing in result.timings]
    cells = [[inert(cell) for cell in row] for row in (HEADINGS, *rows, memory_row(megabytes))]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(cell.ljust(width) for cell, width in zip(row, widths))} |" for row in cells)
