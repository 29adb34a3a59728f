//! Pictures, drawings and fractions. None of them can be read as a line of text.

use duocthu_ingest::markdown::FIGURE;
use duocthu_ingest::{Style, Styled};
use hayro::kurbo::Rect;

use super::lines::{self, Line};
use super::{Content, Item, clusters, take_inside};
use crate::ink::{UNREADABLE, Word};

/// A picture under more words than this is a background or a watermark.
const MOST_WORDS_IN_FIGURE: usize = 120;
/// How far, in points, a line must run in under a picture, and how far it must reach outside, to show it a stamp.
const STAMP_DEPTH: f64 = 15.0;
const PROSE_REACH: f64 = 80.0;

/// Takes away the words and rules that belong to them.
pub fn take(
    words: &mut Vec<Word>,
    rules: &mut Vec<Rect>,
    images: Vec<Rect>,
    drawings: Vec<Rect>,
    page: Rect,
) -> Vec<Item> {
    let is_small = |rect: &Rect| rect.width() < 30.0 && rect.height() < 16.0;
    let mut shapes = without_stamps(images, words);
    shapes.extend(drawings);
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

/// A stamp or a logo lies over running text. Taken for a figure, it would tear words out of their sentences.
fn without_stamps(mut images: Vec<Rect>, words: &[Word]) -> Vec<Rect> {
    if images.is_empty() {
        return images;
    }
    let lines = lines::gather(words.to_vec());
    let phrases: Vec<Rect> = lines.iter().flat_map(phrases).collect();
    images.retain(|image| {
        let runs_under = |phrase: &Rect| {
            (image.y0 + STAMP_DEPTH..image.y1 - STAMP_DEPTH).contains(&phrase.center().y)
                && phrase.intersect(*image).width() > STAMP_DEPTH
                && (image.x0 - phrase.x0).max(phrase.x1 - image.x1) > PROSE_REACH
        };
        !phrases.iter().any(runs_under)
    });
    images
}

/// The stretches of a line that no wide gap parts. One ends at an equals sign, since a fraction may follow.
fn phrases(line: &Line) -> impl Iterator<Item = Rect> {
    let phrases = line.words.chunk_by(|a, b| b.left - a.right < 0.6 * line.size && !a.text.ends_with('='));
    phrases.map(|phrase| phrase[0].rect().union(phrase[phrase.len() - 1].rect()))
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
        // An underlined label and the line below it both start at the margin, and a fraction's terms are centred.
        let flush = |term: Rect| (term.x0 - bar.x0).abs() < 1.0;
        let centred = |term: Rect| (term.center().x - bar.center().x).abs() < 0.15 * bar.width();
        let equates = lines[first..=last].iter().flat_map(|line| &line.words).any(|word| word.text.contains('='));
        if equates || (centred(top) && centred(bottom) && !(flush(top) && flush(bottom))) {
            figures.push(figure(*bar, lines.drain(first..=last).flat_map(|line| line.words).collect()));
        }
    }
    figures
}

/// The words of a line that lie along a bar, if they end where it does.
fn term(line: &Line, bar: Rect) -> Option<Rect> {
    let along = phrases(line)
        .filter(|phrase| phrase.x0 < bar.x1 && bar.x0 < phrase.x1)
        .reduce(|all, phrase| all.union(phrase))?;
    let slack = line.size + 0.1 * bar.width();
    (along.x0 > bar.x0 - slack && along.x1 < bar.x1 + slack).then_some(along)
}
