"""Reads Markdown monographs into what a typesetter needs. It shares no code with the product's reader."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

NAME = r"(?:\*\*[^*]+\*\*|[A-ZĐ][a-z]+(?: [a-z]+)?)"
RUNNING_HEAD = re.compile(rf"(?:(?:\d{{3,4}} )?{NAME} )?(?:DTQGVN 2 ?)+(?:{NAME} \d{{3,4}})?(?: ?\*\*[^*]+\*\*)?")
MARKUP = re.compile(r"(\\\*|\*\*|\*|</?su[bp]>)")
SIGNS = {r"\geq": "≥", r"\leq": "≤", r"\times": "×", "$": "", "~": " ", "<br>": " "}
FRACTION = re.compile(r"\$\$(.*)\\frac\{(.*)\}\{(.*)\}\$\$")


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    italic: bool = False
    shift: str = ""  # "sup" or "sub"


Text = list[Run]


@dataclass(frozen=True)
class Table:
    rows: list[list[Text]]


@dataclass(frozen=True)
class Fraction:
    left: str
    above: str
    below: str


@dataclass(frozen=True)
class Picture:
    pass


Block = Text | Table | Fraction | Picture


@dataclass
class Monograph:
    title: str
    first_page: int | None
    blocks: list[Block] = field(default_factory=list)

    @property
    def name(self) -> str:
        """As a running head gives it."""
        return self.title.split(" (")[0].capitalize()


def runs(line: str, heading: bool = False) -> Text:
    for written, sign in SIGNS.items():
        line = line.replace(written, sign)
    text: Text = []
    bold = italic = False
    shift = ""
    for part in MARKUP.split(" ".join(line.split())):
        if part == "**":
            bold = not bold
        elif part == "*":
            italic = not italic
        elif re.fullmatch("</?su[bp]>", part):
            shift = "" if "/" in part else part[1:4]
        elif part:
            text.append(Run(part.replace("\\", ""), bold or (heading and not italic), italic, shift))
    return text


def paragraphs(source: str) -> Iterator[str]:
    """Without the converter's running heads, and whole where it broke a sentence."""
    source = re.sub(r"<!--.*?-->", "", RUNNING_HEAD.sub(" ", source))
    held = ""
    for line in (line.strip() for line in re.split(r"\n(?!\|)|(?<!\|)\n|(?<=\. )(?=\*\*Dạng)", source)):
        if line and line.lstrip("*")[:1].islower() and not held.startswith(("#", "|", "$$")):
            held += f" {line}"
        elif line:
            yield held
            held = line
    yield held


def block(paragraph: str) -> Block:
    if paragraph.startswith("|"):
        rows = [row.strip()[1:-1].split("|") for row in paragraph.splitlines() if "---" not in row]
        return Table([[runs(re.sub(r"\*", r"\\*", cell)) for cell in row] for row in rows])
    if paragraph.startswith("!["):
        return Picture()
    if fraction := FRACTION.fullmatch(paragraph):
        return Fraction(*("".join(run.text for run in runs(part)) for part in fraction.groups()))
    return runs(paragraph.lstrip("#"), heading=paragraph.startswith("#"))


def read_file(path: Path) -> list[Monograph]:
    source = unicodedata.normalize("NFC", path.read_text(encoding="utf-8"))
    stated = re.search(r"(?m)^pages: (\d+)|<!-- page (\d+)", source)
    first_page = int(stated[1] or stated[2]) if stated else None
    found = [text for text in paragraphs(re.sub(r"(?s)\A---\n.*?\n---\n", "", source)) if text]
    monographs: list[Monograph] = []
    for paragraph, following in zip(found, [*found[1:], ""], strict=True):
        if not monographs or following.lstrip("*").startswith("Tên chung quốc tế"):
            monographs.append(Monograph(paragraph.strip("#* "), None if monographs else first_page))
        else:
            monographs[-1].blocks.append(block(paragraph))
    return monographs


def read(sources: list[Path]) -> list[Monograph]:
    paths = [path for source in sources for path in (sorted(source.glob("*.md")) if source.is_dir() else [source])]
    files = sorted(map(read_file, paths), key=lambda monographs: monographs[0].first_page or 0)
    return [monograph for monographs in files for monograph in monographs]
