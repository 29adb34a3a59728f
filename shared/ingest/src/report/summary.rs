//! The report in a few lines, for a terminal.

use duocthu_core::formulary::{Pages, Quarantine};

use super::{Noted, Report};

/// Of each kind of finding. The page has them all.
const MOST_SHOWN: usize = 8;

impl Report {
    pub fn summary(&self) -> String {
        let mut counts =
            format!("Monographs: {}. Passages: {}. Brands: {}.", self.monographs, self.passages, self.brands);
        for (name, count) in [("Listed interactions", self.interactions), ("Corrected", self.corrected)] {
            counts.extend((count > 0).then(|| format!(" {name}: {count}.")));
        }
        let noted = |item: &Noted| format!("{}{}: {}", item.file, place(item.pages), item.message);
        let lists = [
            list("Quarantined", &self.quarantined, |item| {
                format!("{}{}: {}", item.drug_id, place(item.pages), cause(item.reason))
            }),
            list("Doubtful", &self.doubtful, noted),
            list("Skipped", &self.skipped, noted),
            list("Missing sections", &self.missing_sections, |item| {
                let titles: Vec<_> = item.sections.iter().map(|section| section.title()).collect();
                format!("{}: {}", item.drug_id, titles.join(", "))
            }),
            list("Brands claimed by several drugs", &self.clashing_brands, |item| {
                format!("{}: {}", item.brand, item.drugs.join(", "))
            }),
        ];
        // A source's text must not reach the terminal as commands.
        (counts + &lists.concat()).replace(|c: char| c.is_control() && c != '\n', " ")
    }
}

fn list<T>(title: &str, items: &[T], show: impl Fn(&T) -> String) -> String {
    if items.is_empty() {
        return String::new();
    }
    let more = (items.len() > MOST_SHOWN).then(|| format!("and {} more", items.len() - MOST_SHOWN));
    let lines: Vec<String> = items.iter().take(MOST_SHOWN).map(show).chain(more).collect();
    format!("\n\n{title}: {}\n  {}", items.len(), lines.join("\n  "))
}

fn place(pages: Option<Pages>) -> String {
    match pages {
        Some(Pages { first, last }) if first == last => format!(", p. {first}"),
        Some(Pages { first, last }) => format!(", pp. {first}-{last}"),
        None => String::new(),
    }
}

fn cause(reason: Quarantine) -> &'static str {
    match reason {
        Quarantine::BrokenTable => "a table that does not read cleanly",
        Quarantine::Figure => "a formula or a figure",
        Quarantine::LostDash => "a range without its dash",
        Quarantine::LostSign => "a lost sign or decimal comma",
        Quarantine::OutOfLine => "an amount far out of line with its neighbours",
        Quarantine::AboveAdultMaximum => "a child's dose far above the adult maximum",
    }
}
