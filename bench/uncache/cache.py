"""Finds the cache to time, and chooses the images and symbols that the jobs ask about."""

from __future__ import annotations

import json
import lzma
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

REFERENCE = Path(__file__).resolve().parents[3] / "shared/corpus/large.tar.xz"


class BenchError(Exception):
    """A reason why nothing can be measured."""


@dataclass(frozen=True)
class Cache:
    uncache: Path
    files: list[Path]  # the main file comes first

    def command(self, *arguments: str) -> list[str]:
        return [str(self.uncache), "--cache", str(self.files[0]), *arguments]

    def ask(self, *arguments: str) -> list[dict[str, Any]]:
        return json_rows(self.command(*arguments))


@dataclass(frozen=True)
class Subjects:
    median: str
    biggest: str
    library: str
    function: str  # of the library
    address: str  # of the function
    callee: str
    callee_address: str


def json_rows(command: list[str]) -> list[dict[str, Any]]:
    """A command that answers in part, such as an extraction past a bad image, still gives its rows."""
    done = subprocess.run([*command, "--json"], capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0 and not done.stdout:
        raise BenchError(done.stderr.strip())
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def unpack(archive: Path, folder: Path) -> Path:
    """Takes only the files of the cache, and only their base names."""
    folder.mkdir()
    sources: set[PurePosixPath] = set()
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                name = PurePosixPath(member.name)
                content = tar.extractfile(member) if member.isfile() else None
                if content and name.name.startswith("dyld_"):
                    sources.add(name.parent)
                    with (folder / name.name).open("wb") as file:
                        shutil.copyfileobj(content, file)
    except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
        raise BenchError(f"{archive} is not a whole .tar.xz archive") from error
    if len(sources) != 1:
        raise BenchError(f"{archive} holds {len(sources)} folders of cache files; it must hold one")
    return folder


def open_cache(uncache: Path, path: Path | None, work: Path) -> Cache:
    if path is None and REFERENCE.exists():
        path = REFERENCE
    if path is None and sys.platform != "darwin":
        raise BenchError("this system has no dyld shared cache; name one, as in: make bench CACHE=PATH")
    if path and path.name.endswith(".tar.xz"):
        path = unpack(path, work / "unpacked")
    [info] = json_rows([str(uncache), "info", *([f"--cache={path}"] if path else [])])
    return Cache(uncache, [Path(file["path"]).absolute() for file in info["files"]])


def copy_of(cache: Cache, folder: Path) -> Cache:
    folder.mkdir()
    return Cache(cache.uncache, [Path(shutil.copyfile(file, folder / file.name)) for file in cache.files])


def images_by_size(cache: Cache, output: Path) -> list[str]:
    rows = [row for row in cache.ask("extract", "-o", str(output)) if row.get("path")]
    if not rows:
        raise BenchError(f"no image of {cache.files[0]} can be extracted")
    rows.sort(key=lambda row: Path(row["path"]).stat().st_size)
    shutil.rmtree(output)
    return [row["image"] for row in rows]


def choose_subjects(cache: Cache, images: list[str]) -> Subjects:
    """The targets name what they were set for. A cache that lacks it gets the nearest thing."""

    def image(name: str, otherwise: str) -> str:
        return next((path for path in images if PurePosixPath(path).name == name), otherwise)

    biggest = image("PacketThread", images[-1])
    library = image("libIOReport.dylib", biggest)
    functions: dict[str, str] = {}
    for row in cache.ask("disass", library):
        functions.setdefault(row.get("function") or "", row["address"])
    exports = [row["symbol"] for row in cache.ask("symbols", library, "--exports") if row["symbol"] in functions]
    if not exports:
        raise BenchError(f"{library} exports no function to ask about")
    function = "_IOReportCreateSamples" if "_IOReportCreateSamples" in exports else exports[len(exports) // 2]
    callee = "_objc_release" if image("libobjc.A.dylib", "") else function
    return Subjects(
        median=image("ListFilter", images[len(images) // 2]),
        biggest=biggest,
        library=library,
        function=function,
        address=functions[function],
        callee=callee,
        callee_address=cache.ask("lookup", callee)[0]["address"],
    )
