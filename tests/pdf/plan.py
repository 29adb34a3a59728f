"""What both producers typeset: the page, and the parts of the book in order."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from manuscript import Block, Monograph, Run

WIDTH, HEIGHT = 595.0, 842.0
MARGIN, TOP, BOTTOM, GUTTER = 38.0, 58.0, 40.0, 14.0
COLUMN = (WIDTH - 2 * MARGIN - GUTTER) / 2
SIZE = 9.0
BOOK = "DTQGVN 2"
FILLER = "Đoạn này thuộc về một chuyên luận khác, bắt đầu từ trang trước, với liều 987 mg không được trích dẫn."


def font_folder() -> Path:
    """Liberation has Vietnamese letters from version 2, which older systems keep in a folder of its own."""
    found = sorted(Path("/usr/share/fonts").rglob("LiberationSerif-Regular.ttf"))
    if not found:
        raise SystemExit("The Liberation fonts are missing: run tests/pdf/install.")
    return found[-1].parent


@dataclass
class Part:
    """Pages that are numbered without a break. Text with no title opens it, so a monograph starts in mid-column."""

    first_page: int
    opening: list[Block]
    monographs: list[Monograph] = field(default_factory=list)


def general_chapter() -> list[Block]:
    """It uses the headings of a monograph, and is none."""
    return [
        [Run("KÊ ĐƠN CHO NGƯỜI CAO TUỔI", bold=True)],
        [Run("Thận trọng", bold=True)],
        *([Run(FILLER)] for _ in range(8)),
        [Run("Liều lượng và cách dùng", bold=True)],
        *([Run(FILLER)] for _ in range(8)),
        [Run("CÁC CHUYÊN LUẬN THUỐC", bold=True)],
    ]


def back_matter(monographs: list[Monograph]) -> Monograph:
    index: list[Block] = [[Run(f"{monograph.name}, {number + 99}")] for number, monograph in enumerate(monographs)]
    return Monograph("PHỤ LỤC", None, [[Run(FILLER)], [Run("MỤC LỤC TRA CỨU", bold=True)], *index])


def parts(monographs: list[Monograph], flow: bool) -> list[Part]:
    """Each monograph starts on the page that its source states, unless all are to flow from page 99."""
    planned = [Part(99 if flow else monographs[0].first_page or 99, general_chapter(), monographs[:1])]
    for monograph in monographs[1:]:
        if monograph.first_page and not flow:
            planned.append(Part(monograph.first_page, [[Run(FILLER)] for _ in range(6)]))
        planned[-1].monographs.append(monograph)
    planned[-1].monographs.append(back_matter(monographs))
    return planned
