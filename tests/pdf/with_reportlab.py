"""Typesets with ReportLab: ragged lines, ruled tables, signs in the Symbol font, and the running head drawn last."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from manuscript import Block, Fraction, Picture, Table, Text
from plan import BOOK, BOTTOM, COLUMN, GUTTER, HEIGHT, MARGIN, SIZE, TOP, WIDTH, Part, font_folder
from reportlab import platypus
from reportlab.graphics.shapes import Drawing, PolyLine
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

BODY = ParagraphStyle("body", fontName="Regular", fontSize=SIZE, leading=10.6, allowWidows=1, allowOrphans=1)
CENTRED = ParagraphStyle("centred", BODY, alignment=1)
TITLE = ParagraphStyle("title", CENTRED, fontName="Bold", fontSize=11, leading=13, spaceBefore=10, spaceAfter=4)


def paragraph(text: Text) -> platypus.Paragraph:
    markup = ""
    for run in text:
        part = re.sub("[≥≤]", r'<font face="Symbol">\g<0></font>', escape(run.text))
        for tag in filter(None, ("b" * run.bold, "i" * run.italic, run.shift)):
            part = f"<{tag}>{part}</{tag}>"
        markup += part
    return platypus.Paragraph(markup, BODY)


def flowable(block: Block) -> platypus.Flowable:
    if isinstance(block, Table):
        count = len(block.rows[0])
        cells = [[paragraph(cell) for cell in row] for row in block.rows]
        grid = [("GRID", (0, 0), (-1, -1), 0.4, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
        return platypus.Table(cells, [COLUMN / count] * count, style=grid, repeatRows=1, spaceBefore=4, spaceAfter=8)
    if isinstance(block, Fraction):
        left, above, below = (platypus.Paragraph(escape(t), CENTRED) for t in (block.left, block.above, block.below))
        bar = [
            ("SPAN", (0, 0), (0, 1)),
            ("VALIGN", (0, 0), (0, 1), "MIDDLE"),
            ("LINEBELOW", (1, 0), (1, 0), 0.4, "black"),
        ]
        return platypus.Table([[left, above], ["", below]], [80, 140], style=bar)
    if isinstance(block, Picture):
        return Drawing(COLUMN, 70, PolyLine([20, 10, 60, 60, 120, 25, 220, 12]))
    return paragraph(block)


def typeset(parts: list[Part], out: Path) -> None:
    for face in ("Regular", "Bold", "Italic", "BoldItalic"):
        pdfmetrics.registerFont(TTFont(face, str(font_folder() / f"LiberationSerif-{face}.ttf")))
    pdfmetrics.registerFontFamily("Regular", "Regular", "Bold", "Italic", "BoldItalic")
    head = {"number": 0}
    names = [""]

    def draw_head(canvas: Canvas, _: object) -> None:
        number, line = head["number"], HEIGHT - 40
        canvas.setFont("Regular", SIZE)
        canvas.drawString(MARGIN, line, BOOK if number % 2 else f"{number}   {names[-1]}")
        canvas.drawRightString(WIDTH - MARGIN, line, f"{names[-1]}   {number}" if number % 2 else BOOK)
        canvas.line(MARGIN, line - 4, WIDTH - MARGIN, line - 4)
        head["number"] += 1

    def story() -> Iterator[platypus.Flowable]:
        for part in parts:
            if part is not parts[0]:
                yield platypus.PageBreak()
            yield platypus.flowables.CallerMacro(lambda _, page=part.first_page: head.update(number=page))
            yield from map(flowable, part.opening)
            for monograph in part.monographs:
                yield platypus.flowables.CallerMacro(lambda _, name=monograph.name: names.append(name))
                yield platypus.Paragraph(escape(monograph.title).replace(" (", "<br/>("), TITLE)
                yield from map(flowable, monograph.blocks)

    lefts = (MARGIN, MARGIN + COLUMN + GUTTER)
    frames = [platypus.Frame(left, BOTTOM, COLUMN, HEIGHT - TOP - BOTTOM, 0, 0, 0, 0) for left in lefts]
    template = platypus.PageTemplate(frames=frames, onPageEnd=draw_head)
    platypus.BaseDocTemplate(str(out), pagesize=(WIDTH, HEIGHT), pageTemplates=[template]).build(list(story()))
