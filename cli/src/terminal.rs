//! Lays a reply out for a terminal.

use std::io;

use console::{Style, Term};
use duocthu_core::reply::{Block, BlockKind, Reply};

use crate::output;

/// Longer lines are hard to read, however wide the window.
const WIDEST: usize = 110;
const INDENT: &str = "  ";

#[derive(Clone, Copy)]
pub enum Choices {
    /// As the messages to ask next.
    Listed,
    /// As `/1`, `/2`, for a conversation.
    Numbered,
}

pub fn show(reply: &Reply, json: bool, choices: Choices) -> io::Result<()> {
    if json {
        return output::json(reply);
    }
    show_blocks(&reply.blocks)?;
    let is_said = |text: &String| reply.blocks.iter().any(|block| block.text.contains(text));
    for notice in reply.notices.iter().filter(|notice| !is_said(&notice.text)) {
        paragraph(&notice.text, "", &Style::new().yellow())?;
    }
    if !reply.quick_replies.is_empty() {
        output::line("")?;
    }
    for (number, choice) in (1..).zip(&reply.quick_replies) {
        let line = match choices {
            Choices::Listed => format!("› {}", choice.message),
            Choices::Numbered => format!("/{number} {}", choice.label),
        };
        paragraph(&line, "", &Style::new().cyan())?;
    }
    Ok(())
}

pub fn show_blocks(blocks: &[Block]) -> io::Result<()> {
    for (position, block) in blocks.iter().enumerate() {
        let plain = Style::new();
        let (style, indent) = match block.kind {
            BlockKind::Heading => (plain.bold().underlined(), ""),
            BlockKind::Urgent => (plain.red().bold(), ""),
            BlockKind::Warning => (plain.red(), INDENT),
            BlockKind::Quarantine | BlockKind::HospitalNotice => (plain.yellow(), INDENT),
            BlockKind::Calculation => (plain.green(), INDENT),
            BlockKind::Source => (plain.dim(), INDENT),
            BlockKind::Note => (plain, ""),
            BlockKind::Quote | BlockKind::Dose | BlockKind::Claim => (plain, INDENT),
        };
        if position > 0 && block.stands_apart_from(&blocks[position - 1]) {
            output::line("")?;
        }
        paragraph(&block.title, "", &style.clone().bold())?;
        paragraph(&block.text, indent, &style)?;
    }
    Ok(())
}

/// Wraps only for a terminal, so that a pipe gets whole sentences.
fn paragraph(text: &str, indent: &str, style: &Style) -> io::Result<()> {
    let width = Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| usize::from(columns).min(WIDEST));
    // Text from a source or a user must not drive the terminal.
    let text: String = text.chars().filter(|letter| *letter == '\n' || !letter.is_control()).collect();
    let options = textwrap::Options::new(width).initial_indent(indent).subsequent_indent(indent);
    let lines = text.lines().flat_map(|line| textwrap::wrap(line, &options));
    lines.into_iter().try_for_each(|line| output::line(&style.apply_to(line).to_string()))
}
