//! Pictures, drawings and fractions. None of them can be read as a line of text.

use duocthu_ingest::markdown::FIGURE;
use duocthu_ingest::{Style, Styled};
use hayro::kurbo::Rect;

use super::lines::{self, Line};
use super::{Content, Item, clusters, take_inside};
use crate::ink::{UNREADABLE, Word};

/// A picture under more words than this is a background or a watermark.
const MOST_WORDS_IN_FIGURE: usize = 120;

/// Takes away the words and rules that belong to them.
pub fn take(
    words: &mut Vec<Word>,
    rules: &mut Vec<Rect>,
    images: Vec<Rect>,
    drawings: Vec<Rect>,
    page: Rect,
) -> Vec<Item> {
    let is_small = |rect: &Rect| rect.width() < 30.0 && rect.height() < 16.0;
    let mut shapes = images.into_iter().chain(drawings).collect::<Vec<_>>();
    shapes.retain(|shape| shape.area() < 0.6 * page.area());
    // The boxes and axes of a chart are rules, and what touches its curves and arrows belongs to it.
    let linked = if shapes.is_empty() { Vec::new() } else { clusters(rules.clone(), 3.0) };
    let touches = |group: &Rect| {
        shapes
            .iter()
            .any(|shape| shape.inflate(4.0, 4.0).overlaps(*group) && !group.contains_rect(shape.inflate(4.0, 4.0)))
    };
    let linked: Vec<Rect> = linked.into_iter().map(|(group, _)| group).filter(touches).collect();
    shapes.extend(linked);

    let mut figures = Vec::new();
    for (rect, _) in clusters(shapes, 6.0) {
        if is_small(&rect) {
            words.extend(drawn_sign(words, rect));
        } else if rect.height() > 6.0
            && words.iter().filter(|word| rect.contains(word.rect().center())).count() <= MOST_WORDS_IN_FIGURE
        {
            let inside = take_inside(words, rect.inflate(4.0, 4.0));
            rules.retain(|rule| !rect.contains_rect(*rule));
            figures.push(figure(rect, inside));
        }
    }
    figures
}

/// A small picture after a word is a sign that was drawn, not typed. With no word before it, it is a bullet.
fn drawn_sign(words: &[Word], rect: Rect) -> Option<Word> {
    let beside = |word: &&Word| {
        let line = word.rect();
        (line.y0..line.y1).contains(&rect.center().y) && (-1.0..word.size).contains(&(rect.x0 - word.right))
    };
    let before = words.iter().find(beside)?;
    Some(Word { text: String::from(UNREADABLE).into(), left: rect.x0, right: rect.x1, ..before.clone() })
}

fn figure(rect: Rect, words: Vec<Word>) -> Item {
    let rect = words.iter().map(Word::rect).fold(rect, |all, word| all.union(word));
    let mut text: Styled = lines::block_text(words).tidy();
    if text.is_empty() {
        text.push(FIGURE, Style::default(), None);
    }
    Item { rect, content: Content::Figure(text) }
}

/// A typist draws a fraction's bar with dashes.
pub fn with_typed_rules(mut rules: Vec<Rect>, words: &mut Vec<Word>) -> Vec<Rect> {
    let is_bar =
        |word: &mut Word| word.text.chars().all(|c| "-–—_─".contains(c)) && word.right - word.left > 2.0 * word.size;
    let bars = words.extract_if(.., is_bar).take(100);
    rules.extend(
        bars.map(|bar| Rect::new(bar.left, bar.baseline - 0.25 * bar.size, bar.right, bar.baseline - 0.25 * bar.size)),
    );
    rules
}

/// Takes away the lines above, beside and below each fraction's bar.
pub fn take_fractions(lines: &mut Vec<Line>, rules: &[Rect]) -> Vec<Item> {
    let mut figures = Vec::new();
    for bar in rules {
        let from = lines.partition_point(|line| line.baseline < bar.y0 - 1.3 * line.size);
        let near = lines[from..].iter().take_while(|line| line.baseline < bar.y0 + 1.8 * line.size);
        let terms: Vec<(usize, Rect)> =
            near.zip(from..).filter_map(|(line, number)| Some((number, term(line, *bar)?))).collect();
        let above = terms.iter().rfind(|(number, _)| lines[*number].baseline <= bar.y0);
        let below = terms.iter().find(|(number, _)| lines[*number].baseline > bar.y0);
        let Some((&(first, top), &(last, bottom))) = above.zip(below).filter(|(above, below)| above.0 < below.0) else {
            continue;
        };
        // An underlined heading over a short line starts at the margin, and a fraction's terms are centred.
        let centred = |term: Rect| (term.center().x - bar.center().x).abs() < 0.15 * bar.width();
        let equates = lines[first..=last].iter().flat_map(|line| &line.words).any(|word| word.text.contains('='));
        if equates || (centred(top) && centred(bottom)) {
            figures.push(figure(*bar, lines.drain(first..=last).flat_map(|line| line.words).collect()));
        }
    }
    figures
}

/// The words of a line that lie along a bar, if they end where it does.
fn term(line: &Line, bar: Rect) -> Option<Rect> {
    let phrases = line.words.chunk_by(|a, b| b.left - a.right < 0.6 * line.size && !a.text.ends_with('='));
    let bounds = phrases.map(|phrase| phrase[0].rect().union(phrase[phrase.len() - 1].rect()));
    let along =
        bounds.filter(|phrase| phrase.x0 < bar.x1 && bar.x0 < phrase.x1).reduce(|all, phrase| all.union(phrase))?;
    let slack = line.size + 0.1 * bar.width();
    (along.x0 > bar.x0 - slack && along.x1 < bar.x1 + slack).then_some(along)
}
