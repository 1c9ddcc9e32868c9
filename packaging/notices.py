"""The licences of everything in the frozen app, gathered from the packages as installed."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kinecoach.resources import MODELS

PREAMBLE = """\
Kinecoach holds the work of others, under the terms below.

Qt, Qt for Python (PySide6, shiboken6) and FFmpeg are used under the GNU Lesser General Public License, as
unchanged shared libraries that you may replace. Their source is at https://download.qt.io/official_releases/
and https://ffmpeg.org/releases/; Qt's own third parties are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def notices() -> str:
    sections = {f"Models: {file.relative_to(MODELS)}": _text(file) for file in _files(MODELS, "*.md", "*.txt")}
    python = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    sections[f"Python {sys.version.split()[0]}"] = _text(next(filter(Path.exists, python)))
    for name in sorted({*_dependencies("kinecoach"), "pyinstaller"}):
        package = metadata.distribution(name)
        sections[f"{package.name} {package.version}"] = "\n\n".join(_terms(package))
    sections |= {file.stem: _text(file) for file in _files(Path(__file__).with_name("licences"), "*.txt")}
    return PREAMBLE + "".join(f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}\n" for title, text in sections.items())


def _dependencies(name: str) -> Iterator[str]:
    for needed in map(Requirement, metadata.requires(name) or ()):
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            yield canonicalize_name(needed.name)
            yield from _dependencies(needed.name)


def _terms(package: metadata.Distribution) -> Iterator[str]:
    yield from package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or ()
    files = (file for file in package.files or () if re.search("licen[sc]e|copying|notice", file.name, re.IGNORECASE))
    yield from dict.fromkeys(_text(Path(file.locate())) for file in files if not file.suffix.startswith(".py"))


def _files(folder: Path, *patterns: str) -> list[Path]:
    return sorted(file for pattern in patterns for file in folder.rglob(pattern))


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()
