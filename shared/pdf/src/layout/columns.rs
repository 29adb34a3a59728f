//! Finds the gutter, and cuts the page into columns. Whatever crosses the gutter parts the columns above from below.

use hayro::kurbo::Rect;

use super::Item;
use crate::ink::Word;

/// Wider than a space between words, and narrower than any gutter, in points.
const STRIP: usize = 6;

#[derive(Default)]
pub struct Part {
    pub words: Vec<Word>,
    pub blocks: Vec<Item>,
    pub half: bool,
}

/// In reading order.
pub fn split(words: Vec<Word>, blocks: Vec<Item>, page: Rect) -> Vec<Part> {
    let Some(gutter) = gutter(&words, page) else { return vec![Part { words, blocks, half: false }] };
    let reach = STRIP as f64 / 2.0 - 1.0;
    let crossing_words =
        words.iter().map(Word::rect).filter(|rect| rect.x0 < gutter + reach && rect.x1 > gutter - reach);
    let crossing_blocks =
        blocks.iter().map(|block| block.rect).filter(|rect| rect.x0 < gutter - 20.0 && rect.x1 > gutter + 20.0);
    let mut crossing: Vec<Rect> = crossing_words.chain(crossing_blocks).collect();
    crossing.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    let mut bands: Vec<(f64, f64)> = Vec::new();
    for rect in crossing {
        match bands.last_mut() {
            Some((_, bottom)) if rect.y0 < *bottom + 8.0 => *bottom = bottom.max(rect.y1),
            _ => bands.push((rect.y0, rect.y1)),
        }
    }

    // Left and right above each band, then the band itself.
    let mut parts: Vec<Part> =
        (0..3 * bands.len() + 2).map(|number| Part { half: number % 3 < 2, ..Part::default() }).collect();
    let place = |rect: Rect| {
        let middle = rect.center();
        let above = bands.partition_point(|(_, bottom)| *bottom < middle.y);
        let inside = bands.get(above).is_some_and(|(top, _)| *top <= middle.y);
        3 * above + if inside { 2 } else { usize::from(middle.x > gutter) }
    };
    words.into_iter().for_each(|word| parts[place(word.rect())].words.push(word));
    blocks.into_iter().for_each(|block| parts[place(block.rect)].blocks.push(block));
    parts.retain(|part| !part.words.is_empty() || !part.blocks.is_empty());
    parts
}

/// The upright strip near the middle that the fewest words touch, if that is far fewer than in the text beside it.
fn gutter(words: &[Word], page: Rect) -> Option<f64> {
    let width = page.width() as usize;
    let mut touching = vec![0_usize; width + 1];
    for word in words {
        let (from, to) = ((word.left as usize).saturating_sub(STRIP / 2), word.right as usize + STRIP / 2);
        touching.iter_mut().take(to + 1).skip(from).for_each(|count| *count += 1);
    }
    let middle = width * 42 / 100..width * 58 / 100;
    let fewest = *touching[middle.clone()].iter().min()?;
    let beside = *touching[width / 4..middle.start].iter().min()?;
    let nearest = middle.filter(|&x| touching[x] == fewest).min_by_key(|x| x.abs_diff(width / 2))?;
    (fewest == 0 || 5 * fewest < 3 * beside).then_some(nearest as f64 + 0.5)
}
