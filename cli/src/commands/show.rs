//! `duocthu show`.

use anyhow::bail;
use duocthu_api::MonographView;
use duocthu_core::formulary::{DrugRef, Formulary, LABEL_SEPARATOR, Named, Pages};
use duocthu_core::reply::{Block, BlockKind, NoticeCode};
use duocthu_core::{understand, wording};

use crate::{Global, Outcome, input, output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A generic name, a brand or a drug id
    drug: String,
    /// A section's key (chong_chi_dinh) or its name (chống chỉ định, CCĐ)
    section: Option<String>,
}

pub fn run(args: &Args, global: &Global) -> anyhow::Result<Outcome> {
    let formulary = global.formulary()?;
    let drug = formulary.drug(&named(&formulary, &args.drug)?)?;
    let mut view = MonographView::of(&formulary, &drug.monograph)?;
    for section in &mut view.sections {
        section.passages.retain(|shown| drug.passages().any(|own| own.id == shown.chunk_id));
    }
    if let Some(wanted) = args.section.as_deref().map(input::section).transpose()? {
        view.sections.retain(|section| section.key == wanted);
        anyhow::ensure!(!view.sections.is_empty(), "the monograph {} has no section `{}`", view.name, wanted.key());
    }
    if global.json {
        output::json(&view)?;
    } else {
        terminal::show_blocks(&blocks(&view, &drug.named))?;
    }
    Ok(Outcome::Done)
}

fn named(formulary: &Formulary, name: &str) -> anyhow::Result<DrugRef> {
    let unknown = match formulary.resolve(name)? {
        Some(Named::Drug(drug)) => return Ok(drug),
        Some(Named::Unknown(unknown)) => Some(unknown),
        _ => understand::read(formulary, name)?.frame.unknown_drugs.pop(),
    };
    match unknown.map(|unknown| unknown.candidates).unwrap_or_default().as_slice() {
        [] => bail!("no monograph is named `{name}`; try `duocthu complete`"),
        candidates => bail!("no one monograph is named `{name}`; did you mean {}?", candidates.join(" or ")),
    }
}

fn blocks(view: &MonographView, drug: &DrugRef) -> Vec<Block> {
    let block =
        |kind, title: &str, text: &str| Block { kind, title: title.into(), text: text.into(), citations: Vec::new() };
    let mut blocks = Vec::new();
    for section in &view.sections {
        blocks.push(block(BlockKind::Heading, &wording::lookup::heading(drug, section.title), ""));
        blocks
            .extend(section.notices.iter().map(|notice| block(BlockKind::HospitalNotice, &notice.date, &notice.text)));
        let mut above = String::new();
        for passage in &section.passages {
            let labels = passage
                .member
                .iter()
                .chain(&passage.labels)
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(LABEL_SEPARATOR);
            let title = match labels.as_str() {
                same if same == above => "",
                // With no title it would be read under the labels above.
                "" => section.title,
                own => own,
            };
            let pages = wording::pages(Pages { first: passage.printed_page_start, last: passage.printed_page_end });
            blocks.push(match passage.quarantined {
                true => block(BlockKind::Quarantine, title, &passage.text),
                false => block(BlockKind::Quote, title, &format!("{} ({pages})", passage.text)),
            });
            above = labels;
        }
    }
    blocks.push(block(BlockKind::Source, wording::lookup::SOURCE, &view.source.edition));
    blocks.extend(
        view.source.demo.then(|| block(BlockKind::Warning, "", wording::turn::notice(NoticeCode::DemoFormulary))),
    );
    blocks
}
