"""The binary on PDFs from two producers, checked against their Markdown and against a second PDF reader."""

import json
import os
import re
import subprocess
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from PIL import Image
from typeset import PRODUCERS, typeset

HERE = Path(__file__).parent
DEMO = HERE / "../../shared/ingest/demo/formulary.md"
SAMPLES = os.environ.get("DUOCTHU_SAMPLES")
needs_samples = pytest.mark.skipif(not SAMPLES, reason="needs the samples in DUOCTHU_SAMPLES")


def run(*args):
    return subprocess.run([os.environ["DUOCTHU_BIN"], *map(str, args)], capture_output=True, text=True, check=False)


def ingest(source, pack, *flags):
    done = run("ingest", source, "--out", pack, "--dump", "--json", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), json.loads(Path(f"{pack}.source.json").read_text())


def letters(text):
    return re.sub(r"[\W_]|[oº](?=\W*C\b)", "", text)


def sections(monograph):
    found = {}
    for block in monograph["blocks"]:
        key = (block["section"], block["member"])
        found[key] = found.get(key, "") + ("" if block["kind"] == "BrokenTable" else letters(block["text"]))
    return found


@pytest.fixture(scope="module", params=PRODUCERS)
def invented(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    typeset([HERE / "invented.md"], folder / "book.pdf", request.param)
    return folder, *ingest(folder / "book.pdf", folder / "book.pack")


@pytest.mark.parametrize("producer", PRODUCERS)
def test_a_pdf_gives_the_text_of_its_markdown_on_exact_pages(producer, tmp_path):
    """On the samples when they are there, and otherwise on the demo formulary."""
    source, pdf = Path(SAMPLES, "data/book") if SAMPLES else DEMO, tmp_path / "book.pdf"
    typeset([source], pdf, producer)
    _, expected = ingest(source, tmp_path / "markdown.pack")
    _, read = ingest(pdf, tmp_path / "pdf.pack", "--no-images")
    assert [monograph["title"] for monograph in read] == [monograph["title"] for monograph in expected]
    for ours, theirs in zip(read, expected, strict=True):
        assert sections(ours) == sections(theirs)

    pages = [page.get_textpage() for page in pypdfium2.PdfDocument(pdf)]
    heads = [page.get_text_bounded(0, 795, 595, 842) for page in pages]
    for block in (block for monograph in read for block in monograph["blocks"] if block["kind"] == "Paragraph"):
        start = 0
        for place in block["places"]:
            number, (left, top, right, bottom) = place["origin"]["physical_page"] - 1, place["origin"]["bbox"]
            assert place["pages"]["first"] == place["pages"]["last"]
            assert str(place["pages"]["first"]) in heads[number].split()
            words = re.findall(r"[^\W\d]{3,}", block["text"].encode()[start : place["end"]].decode())
            boxed = letters(pages[number].get_text_bounded(left, 842 - bottom, right, 842 - top))
            assert all(letters(word) in boxed.replace("Ð", "Đ") for word in words[:1] + words[-1:]), block["text"]
            start = place["end"]


def test_signs_powers_and_rows_are_read(invented):
    _, _, [monograph] = invented
    texts = [block["text"] for block in monograph["blocks"]]
    assert monograph["title"] == "ALFAMYCIN (Thuốc thử)"
    assert "Trẻ em ≥ 6 tuổi: Uống 10 mg/m2 mỗi ngày nếu bạch cầu trên 3 × 10⁹/lít." in texts
    assert "Sốt: Liều đầu: 15 mg; Liều duy trì: 20 mg" in texts
    assert texts[-1] == "Để ở nhiệt độ ≤ 25 °C."


def test_what_cannot_be_read_is_quarantined_with_its_crop(invented):
    folder, report, _ = invented
    assert [item["reason"] for item in report["quarantined"]] == ["figure", "figure", "broken_table"]
    for item in report["quarantined"]:
        name = f"crops/{item['origin']['block_id']}.png"
        assert Image.open(folder / "book.pack.images" / name).convert("L").getextrema() == (0, 255)
        assert name in (folder / "book.pack.report.html").read_text()
    assert Image.open(folder / "book.pack.images/pages/1.png").size == (1190, 1684)


def test_a_verify_pdf_reply_carries_a_box_and_a_crop(invented):
    folder, *_ = invented
    reply = json.loads(run("ask", "Tương tác thuốc của alfamycin", "--pack", folder / "book.pack", "--json").stdout)
    [cited] = [citation for citation in reply["citations"] if citation["source_crop"]]
    assert (reply["decision"], cited["printed_page_start"], len(cited["bbox"])) == ("verify_pdf", 200, 4)
    assert (folder / f"book.pack.images/crops/{cited['block_id']}.png").exists()
    assert "777" not in json.dumps([reply["answer"], reply["blocks"], cited["evidence_text"]])


def spoil(kind, good, bad):
    if kind == "cut short":
        bad.write_bytes(good.read_bytes()[:-3000])
    elif kind == "password":
        pikepdf.open(good).save(bad, encryption=pikepdf.Encryption(user="secret", owner="secret"))
    elif kind == "no text layer":
        pypdfium2.PdfDocument(good)[0].render(scale=0.5).to_pil().save(bad)
    elif kind == "damaged":
        bad.write_bytes(b"%PDF-1.7\nnothing\n%%EOF")
    else:
        bad.write_text("<html>Not found</html>")


@pytest.mark.parametrize("cause", ["cut short", "password", "no text layer", "damaged", "not a PDF"])
def test_a_bad_pdf_is_refused_and_the_old_pack_stays(invented, cause, tmp_path):
    folder, *_ = invented
    spoil(cause, folder / "book.pdf", tmp_path / "bad.pdf")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    done = run("ingest", tmp_path / "bad.pdf", "--out", folder / "book.pack")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_a_pdf_padded_with_zeros_is_not_cut_short(invented, tmp_path):
    folder, _, expected = invented
    (tmp_path / "padded.pdf").write_bytes((folder / "book.pdf").read_bytes() + bytes(4096))
    assert ingest(tmp_path / "padded.pdf", tmp_path / "x", "--no-images")[1] == expected


def test_out_never_replaces_a_source(invented):
    folder, *_ = invented
    assert "is not a pack" in run("ingest", folder / "book.pdf", "--out", folder / "book.pdf").stderr
    assert (folder / "book.pdf").read_bytes().startswith(b"%PDF")


@needs_samples
def test_a_leaflet_is_not_the_formulary(tmp_path):
    errors = [
        run("ingest", pdf, "--out", tmp_path / "x").stderr for pdf in sorted(Path(SAMPLES).glob("data/pdf/*.pdf"))
    ]
    assert ["does not look like the formulary" in error for error in errors] == [True, False, True]
    assert "scan" in errors[1]
