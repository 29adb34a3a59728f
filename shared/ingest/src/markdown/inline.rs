//! The marks inside a line: emphasis, escapes, HTML, LaTeX, links and images.

use super::latex;
use super::pages::{PAGE_BREAK, Pager};
use crate::{Style, Styled};

/// No tag, link or formula is longer, so an opening that never closes costs little.
const LONGEST_MARK: usize = 600;
const TAGS: &[&str] = &[
    "a", "body", "center", "code", "div", "font", "h1", "h2", "h3", "h4", "html", "li", "mark", "ol", "p", "small",
    "span", "sub", "sup", "u", "ul",
];
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("le", '≤'),
    ("ge", '≥'),
    ("nbsp", ' '),
    ("quot", '"'),
    ("apos", '\''),
    ("deg", '°'),
    ("micro", 'µ'),
    ("times", '×'),
    ("plusmn", '±'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("sup2", '²'),
];

#[derive(Default)]
pub struct Inline {
    pub text: Styled,
    pub has_formula: bool,
    pub has_image: bool,
}

enum Token<'a> {
    Text(&'a str),
    Made(String),
    Raised(&'a str),
    Formula(String),
    Image,
    /// One or two stars or underscores, which are text unless they find a partner.
    Stars {
        mark: &'a str,
        opens: bool,
        closes: bool,
    },
    Bold(bool),
    Italic(bool),
}

pub fn read(line: &str, pager: &mut Pager) -> Inline {
    let (mut read, mut style) = (Inline::default(), Style::default());
    let mut tokens = tokens(line);
    pair_stars(&mut tokens);
    let first_page = pager.position();
    for (number, token) in tokens.iter().enumerate() {
        let raised;
        let text: &str = match token {
            Token::Text(text) => text,
            // An opening left alone is markup cut by a page's end. Any other star marks a footnote.
            Token::Stars { opens: true, closes: false, mark } if number == 0 || *mark == "**" => "",
            Token::Stars { mark, .. } => mark,
            Token::Made(text) => text,
            Token::Raised(text) => {
                let after = if let Some(Token::Text(after)) = tokens.get(number + 1) { after } else { "" };
                raised = latex::superscript(read.text.as_str(), text, after);
                &raised
            }
            Token::Formula(text) => {
                read.has_formula = true;
                text
            }
            Token::Image => {
                read.has_image = true;
                ""
            }
            Token::Bold(on) => {
                style.bold = *on;
                ""
            }
            Token::Italic(on) => {
                style.italic = *on;
                ""
            }
        };
        for part in text.split_inclusive(PAGE_BREAK) {
            read.text.push(part, style, pager.spot());
            pager.pass(part);
        }
    }
    // A break inside a tag or a link's address turns the page too.
    pager.go_to(first_page);
    pager.pass(line);
    read
}

fn tokens(line: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(plain) = line[at..].find(['*', '_', '\\', '<', '&', '$', '!', '[', '~', '`']) {
        tokens.extend((plain > 0).then(|| Token::Text(&line[at..at + plain])));
        at += plain;
        let (before, rest) = (line[..at].chars().next_back(), &line[at..]);
        if rest.starts_with(['*', '_']) {
            at += stars(before, rest, &mut tokens);
        } else {
            let near = &rest[..rest.floor_char_boundary(LONGEST_MARK)];
            let (token, length) = mark(before, near).unwrap_or((Token::Text(&rest[..1]), 1));
            tokens.push(token);
            at += length;
        }
    }
    tokens.push(Token::Text(&line[at..]));
    tokens
}

fn stars<'a>(before: Option<char>, rest: &'a str, tokens: &mut Vec<Token<'a>>) -> usize {
    let star = if rest.starts_with('*') { '*' } else { '_' };
    let after = rest.trim_start_matches(star);
    let (run, after) = (&rest[..rest.len() - after.len()], after.chars().next());
    let both = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
    if run.len() > 3 || both(|c| c.is_ascii_digit()) || (star == '_' && both(char::is_alphanumeric)) {
        tokens.push(Token::Text(run));
        return run.len();
    }
    // A stop may be set in italics by itself, as in "Tiêm bắp*:*".
    let wraps_stop = rest[run.len()..].trim_start_matches(['.', ',', ';', ':', ')']).starts_with(run);
    let opens = after.is_some_and(|c| !c.is_whitespace() && (wraps_stop || !".,;:)".contains(c)));
    let closes = before.is_some_and(|c| !c.is_whitespace()) || !opens;
    let (pair, single) = run.split_at(run.len() / 2 * 2);
    tokens.extend([pair, single].into_iter().filter(|mark| !mark.is_empty()).map(|mark| Token::Stars {
        mark,
        opens,
        closes,
    }));
    run.len()
}

fn pair_stars(tokens: &mut [Token]) {
    let mut open = [None; 4];
    for number in 0..tokens.len() {
        let Token::Stars { mark, opens, closes } = tokens[number] else { continue };
        let waiting = &mut open[mark.len() - 1 + if mark.starts_with('*') { 0 } else { 2 }];
        let switch = if mark.len() == 2 { Token::Bold } else { Token::Italic };
        match *waiting {
            Some(opening) if closes => {
                (tokens[opening], tokens[number]) = (switch(true), switch(false));
                *waiting = None;
            }
            _ if opens => *waiting = Some(number),
            _ => {}
        }
    }
}

/// The mark that opens `text`, and its length.
fn mark(before: Option<char>, text: &str) -> Option<(Token<'_>, usize)> {
    let rest = &text[1..];
    let math = |open: &str, close: &str| {
        let (inner, _) = text.strip_prefix(open)?.split_once(close)?;
        let token = match latex::plain(inner) {
            (text, true) if open.len() == 1 || !text.contains('=') => Token::Made(text),
            (text, _) => Token::Formula(text),
        };
        Some((token, open.len() + inner.len() + close.len()))
    };
    match text.as_bytes()[0] {
        b'$' if rest.starts_with('$') => math("$$", "$$").or(Some((Token::Formula(String::new()), 2))),
        b'$' => math("$", "$").or_else(|| rest.contains('\\').then(|| (Token::Formula(String::new()), 1))),
        b'\\' if rest.starts_with(|c: char| c.is_ascii_punctuation()) => Some((Token::Text(&rest[..1]), 2)),
        b'\\' => {
            let length = 1 + rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
            let (text, whole) = latex::plain(&text[..length]);
            Some((if whole { Token::Made(text) } else { Token::Formula(text) }, length))
        }
        b'<' => tag(text),
        b'&' => {
            let (name, _) = rest.split_once(';')?;
            let code = || match name.strip_prefix("#x") {
                Some(hex) => u32::from_str_radix(hex, 16).ok(),
                None => name.strip_prefix('#')?.parse().ok(),
            };
            let named = ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, letter)| *letter);
            let letter = named.or_else(|| char::from_u32(code()?).filter(|c| !c.is_control()))?;
            Some((Token::Made(letter.to_string()), name.len() + 2))
        }
        b'!' => link(rest).map(|(_, length)| (Token::Image, length + 1)),
        b'[' => link(text)
            .filter(|(_, length)| text[..*length].contains(['#', ':']))
            .map(|(label, length)| (Token::Text(label), length)),
        // LaTeX's fixed space, as in "1~000". Elsewhere it means "about" or a range.
        b'~' if before.is_some_and(|c| c.is_ascii_digit()) && rest.starts_with("000") => Some((Token::Text(" "), 1)),
        b'`' => Some((Token::Text(""), 1)),
        _ => None,
    }
}

fn link(text: &str) -> Option<(&str, usize)> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    let (address, _) = rest.strip_prefix('(')?.split_once(')')?;
    Some((label, label.len() + address.len() + 4))
}

/// Only known tags count, since "<" is far more often a sign.
fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let (inner, after) = text[1..].split_once('>')?;
    let on = !inner.starts_with('/');
    let (name, attributes) = inner.trim_matches('/').split_once(' ').unwrap_or((inner.trim_matches('/'), ""));
    if !attributes.trim().is_empty() && !attributes.contains('=') {
        return None;
    }
    let length = inner.len() + 2;
    let token = match name.to_ascii_lowercase().as_str() {
        "sup" if on && let Some((raised, _)) = after.split_once("</sup>") => {
            return Some((Token::Raised(raised), length + raised.len() + "</sup>".len()));
        }
        "br" | "p" | "li" => Token::Text("\n"),
        "img" => Token::Image,
        "b" | "strong" => Token::Bold(on),
        "i" | "em" => Token::Italic(on),
        name if TAGS.contains(&name) => Token::Text(""),
        _ => return None,
    };
    Some((token, length))
}
