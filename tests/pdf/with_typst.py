"""Typesets with Typst: justified lines, tables with level rules only, real fractions, and the running head first."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

import typst
from manuscript import Block, Fraction, Picture, Table, Text
from plan import BOOK, BOTTOM, GUTTER, HEIGHT, MARGIN, SIZE, TOP, WIDTH, Part, font_folder

PREAMBLE = f"""
#let name = state("name", "")
#set text(font: "Liberation Serif", size: {SIZE}pt, lang: "vi", hyphenate: false)
#set par(justify: true, leading: 0.5em, spacing: 0.5em)
#set columns(gutter: {GUTTER}pt)
#set page(width: {WIDTH}pt, height: {HEIGHT}pt, columns: 2, margin: (x: {MARGIN}pt, top: {TOP}pt, bottom: {BOTTOM}pt))
#show table: set par(justify: false)
#let apart = block.with(above: 1em, below: 1em)
#let head(first) = context {{
  let start = query(metadata).find(mark => mark.value == first).location().page()
  let n = first + here().page() - start
  if calc.odd(n) [{BOOK} #h(1fr) *#name.get()* #h(1em) #n] else [#n #h(1em) *#name.get()* #h(1fr) {BOOK}]
}}
"""


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def content(text: Text) -> str:
    markup = ""
    for run in text:
        part = quoted(run.text)
        for style in filter(None, ("strong" * run.bold, "emph" * run.italic, run.shift.replace("sup", "super"))):
            part = f"{style}({part})"
        markup += f"#{part};"
    return markup


def markup(block: Block) -> str:
    if isinstance(block, Table):
        head, *body = ("".join(f"[{content(cell)}]," for cell in row) for row in block.rows)
        rows = f"table.hline(), table.header({head}), table.hline(), {''.join(body)} table.hline()"
        return f"#apart(table(columns: {len(block.rows[0])}, stroke: none, inset: (x: 8pt, y: 3pt), {rows}))"
    if isinstance(block, Fraction):
        return f"#apart[$ {quoted(block.left)} frac({quoted(block.above)}, {quoted(block.below)}) $]"
    if isinstance(block, Picture):
        return "#block(curve(curve.move((10pt, 60pt)), curve.cubic((40pt, -20pt), (90pt, 50pt), (200pt, 55pt))))"
    return content(block)


def typeset(parts: list[Part], out: Path) -> None:
    source = [PREAMBLE]
    for part in parts:
        source += [f"#pagebreak(weak: true)\n#set page(header: head({part.first_page}))\n#metadata({part.first_page})"]
        source += map(markup, part.opening)
        for monograph in part.monographs:
            title = f"align(center, text(11pt, strong({quoted(monograph.title)})))"
            source.append(
                f"#name.update({quoted(monograph.name)})#block(above: 1.5em, below: 0.8em, width: 100%, {title})"
            )
            source += map(markup, monograph.blocks)
    fonts = [str(font_folder())]
    with tempfile.TemporaryDirectory() as scratch:
        written = Path(scratch, "book.typ")
        written.write_text("\n\n".join(source), encoding="utf-8")
        typst.compile(str(written), output=str(out), font_paths=fonts, ignore_system_fonts=True)
