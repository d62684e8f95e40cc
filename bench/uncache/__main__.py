"""Times whole uncache commands beside cp, cat and any other extractor on the PATH, then runs ioreport_bench."""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from cache import BenchError, Cache, choose_subjects, copy_of, images_by_size, open_cache
from jobs import all_jobs
from measure import empty_folder, own_memory_mb, time_job
from table import inert, table


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench", description=__doc__, epilog="Example: python3 bench/uncache --cold dyld_shared_cache_arm64e"
    )
    parser.add_argument("cache", nargs="?", type=Path, help="any file of a cache, its folder, or a .tar.xz of it")
    parser.add_argument(
        "--build",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "build/release",
        help="the build folder, which also holds the temporary files (default: build/release)",
    )
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each command (default: 7)")
    parser.add_argument("--cold", action="store_true", help="drop the cache's files from memory before each run")
    parser.add_argument("--no-ioreport", action="store_true", help="leave out ioreport_bench")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.cold and sys.platform != "linux":
        parser.error("--cold needs posix_fadvise, which this system lacks")
    return options


def introduction(cache: Cache, images: int, options: argparse.Namespace) -> str:
    megabytes = sum(file.stat().st_size for file in cache.files) / 1e6
    return (
        f"{inert(cache.files[0].name)}: {images:,} images, {megabytes:,.0f} MB. "
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{'cold' if options.cold else 'warm'} page cache, medians of {options.runs} runs.\n"
        "The targets were set for 1,200 images, 358 MB, 2 cores and a warm page cache.\n"
    )


def bench_uncache(options: argparse.Namespace, work: Path) -> bool:
    """False if one of our commands failed. A missed target is a figure, not a failure."""
    output = work / "output"
    cache = open_cache(options.build.absolute() / "bin/uncache", options.cache, work)
    if shutil.which("ipsw"):  # it writes its index beside the cache
        cache = copy_of(cache, work / "copy")
    images = images_by_size(cache, output)
    results = []
    for job in all_jobs(cache, choose_subjects(cache, images), output):
        if sys.stderr.isatty():
            print(f"bench: {inert(job.title)}", file=sys.stderr)
        results.append(time_job(job, options.runs, output, cache.files if options.cold else []))
    with empty_folder(output):
        megabytes = own_memory_mb(cache.command("extract", "-o", str(output)))
    print(introduction(cache, len(images), options))
    print(table(results, megabytes, judged=not options.cold), end="\n\n", flush=True)
    return not any(timing.failure and timing.entrant.target for result in results for timing in result.timings)


def bench_ioreport(build: Path, work: Path) -> bool:
    return subprocess.run([build / "bin/ioreport_bench", work / "day.jsonl.gz"], check=False).returncode == 0


def main() -> int:
    options = parse_options()
    try:
        if not (options.build / "bin/uncache").exists():
            raise BenchError(f"uncache is not built in {options.build}; run: make bench")
        with tempfile.TemporaryDirectory(prefix="bench-", dir=options.build.absolute()) as work:
            uncache_ran = bench_uncache(options, Path(work))
            ioreport_ran = options.no_ioreport or bench_ioreport(options.build, Path(work))
        return 0 if uncache_ran and ioreport_ran else 1
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
