//! Pages drawn by hand, for layouts that the test typesetters don't make.

use duocthu_ingest::{Piece, Style};
use hayro::kurbo::Rect;

use super::arrange;
use crate::ink::{Ink, Word};
use crate::{numbers, paragraphs};

/// Each letter is 5 points wide, so this fills a column of 250.
const FULL: &str = "aaaa bbbb cccc dddd eeee ffff gggg hhhh iiii jjjjj";

struct Page(Ink);

impl Page {
    fn new() -> Self {
        Self(Ink { page: Rect::new(0.0, 0.0, 600.0, 800.0), ..Ink::default() }).text(40.0, 30.0, "102 Alfa DTQGVN 2")
    }

    fn text(mut self, mut left: f64, baseline: f64, text: &str) -> Self {
        for word in text.split(' ') {
            let right = left + 5.0 * word.chars().count() as f64;
            let style = Style::default();
            self.0.words.push(Word {
                text: word.into(),
                left,
                right,
                baseline,
                size: 10.0,
                style,
                raised: false,
                spaced: true,
            });
            left = right + 5.0;
        }
        self
    }

    /// Full lines that go on, and a short one that ends the paragraph.
    fn paragraph(self, left: f64, top: f64, name: &str) -> Self {
        let page = self.text(left, top, &format!("{name:x<4}{}", &FULL[4..]));
        (1..4).fold(page, |page, line| page.text(left, top + 12.0 * f64::from(line), FULL)).text(
            left,
            top + 48.0,
            "end.",
        )
    }

    fn rows(self, xs: &[f64], rows: &[(f64, &[&str])]) -> Self {
        let cells = rows.iter().flat_map(|(y, cells)| xs.iter().zip(*cells).map(move |(x, cell)| (*x, *y, *cell)));
        cells.filter(|(.., cell)| !cell.is_empty()).fold(self, |page, (x, y, cell)| page.text(x, y, cell))
    }

    fn grid(mut self, xs: &[f64], ys: &[f64]) -> Self {
        self.0.rules.extend(xs.iter().map(|&x| Rect::new(x, ys[0], x, ys[ys.len() - 1])));
        self.0.rules.extend(ys.iter().map(|&y| Rect::new(xs[0], y, xs[xs.len() - 1], y)));
        self
    }

    fn read(self) -> Vec<String> {
        let sheet = arrange(self.0);
        let printed = numbers::printed(&[sheet.number]);
        assert_eq!(printed[0].map(|pages| pages.first), Some(102));
        let show = |piece: &Piece| match piece {
            Piece::Text(text, _) => text.as_str().split(' ').next().unwrap().to_owned(),
            Piece::Figure(_) => "figure".to_owned(),
            Piece::Gap => "gap".to_owned(),
            Piece::Table(table) if table.irregular => "irregular".to_owned(),
            Piece::Table(table) => {
                let row = |row: &Vec<duocthu_ingest::Styled>| {
                    row.iter().map(|cell| cell.tidy().as_str().to_owned()).collect::<Vec<_>>().join("|")
                };
                table.rows.iter().map(row).collect::<Vec<_>>().join(" / ")
            }
        };
        paragraphs::document(vec![sheet], &printed, 0).pieces.iter().map(show).collect()
    }
}

#[test]
fn a_table_across_both_columns_parts_those_above_from_those_below() {
    let page = Page::new()
        .paragraph(310.0, 300.0, "Four")
        .paragraph(40.0, 300.0, "Thre")
        .paragraph(310.0, 60.0, "Twoo")
        .paragraph(40.0, 60.0, "Onee");
    let page = page
        .grid(&[40.0, 300.0, 560.0], &[150.0, 170.0, 190.0])
        .rows(&[45.0, 305.0], &[(164.0, &["Bệnh", "Liều"]), (184.0, &["Ho", "5 mg"])]);
    assert_eq!(page.read(), ["Onee", "Twoo", "Bệnh|Liều / Ho|5 mg", "Thre", "Four"]);
}

#[test]
fn a_merged_cell_makes_a_table_irregular() {
    let mut page = Page::new().grid(&[40.0, 150.0, 290.0], &[150.0, 170.0, 210.0]);
    page.0.rules.push(Rect::new(150.0, 190.0, 290.0, 190.0));
    let page =
        page.rows(&[45.0, 155.0], &[(164.0, &["Bệnh", "Liều"]), (184.0, &["Ho", "5 mg"]), (204.0, &["", "9 mg"])]);
    assert_eq!(page.read(), ["irregular"]);
}

#[test]
fn a_table_without_rules_is_read_by_its_gaps_and_spacing() {
    let rows: [(f64, &[&str]); 4] = [
        (130.0, &["Bệnh", "Liều"]),
        (148.0, &["Ho kéo", "5 mg mỗi"]),
        (160.0, &["dài", "ngày"]),
        (178.0, &["Sốt", "9 mg"]),
    ];
    let page = Page::new().paragraph(40.0, 60.0, "Onee").rows(&[45.0, 155.0], &rows).paragraph(40.0, 200.0, "Twoo");
    assert_eq!(page.read(), ["Onee", "Bệnh|Liều / Ho kéo dài|5 mg mỗi ngày / Sốt|9 mg", "Twoo"]);
}

#[test]
fn a_fraction_with_a_typed_bar_is_a_figure() {
    let page = Page::new().paragraph(40.0, 60.0, "Onee").text(100.0, 124.0, "140 - tuổi").text(
        60.0,
        134.0,
        "Clcr = ------------",
    );
    assert_eq!(page.text(120.0, 144.0, "72").paragraph(40.0, 160.0, "Twoo").read(), ["Onee", "figure", "Twoo"]);
}

#[test]
fn an_underlined_line_is_no_fraction() {
    let mut page =
        Page::new().paragraph(40.0, 60.0, "Onee").text(40.0, 120.0, "Người lớn nặng cân:").text(40.0, 132.0, "Uống.");
    page.0.rules.push(Rect::new(40.0, 121.5, 135.0, 121.5));
    assert_eq!(page.read(), ["Onee", "Người", "Uống."]);
}

#[test]
fn a_picture_takes_the_words_on_it() {
    let mut page =
        Page::new().paragraph(40.0, 60.0, "Onee").text(100.0, 150.0, "200 mg").paragraph(40.0, 220.0, "Twoo");
    page.0.images.push(Rect::new(60.0, 120.0, 260.0, 200.0));
    assert_eq!(page.read(), ["Onee", "figure", "Twoo"]);
}

#[test]
fn a_word_printed_twice_is_read_once() {
    assert_eq!(Page::new().text(40.0, 200.0, "25").text(40.3, 200.0, "25").read(), ["25"]);
}

#[test]
fn a_scanned_page_breaks_the_text() {
    let mut page = Page::new();
    page.0.images.push(page.0.page);
    assert_eq!(page.read(), ["gap"]);
}

#[test]
fn an_underlined_label_over_a_line_as_long_is_no_fraction() {
    let mut page = Page::new().paragraph(40.0, 60.0, "Onee").text(40.0, 120.0, "Trên đường ruột");
    page.0.rules.push(Rect::new(40.0, 121.5, 115.0, 121.5));
    assert_eq!(page.text(40.0, 132.0, "Hay gặp: Nôn.").read(), ["Onee", "Trên", "Hay"]);
}

#[test]
fn a_stamp_over_running_text_takes_no_words() {
    let mut page = Page::new().paragraph(40.0, 60.0, "Onee");
    page.0.images.push(Rect::new(200.0, 50.0, 280.0, 130.0));
    assert_eq!(page.read(), ["Onee"]);
}

#[test]
fn a_page_number_close_under_the_text_is_still_its_foot() {
    let page = Page(Ink { page: Page::new().0.page, ..Ink::default() });
    assert_eq!(page.paragraph(40.0, 700.0, "Onee").text(292.0, 762.0, "102").read(), ["Onee"]);
}
