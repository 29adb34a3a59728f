//! The operator's lists of brands and of interactions, as CSV.

mod ingredients;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use duocthu_core::formulary::{BrandRow, OfficialList, OfficialRow};
use sheet::{Column, Sheet};

use crate::text_file::{self, MB};
use crate::{Note, Remark};

const LARGEST_LIST: u64 = 200 * MB;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ListError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Text(#[from] text_file::Fault),
    #[error("it is not CSV: {0}")]
    Malformed(#[from] csv::Error),
    #[error("no header row names the columns {0}")]
    NoHeader(String),
    #[error("it has a header but no rows")]
    NoRows,
    #[error("no row has both a brand and an ingredient")]
    NoProducts,
    #[error("line {0} has more cells than the header; put quotes around a cell that holds the separator")]
    ExtraCells(u64),
    #[error("a quote opened on line {0} is never closed")]
    OpenQuote(u64),
    #[error("line {0} names only one of its two drugs")]
    HalfPair(u64),
}

const BRAND: Column = &[
    "brand",
    "biệt dược",
    "tên biệt dược",
    "tên thương mại",
    "brand name",
    "trade name",
    "tên thuốc",
    "drug name",
    "tên sản phẩm",
    "product name",
    "product",
];
const GENERIC: Column = &[
    "generic",
    "hoạt chất",
    "tên hoạt chất",
    "generic name",
    "active ingredient",
    "active ingredients",
    "hoạt chất chính",
    "hoạt chất hàm lượng",
    "thành phần",
    "ingredient",
    "ingredients",
    "tên gốc",
    "inn",
];
const STRENGTH: Column = &["strength", "hàm lượng", "nồng độ hàm lượng", "hàm lượng nồng độ", "nồng độ"];

const FIRST_DRUG: Column =
    &["hoạt chất 1", "drug 1", "thuốc 1", "hoạt chất a", "thuốc a", "drug a", "ingredient 1", "active ingredient 1"];
const SECOND_DRUG: Column =
    &["hoạt chất 2", "drug 2", "thuốc 2", "hoạt chất b", "thuốc b", "drug b", "ingredient 2", "active ingredient 2"];
const NUMBER: Column = &["stt", "tt", "số thứ tự", "no", "number"];
const MECHANISM: Column = &["cơ chế", "cơ chế tương tác", "mechanism"];
const CONSEQUENCE: Column = &["hậu quả", "hậu quả tương tác", "hậu quả của tương tác", "consequence", "effect"];
const MANAGEMENT: Column = &["xử trí", "cách xử trí", "xử trí tương tác", "xử lý", "khuyến cáo", "management"];

/// A brand list or a product registry. A row without a name or an ingredient says nothing, and is left out.
pub fn read_brands(path: &Path) -> Result<Vec<BrandRow>, ListError> {
    Ok(read_brands_noting(path)?.0)
}

/// Also says which rows were left out, since a spreadsheet saves a merged cell in its first row only.
pub(crate) fn read_brands_noting(path: &Path) -> Result<(Vec<BrandRow>, Option<Note>), ListError> {
    read(path, &[BRAND, GENERIC], |sheet| {
        let [brand, generic, strength] = [BRAND, GENERIC, STRENGTH].map(|column| sheet.find(column));
        let (mut products, mut halves) = (Vec::new(), Vec::new());
        for row in &sheet.rows {
            let (ingredients, strengths) = ingredients::read(row.lines(generic), row.lines(strength));
            match (row.lines(brand).is_empty(), ingredients.is_empty()) {
                (false, false) => products.push(BrandRow { brand: row.text(brand), ingredients, strengths }),
                (true, true) => {}
                _ => halves.push(row.line),
            }
        }
        let remark = halves.first().map(|&line| Remark::HalfRows { rows: halves.len(), line });
        let note = remark.map(|remark| Note { file: path.to_owned(), ..remark.on(None) });
        if products.is_empty() { Err(Fault::NoProducts) } else { Ok((products, note)) }
    })
}

/// An official list of interactions. Its title is what stands above its header, or else the file's name.
pub fn read_interactions(path: &Path) -> Result<OfficialList, ListError> {
    read(path, &[FIRST_DRUG, SECOND_DRUG], |sheet| {
        let [number, a, b, mechanism, consequence, management] =
            [NUMBER, FIRST_DRUG, SECOND_DRUG, MECHANISM, CONSEQUENCE, MANAGEMENT].map(|column| sheet.find(column));
        let pairs = sheet.rows.iter().filter(|row| !row.lines(a).is_empty() || !row.lines(b).is_empty());
        let rows = pairs.zip(1..).map(|(row, place)| {
            if row.lines(a).is_empty() || row.lines(b).is_empty() {
                return Err(Fault::HalfPair(row.line));
            }
            Ok(OfficialRow {
                number: row.lines(number).split(['.', ',']).next().and_then(|n| n.parse().ok()).unwrap_or(place),
                a: row.text(a),
                b: row.text(b),
                mechanism: row.text(mechanism),
                consequence: row.text(consequence),
                management: row.text(management),
            })
        });
        let file_name = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(OfficialList { title: sheet.title.clone().unwrap_or_else(file_name), rows: rows.collect::<Result<_, _>>()? })
    })
}

fn read<T>(path: &Path, needed: &[Column], take: impl Fn(&Sheet) -> Result<T, Fault>) -> Result<T, ListError> {
    let list =
        text_file::open(path, LARGEST_LIST).map_err(Fault::from).and_then(|text| take(&Sheet::read(&text, needed)?));
    list.map_err(|fault| ListError { path: path.to_owned(), fault })
}
