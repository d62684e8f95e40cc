"""Runs whole commands, and measures their time and memory."""

from __future__ import annotations

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from jobs import Entrant, Job

TIME_LIMIT = 120  # seconds
SLOW = 20  # seconds; a longer run is not repeated


@dataclass
class Timing:
    entrant: Entrant
    seconds: list[float] = field(default_factory=list)
    failure: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


@dataclass(frozen=True)
class Result:
    title: str
    baseline: Timing
    timings: list[Timing]


@contextmanager
def empty_folder(path: Path) -> Iterator[None]:
    path.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(path)


def evict(file: Path) -> None:
    if sys.platform == "linux":
        with file.open("rb") as opened:
            os.fsync(opened)  # the kernel keeps pages that are not yet written
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def run(command: list[str]) -> tuple[float, str]:
    """The seconds that a command took, and why it failed if it did."""
    with tempfile.TemporaryFile() as errors:
        # Popen.wait polls when it has a timeout, which would blur the time.
        watchdog = threading.Timer(TIME_LIMIT, lambda: process.kill())
        watchdog.daemon = True
        watchdog.start()
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors) as process:
            status = process.wait()
            seconds = time.perf_counter() - start
        watchdog.cancel()
        if seconds >= TIME_LIMIT:
            return seconds, f"stopped after {TIME_LIMIT} s"
        errors.seek(0)
        last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return seconds, f"failed with status {status}: {last_line}" if status != 0 else ""


def time_job(job: Job, runs: int, output: Path, cold_files: list[Path]) -> Result:
    """The baseline and the tools take turns, so that a busy moment slows them alike. Round 0 only warms up."""
    timings = [Timing(entrant) for entrant in (job.baseline, *job.entrants)]
    for round_number in range(runs + 1):
        for timing in timings:
            if timing.failure or (timing.seconds and timing.median > SLOW):
                continue
            for file in cold_files:
                evict(file)
            with empty_folder(output):
                seconds, timing.failure = run(timing.entrant.command)
            if round_number > 0:
                timing.seconds.append(seconds)
    return Result(job.title, timings[0], timings[1:])


def own_memory_mb(command: list[str]) -> float | None:
    """The peak without mapped files. Linux keeps no such mark, so there it is sampled every millisecond."""
    if sys.platform == "darwin":
        report = subprocess.run(["/usr/bin/time", "-l", *command], capture_output=True, check=False).stderr
        footprint = re.search(rb"(\d+)\s+peak memory footprint", report)
        return int(footprint[1]) / 1e6 if footprint else None
    samples: list[int] = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                samples += [int(kib) for kib in re.findall(r"^RssAnon:\s+(\d+)", status, re.MULTILINE)]
            time.sleep(0.001)
    return max(samples) * 1024 / 1e6 if samples else None
