"""Typesets Markdown monographs as a PDF with the printed book's traits, to test the PDF reader on."""

from __future__ import annotations

import argparse
from pathlib import Path

import manuscript
import pikepdf
import plan
import with_reportlab
import with_typst

PRODUCERS = {"reportlab": with_reportlab.typeset, "typst": with_typst.typeset}


def add_facing_pages(path: Path, inline: bool) -> None:
    """Draws each page's neighbour outside its page box, as a PDF that was cut from spreads does."""
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        forms = [page.as_form_xobject() for page in pdf.pages]
        for form in forms:
            form.write(form.read_bytes())
        for number, page in enumerate(pdf.pages):
            if number ^ 1 >= len(forms):
                continue
            facing, shift = forms[number ^ 1], -plan.WIDTH if number % 2 else plan.WIDTH
            if inline:
                drawn = facing.read_bytes()
                page.CropBox, page.MediaBox = list(page.mediabox), [-plan.WIDTH, 0, 2 * plan.WIDTH, plan.HEIGHT]
            else:
                facing.Resources = pikepdf.Dictionary({k: v for k, v in facing.Resources.items() if k != "/XObject"})
                drawn = f"{page.add_resource(facing, pikepdf.Name.XObject)} Do".encode()
            page.contents_add(b"q 1 0 0 1 %f 0 cm\n%s\nQ\n" % (shift, drawn), prepend=True)
        pdf.save(path)


def typeset(sources: list[Path], out: Path, producer: str, flow: bool = False) -> None:
    PRODUCERS[producer](plan.parts(manuscript.read(sources), flow), out)
    # ReportLab's pages share their font names, so one page's text can stand in another's stream.
    add_facing_pages(out, inline=producer == "reportlab")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path, help="Markdown files, or folders of them")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--producer", choices=PRODUCERS, default="reportlab")
    parser.add_argument("--flow", action="store_true", help="number the pages on from 99, whatever the sources state")
    args = parser.parse_args()
    typeset(args.sources, args.out, args.producer, args.flow)


if __name__ == "__main__":
    main()
