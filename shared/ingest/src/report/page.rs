//! The report as one page without scripts, which opens from the disk.

use duocthu_core::formulary::source::Origin;
use duocthu_core::formulary::{Pages, Quarantine};
use duocthu_core::wording::{pages, quarantine_cause};

use super::{Noted, Quarantined, Report, wording};
use crate::endings::LOST_TEXT;

impl Report {
    /// `images` is the name of the folder of page images beside the page, if they were written.
    pub fn page(&self, images: Option<&str>) -> String {
        let images = images.map(|name| name.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>());
        let images = images.as_deref();
        let noted = |items: &[Noted]| items.iter().map(|item| note(item, images)).collect::<Vec<_>>();
        let missing = self.missing_sections.iter().map(|item| {
            let titles: Vec<_> = item.sections.iter().map(|section| section.title()).collect();
            row(&[&item.drug_id, &titles.join(", ")])
        });
        let parts: [(_, Vec<String>); 6] = [
            (wording::QUARANTINED, self.quarantined.iter().map(|item| quarantined(item, images)).collect()),
            (wording::DOUBTFUL, noted(&self.doubtful)),
            (wording::SKIPPED, noted(&self.skipped)),
            (wording::MISSING, missing.collect()),
            (
                wording::CLASHES,
                self.clashing_brands.iter().map(|item| row(&[&item.brand, &item.drugs.join(", ")])).collect(),
            ),
            (
                wording::DRUGS,
                self.drugs.iter().map(|item| row(&[&item.title, &place(item.pages), &item.drug_id])).collect(),
            ),
        ];
        let (mut links, mut body) = (String::new(), String::new());
        for (number, ([title, meaning], items)) in parts.iter().enumerate() {
            let title = format!("{title} ({})", items.len());
            let items = match items.concat() {
                none if none.is_empty() => format!("<p>{}</p>", wording::NOTHING),
                rows if rows.starts_with("<tr>") => format!("<table>{rows}</table>"),
                articles => articles,
            };
            links += &format!("<a href=\"#part-{number}\">{title}</a>");
            body += &format!("<h2 id=\"part-{number}\">{title}</h2>\n<p>{meaning}</p>\n{items}\n");
        }
        format!(
            "<!doctype html>\n<html lang=\"vi\"><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title><style>{style}</style>\n\
             <main><h1>{title}</h1><p>{edition}</p><p>{guide}</p><nav>{links}</nav>\n{body}</main></html>\n",
            title = wording::TITLE,
            style = include_str!("page.css"),
            edition = escape(&self.edition),
            guide = wording::GUIDE,
        )
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn place(printed: Option<Pages>) -> String {
    printed.map_or_else(|| wording::NO_PAGE.to_owned(), pages)
}

fn row(cells: &[&str]) -> String {
    format!("<tr>{}</tr>\n", cells.iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect::<String>())
}

fn article(title: &str, body: &str) -> String {
    let tick = format!("<label><input type=\"checkbox\"> {}</label>", wording::CHECKED);
    format!("<article>{tick}<h3>{}</h3>{body}</article>\n", escape(title))
}

fn crop(origin: Option<&Origin>, images: Option<&str>) -> String {
    let Some((origin, folder)) = origin.zip(images) else { return String::new() };
    format!(
        "<img loading=\"lazy\" alt=\"{}\" src=\"{folder}/crops/{}.png\"><p><a href=\"{folder}/pages/{}.png\">{}</a></p>",
        wording::CROP,
        escape(&origin.block_id),
        origin.physical_page,
        wording::WHOLE_PAGE,
    )
}

fn note(item: &Noted, images: Option<&str>) -> String {
    let body = format!("<p>{}</p>{}", escape(&wording::remark(&item.remark)), crop(item.origin.as_ref(), images));
    article(&format!("{} · {}", item.file, place(item.pages)), &body)
}

fn quarantined(item: &Quarantined, images: Option<&str>) -> String {
    let body = format!(
        "<p>{}</p><blockquote>{}</blockquote>{}<details><summary>{}</summary><pre>{}</pre></details>",
        wording::because(quarantine_cause(item.reason)),
        escape(&item.text),
        crop(item.origin.as_ref(), images),
        wording::TEMPLATE,
        escape(&template(item)),
    );
    article(&format!("{} · {} · {}", item.drug_id, item.section.title(), place(item.pages)), &body)
}

/// A JSON string is a TOML string too.
fn template(item: &Quarantined) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let entry =
        |kind: &str, find: &str| format!("[[{kind}]]\ndrug = {}\nfind = {}", quoted(&item.drug_id), quoted(find));
    if matches!(item.reason, Quarantine::BrokenTable | Quarantine::Figure) {
        let opening: Vec<&str> = item.text.split(' ').take(12).collect();
        return format!(
            "# {}\n{}\nreplace = \"\"\"\n\"\"\"",
            wording::ROW_BY_ROW,
            entry("rewrite", &opening.join(" "))
        );
    }
    let text = item.text.strip_suffix(LOST_TEXT).unwrap_or(&item.text);
    let (mend, release) = (entry("mend", text), entry("release", text));
    // Ingest refuses each half until it is filled in, so that pasting alone serves no damaged number.
    let (wrong, right) = (wording::IF_WRONG, wording::IF_RIGHT);
    format!("# {wrong}\n{mend}\nreplace = {}\n\n# {right}\n{release}\nchecked_by = \"\"", quoted(text))
}
