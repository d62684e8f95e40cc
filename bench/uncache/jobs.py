"""What is timed: each job, its target, and how each tool is asked to do it."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cache import Cache, Subjects

JSON_ALLOWANCE = 3  # times the target for text
MEMORY_TARGET_MB = 200


@dataclass(frozen=True)
class Entrant:
    tool: str
    command: list[str]
    target: float | None = None  # the most that it may take, in baselines; only ours have one


@dataclass(frozen=True)
class Job:
    title: str
    baseline: Entrant
    entrants: list[Entrant]


def installed(*commands: list[str]) -> list[Entrant]:
    return [Entrant(command[0], command) for command in commands if shutil.which(command[0])]


def short(image: str) -> str:
    return PurePosixPath(image).name


def all_jobs(cache: Cache, subjects: Subjects, output: Path) -> list[Job]:
    """Whatever a command writes goes into `output`, which is empty before each run."""
    main, out = str(cache.files[0]), str(output)
    files = [str(file) for file in cache.files]
    cp = Entrant("cp", ["cp", *files, out])
    cat = Entrant("cat", ["cat", *files])

    def ipsw(command: str, *arguments: str) -> list[str]:
        return ["ipsw", "dyld", command, main, *arguments]

    def extract_all() -> Job:
        peers = installed(
            ipsw("extract", "--all", "-o", out),
            ["dylex", "extract", "-f", "", "-o", out, main],
            ["dyldex_all", "-o", out, main],
            ["dyld-shared-cache-extractor", main, out],
        )
        return Job("Extract all images", cp, [Entrant("uncache", cache.command("extract", "-o", out), 2.5), *peers])

    def extract(title: str, image: str, baseline: Entrant, target: float) -> Job:
        peers = installed(
            ipsw("extract", image, "-o", out),
            ["dylex", "extract", "-i", image, "-o", f"{out}/image", main],
            ["dyldex", "-e", image, "-o", f"{out}/image", main],
        )
        ours = Entrant("uncache", cache.command("extract", image, "-o", out), target)
        return Job(f"{title} {short(image)}", baseline, [ours, *peers])

    def query(title: str, target: float, arguments: list[str], *peers: list[str]) -> Job:
        as_text = Entrant("uncache", cache.command(*arguments), target)
        as_json = Entrant("uncache --json", cache.command(*arguments, "--json"), target * JSON_ALLOWANCE)
        return Job(title, cat, [as_text, as_json, *installed(*peers)])

    median, function, address = subjects.median, subjects.function, subjects.address
    literal, pattern = "IOReportChannelInfo", "IOReport.*Name"
    return [
        extract_all(),
        extract("Extract a median image,", median, cp, 0.15),
        extract("Extract the biggest image,", subjects.biggest, cp, 0.6),
        extract("Extract", subjects.library, cat, 1),
        query("info", 0.3, ["info"], ipsw("info"), ["dylex", "info", main]),
        query(
            "lookup of an address", 0.4, ["lookup", address], ipsw("a2s", address), ["dylex", "lookup", address, main]
        ),
        query("lookup of a symbol", 0.8, ["lookup", function], ipsw("symaddr", function)),
        query("strings, a literal", 1.2, ["strings", "--match", literal], ipsw("str", literal)),
        query("strings, a regular expression", 2, ["strings", "--match", pattern], ipsw("str", "-p", pattern)),
        query(
            "disass of a function", 0.6, ["disass", subjects.library, "-f", function], ipsw("disass", "-s", function)
        ),
        query(f"disass {short(median)}", 1.5, ["disass", median], ipsw("disass", "-i", median)),
        query(f"objc {short(median)}", 0.6, ["objc", median], ["ipsw", "class-dump", main, median]),
        query(f"xref {subjects.callee}", 5, ["xref", subjects.callee], ipsw("xref", subjects.callee_address, "--all")),
    ]
