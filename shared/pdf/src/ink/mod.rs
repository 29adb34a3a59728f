//! What is visibly printed on a page, in points from its top left corner.

mod letters;
mod shapes;

use duocthu_ingest::Style;
use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, Point, Rect, Shape};
pub use letters::UNREADABLE;
use letters::{Faces, Letter};
use smol_str::SmolStr;

/// Ten times a full page of the book. Whatever a page has beyond this is a drawing, or is hostile.
const MOST_WORDS: usize = 20_000;

/// Letters of one style with no space between them.
#[derive(Debug, Clone)]
pub struct Word {
    pub text: SmolStr,
    pub left: f64,
    pub right: f64,
    /// Of the line, even when the word is raised or lowered.
    pub baseline: f64,
    pub size: f64,
    pub style: Style,
    pub raised: bool,
    /// A space was printed before it.
    pub spaced: bool,
}

impl Word {
    pub fn rect(&self) -> Rect {
        Rect::new(self.left, self.baseline - 0.9 * self.size, self.right, self.baseline + 0.25 * self.size)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub letters: usize,
    pub unreadable: usize,
    /// Invisible, as the text that OCR lays over a scan is.
    pub hidden: usize,
    /// Turned on their side or slanting across the page.
    pub turned: usize,
    /// The page had more on it than is read.
    pub overflowed: bool,
}

#[derive(Debug, Default)]
pub struct Ink {
    pub page: Rect,
    pub words: Vec<Word>,
    /// Level and upright lines, each without thickness.
    pub rules: Vec<Rect>,
    /// The bounds of curves and slanting lines.
    pub drawings: Vec<Rect>,
    pub images: Vec<Rect>,
    pub tally: Tally,
}

/// Keeps fonts from page to page.
#[derive(Default)]
pub struct Reader<'a> {
    cache: InterpreterCache<'a>,
    faces: Faces,
}

impl<'a> Reader<'a> {
    pub fn read(&mut self, page: &Page<'a>) -> Ink {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, bounds, &self.cache, page.xref(), InterpreterSettings::default());
        let ink = Ink { page: bounds, ..Ink::default() };
        let mut pen =
            Pen { ink, faces: &mut self.faces, clips: Vec::new(), word: None, text: String::new(), spaced: false };
        interpret_page(page, &mut context, &mut pen);
        pen.lift();
        pen.ink
    }
}

struct Pen<'r> {
    ink: Ink,
    faces: &'r mut Faces,
    clips: Vec<Rect>,
    /// The word being written, and its letters so far.
    word: Option<Word>,
    text: String,
    spaced: bool,
}

impl Pen<'_> {
    /// The facing page's text lies outside this.
    fn visible(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.ink.page)
    }

    fn lift(&mut self) {
        if let Some(word) = self.word.take() {
            self.ink.tally.overflowed |= self.ink.words.len() >= MOST_WORDS;
            if !self.ink.tally.overflowed {
                self.ink.words.push(Word { text: SmolStr::new(&self.text), ..word });
            }
            self.text.clear();
        }
    }

    fn write(&mut self, text: &str, mut next: Word) {
        if text.trim().is_empty() {
            self.lift();
            self.spaced = true;
            return;
        }
        self.ink.tally.letters += 1;
        self.ink.tally.unreadable += usize::from(text.contains(UNREADABLE));
        // A line may open with the degree sign that the line before had no room for.
        if let Some(last) = self.word.as_mut().or(self.ink.words.last_mut())
            && last.size < 0.92 * next.size
            && (-0.3..0.8).contains(&((next.left - last.right) / next.size))
            && (0.15..0.65).contains(&((next.baseline - last.baseline) / next.size))
        {
            (last.raised, last.baseline, last.size) = (true, next.baseline, next.size);
        }
        if let Some(last) = self.word.as_ref().or(self.ink.words.last()) {
            let (gap, rise) = ((next.left - last.right) / last.size, (last.baseline - next.baseline) / last.size);
            let is_accent = text.starts_with(|c| ('\u{300}'..='\u{36f}').contains(&c));
            if is_accent && self.word.is_some() {
                return self.text.push_str(text);
            }
            // A power or an index is smaller, a little off the line, and close to what it follows.
            if (-0.3..0.8).contains(&gap) && (-0.6..0.65).contains(&rise) && next.size < 0.92 * last.size {
                next = Word { raised: next.raised || rise > 0.15, baseline: last.baseline, size: last.size, ..next };
            } else if (-0.3..0.8).contains(&gap) && (0.2..0.6).contains(&rise) && !self.spaced {
                next = Word { raised: true, baseline: last.baseline, ..next };
            }
            let level = (next.baseline - last.baseline).abs() < 0.1 * last.size;
            let alike = next.style == last.style && next.raised == last.raised;
            if let Some(word) = self.word.as_mut().filter(|_| level && alike && (-0.25..0.12).contains(&gap)) {
                word.right = next.right;
                return self.text.push_str(text);
            }
        }
        self.lift();
        self.word = Some(Word { spaced: std::mem::take(&mut self.spaced), ..next });
        self.text.push_str(text);
    }
}

impl<'a> Device<'a> for Pen<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let (visible, mut text) = (self.visible().inflate(1.0, 1.0), String::new());
        for glyph in run.glyphs() {
            // A glyph's own space has 1,000 units to the em.
            let [along, tilt, skew, up, left, baseline] = (props.transform * glyph.transform()).as_coeffs();
            let size = -1000.0 * up;
            if !visible.contains(Point::new(left, baseline)) {
                continue;
            }
            if matches!(mode, DrawMode::Invisible) {
                self.ink.tally.hidden += 1;
            } else if !(along > 0.0 && size > 1.0 && tilt.abs() < 0.05 * along) {
                self.ink.tally.turned += 1;
            } else {
                let Letter { advance, style, raised } = self.faces.read(glyph, &mut text);
                // Without a bold or an italic font, a producer strokes or slants the plain one.
                let bold = style.bold || !matches!(mode, DrawMode::Fill(_));
                let style = Style { bold, italic: style.italic || skew > -0.1 * up };
                let right = left + advance * along;
                self.write(
                    &text,
                    Word { text: SmolStr::default(), left, right, baseline, size, style, raised, spaced: false },
                );
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let visible = self.visible();
        shapes::add(&mut self.ink, &(props.transform * path), matches!(mode, DrawMode::Fill(_)), visible);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let bounds = props.transform.transform_rect_bbox(pixels).intersect(self.visible());
        if bounds.area() > 0.0 && self.ink.images.len() < shapes::MOST_SHAPES {
            self.ink.images.push(bounds);
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(clip.path.bounding_box().intersect(self.visible()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}
