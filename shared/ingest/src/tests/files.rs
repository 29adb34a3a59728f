use std::fs;
use std::path::{Path, PathBuf};

use duocthu_core::formulary::{Book, pack};

use crate::report::Report;
use crate::{DEMO, Gathered, IngestError, Remark, Sources, gather, no_pdf};

fn gather_folder(files: &[(&str, &[u8])]) -> Result<Gathered, IngestError> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    gather_paths(vec![folder.path().to_owned()])
}

fn gather_paths(paths: Vec<PathBuf>) -> Result<Gathered, IngestError> {
    gather(&Sources { paths, ..Sources::default() }, &mut no_pdf, &|_, _| ())
}

fn book(bytes: &[u8]) -> Book {
    gather_folder(&[("book.md", bytes)]).unwrap().book
}

#[test]
fn the_demo_reads_without_a_remark() {
    let Gathered { book, notes } = gather_folder(&[("demo.md", DEMO.as_bytes())]).unwrap();
    assert_eq!(book.monographs.len(), DEMO.matches("Tên chung quốc tế").count());
    assert_eq!(notes, []);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "---\npages: 7-8\n---\n# ALFAMYCIN\n\n# Chỉ định\n\nViêm *họng*.\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let decomposed = text.replace('ê', "e\u{302}").replace('ị', "i\u{323}");
    for saved in [windows.as_bytes(), &wide, decomposed.as_bytes()] {
        assert_eq!(book(saved), book(text.as_bytes()));
    }
}

#[test]
fn a_monograph_runs_on_from_one_page_file_to_the_next() {
    let first = "# ALFAMYCIN\n\n# Chỉ định\n\nViêm họng và";
    let rest = "viêm mũi.\n\n# Thận trọng\n\nGià.";
    let files = [("page_10.md", rest.as_bytes()), ("page_9.md", first.as_bytes()), ("README.md", b"# Notes")];
    let Gathered { book, notes } = gather_folder(&files).unwrap();
    assert_eq!(super::texts(&book.monographs[0].blocks), ["Viêm họng và viêm mũi.", "Già."]);
    assert_eq!(notes.into_iter().map(|note| note.remark).collect::<Vec<_>>(), [Remark::NoMonograph]);
}

#[test]
fn of_two_copies_the_fuller_is_kept() {
    let cut = "# ALFAMYCIN\n\n# Chỉ định\n\nHo.";
    let whole = format!("{cut}\n\n# Thận trọng\n\nGià.");
    let Gathered { book, notes } =
        gather_folder(&[("page_1.md", cut.as_bytes()), ("page_1_2.md", whole.as_bytes())]).unwrap();
    assert_eq!((book.monographs.len(), book.monographs[0].blocks.len()), (1, 2));
    assert!(matches!(notes[0].remark, Remark::Second { .. }));
}

#[test]
fn a_bad_source_is_refused_with_its_cause() {
    for (name, bytes, cause) in [
        ("a.md", "# ALFAMYCIN\n\n# Chỉ định\n\nHo.".as_bytes(), "pages: 1118-1122"),
        ("a.md", b"", "no monograph"),
        ("a.md", b"Ch\xe8 \xaeinh", "not UTF-8"),
        ("a.txt", b"x", "no .md or .pdf"),
    ] {
        let error = gather_folder(&[(name, bytes)]).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(gather_paths(vec!["absent.md".into()]).err().unwrap().to_string().starts_with("absent.md: cannot read it"));
}

#[test]
fn the_report_page_shows_source_text_as_text() {
    let book = book("<!-- page 7 -->\n# ALFAMYCIN\n\n# Chỉ định\n\n| <script>x</script> | |".as_bytes());
    let page = Report::new(&book, Vec::new(), pack::build(&book, &|| ()).unwrap().report).page(None);
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("tr. 7"));
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn the_samples_read_cleanly_and_stay_within_their_pages() {
    let data = Path::new(&std::env::var("DUOCTHU_SAMPLES").unwrap()).join("data");
    let Gathered { book, notes } = gather_paths(vec![data.join("book")]).unwrap();
    assert_eq!((book.monographs.len(), notes), (16, vec![]));
    assert_eq!(pack::build(&book, &|| ()).unwrap().report.missing_sections, []);
    for block in book.monographs.iter().flat_map(|monograph| &monograph.blocks) {
        assert!(!["QGVN", "<su", "$", "*:"].iter().any(|mark| block.text.contains(mark)), "{}", block.text);
    }
    let unsplit = gather_paths(vec![data.join("unsplit")]).unwrap().book.monographs;
    let spans: Vec<_> =
        unsplit.iter().map(|one| crate::assemble::pages_of(one).map(|pages| (pages.first, pages.last))).collect();
    assert_eq!(spans, [Some((187, 188)), Some((188, 191))]);
}

#[test]
fn a_last_sentence_that_breaks_off_in_a_dose_is_quarantined_and_reported() {
    let ending = |section: &str, text: &str| {
        let text = format!("<!-- page 7 -->\n# ALFAMYCIN\n\n# Chỉ định\n\nHo.\n\n# {section}\n\n{text}");
        let Gathered { book, notes } = gather_folder(&[("cut.md", text.as_bytes())]).unwrap();
        let held = pack::build(&book, &|| ()).unwrap().report.quarantined;
        (held.len(), notes.into_iter().map(|note| note.remark).collect::<Vec<_>>())
    };
    let cut = |opening: &str| vec![Remark::CutShort { title: "ALFAMYCIN".into(), opening: opening.into() }];
    let dosing = "Liều lượng và cách dùng";
    assert_eq!(ending(dosing, "Uống 5 mg. *Trẻ em:* Uống 2"), (1, cut("Trẻ em: Uống 2")));
    assert_eq!(ending("Quá liều và xử trí", "Tiêm 5 mg, tối"), (1, cut("Tiêm 5 mg, tối")));
    assert_eq!(ending(dosing, "Uống 5 mg."), (0, vec![Remark::EndsInDosing("ALFAMYCIN".into())]));
    assert_eq!(ending("Tên thương mại", "Alfax 5 mg"), (0, vec![]));
}

#[test]
fn a_monograph_past_the_limits_is_left_out_and_named() {
    let monograph = |title: &str, text: &str| format!("# {title}\n\nTên chung quốc tế: X.\n\n# Chỉ định\n\n{text}\n\n");
    for text in ["Ho khan. ".repeat(3_500), "Ho.\n\n".repeat(8_200)] {
        let alone = format!("<!-- page 7 -->\n{}", monograph("ALFAMYCIN", &text));
        let error = gather_folder(&[("a.md", alone.as_bytes())]).err().unwrap().to_string();
        assert!(error.contains("ALFAMYCIN is past the limit"), "{error}");
        let Gathered { book, notes } =
            gather_folder(&[("a.md", (alone + &monograph("BETAMYCIN", "Ho.")).as_bytes())]).unwrap();
        assert_eq!((book.monographs.len(), &notes[0].remark), (1, &Remark::Oversized("ALFAMYCIN".into())));
    }
}
