//! Finds a pair's rows in the operator's official list.

use rustc_hash::FxHashMap;

use super::Party;
use crate::clinical::classes::{ingredient_key, is_member, is_slip};
use crate::formulary::{Formulary, Named, OfficialList, PackError, names};

/// The official list, by the names in its cells.
#[derive(Debug, Default)]
pub struct OfficialIndex {
    cells: Vec<Cell>,
    /// The places of the rows that join two cells, the lower cell first.
    rows: FxHashMap<(usize, usize), Vec<usize>>,
}

/// "Lopinavir/ritonavir (ritonavir)" is a product of two ingredients, listed because of one.
#[derive(Debug)]
struct Cell {
    ingredients: Vec<Spelling>,
    /// The place of the ingredient that makes the row apply.
    cause: usize,
}

#[derive(Debug)]
struct Spelling {
    /// As written, and with the spaces that broke it taken out.
    keys: [String; 2],
    /// It is no drug that we know, so it may be a misprint.
    strange: bool,
}

impl OfficialIndex {
    pub fn of(formulary: &Formulary) -> Result<&Self, PackError> {
        if let Some(index) = formulary.official_index.get() {
            return Ok(index);
        }
        let index = formulary.official_list()?.map(|list| Self::build(formulary, list)).transpose()?;
        Ok(formulary.official_index.get_or_init(|| index.unwrap_or_default()))
    }

    fn build(formulary: &Formulary, list: &OfficialList) -> Result<Self, PackError> {
        let (mut index, mut numbers) = (Self::default(), FxHashMap::default());
        for (place, row) in list.rows.iter().enumerate() {
            for text in [&row.a, &row.b] {
                if !numbers.contains_key(text) {
                    numbers.insert(text, index.cells.len());
                    index.cells.push(Cell::read(formulary, text)?);
                }
            }
            let (a, b) = (numbers[&row.a], numbers[&row.b]);
            index.rows.entry((a.min(b), a.max(b))).or_default().push(place);
        }
        Ok(index)
    }

    /// The cells that stand for a party, each with whether the party's product has all of the cell's ingredients.
    pub fn cells_of(&self, party: &Party, all: &[Party]) -> Vec<(usize, bool)> {
        let in_product = |spelling: &Spelling| all.iter().any(|p| p.product == party.product && spelling.names(p));
        let applies = |cell: &Cell| cell.ingredients.get(cell.cause).is_some_and(|cause| cause.names(party));
        let cells = self.cells.iter().enumerate().filter(|(_, cell)| applies(cell));
        cells.map(|(number, cell)| (number, cell.ingredients.iter().all(in_product))).collect()
    }

    /// The places of the rows that join two parties' cells. Rows for their very products hide those for others.
    pub fn rows(&self, first: &[(usize, bool)], second: &[(usize, bool)]) -> Vec<usize> {
        let mut found: Vec<(usize, bool)> = Vec::new();
        for (&(a, whole_a), &(b, whole_b)) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            let rows = self.rows.get(&(a.min(b), a.max(b))).into_iter().flatten();
            found.extend(rows.map(|&row| (row, whole_a && whole_b)));
        }
        let any_whole = found.iter().any(|(_, whole)| *whole);
        let mut rows: Vec<_> = found.into_iter().filter(|(_, whole)| *whole == any_whole).map(|(row, _)| row).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Cell {
    fn read(formulary: &Formulary, text: &str) -> Result<Self, PackError> {
        let (product, bracket) = text.split_once('(').unwrap_or((text, ""));
        let (required, _optional) = product.split_once("+/-").unwrap_or((product, ""));
        let parts = required.split(['/', '+']).filter(|part| !part.trim().is_empty());
        let ingredients = parts.map(|part| Spelling::read(formulary, part)).collect::<Result<Vec<_>, _>>()?;
        let cause = solid_key(bracket);
        let named = ingredients.iter().position(|part| part.keys[1] == cause || is_slip(&part.keys[1], &cause));
        // With no cause in brackets, a product goes by its first ingredient: the second is often a booster.
        Ok(Self { ingredients, cause: named.unwrap_or(0) })
    }
}

impl Spelling {
    fn read(formulary: &Formulary, name: &str) -> Result<Self, PackError> {
        let solid: String = name.split_whitespace().collect();
        let known = is_member(name) || is_member(&solid) || matches!(formulary.resolve(name)?, Some(Named::Drug(_)));
        Ok(Self { keys: [ingredient_key(name), solid_key(name)], strange: !known })
    }

    fn names(&self, party: &Party) -> bool {
        let is_slip_of = |key: &String| self.strange && party.is_established() && is_slip(&self.keys[1], key);
        party.identity.keys.iter().any(|key| self.keys.contains(key) || is_slip_of(key))
    }
}

fn solid_key(name: &str) -> String {
    names::key(&name.split_whitespace().collect::<String>())
}
