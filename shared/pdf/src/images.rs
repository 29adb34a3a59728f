//! The page images and crops that stand behind citations.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io, ptr};

use duocthu_core::formulary::source::Origin;
use duocthu_core::parallel;
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use crate::{PdfError, Progress};

/// Of page images. A box in points times this is a box in pixels.
const PIXELS_PER_POINT: f32 = 2.0;
/// A crop is where a pharmacist looks for a decimal comma, so it is sharper.
const CROP_PIXELS_PER_POINT: f32 = 3.0;
const CROP_MARGIN: f32 = 4.0;

pub fn write<'a>(
    all: &[(&'a Pdf, &'a Page<'a>)],
    pages: &[u32],
    crops: &[&Origin],
    folder: &Path,
    progress: Progress,
) -> Result<(), PdfError> {
    let mut wanted: BTreeMap<u32, BTreeMap<&str, [f32; 4]>> =
        pages.iter().map(|&page| (page, BTreeMap::new())).collect();
    for crop in crops {
        wanted.entry(crop.physical_page).or_default().insert(&crop.block_id, crop.bbox);
    }
    let wanted: Vec<_> = wanted.into_iter().collect();
    ["pages", "crops"]
        .iter()
        .try_for_each(|name| fs::create_dir_all(folder.join(name)))
        .map_err(PdfError::Unwritable)?;

    let state = || (None::<&Pdf>, RenderCache::new());
    let written = parallel::map(wanted.len(), state, |(cached, cache), job| {
        progress(job, wanted.len());
        let (number, crops) = &wanted[job];
        let Some(&(pdf, page)) = all.get((*number as usize).wrapping_sub(1)) else { return Ok(()) };
        // A cache knows fonts by their place in one file.
        if cached.replace(pdf).is_some_and(|cached| !ptr::eq(cached, pdf)) {
            *cache = RenderCache::new();
        }
        let whole = render(page, cache, PIXELS_PER_POINT);
        fs::write(folder.join(format!("pages/{number}.png")), png(&whole, [0.0, 0.0, f32::MAX, f32::MAX])?)?;
        if !crops.is_empty() {
            let sharp = render(page, cache, CROP_PIXELS_PER_POINT);
            for (id, [left, top, right, bottom]) in crops {
                let sides = [left - CROP_MARGIN, top - CROP_MARGIN, right + CROP_MARGIN, bottom + CROP_MARGIN];
                fs::write(
                    folder.join(format!("crops/{id}.png")),
                    png(&sharp, sides.map(|side| side * CROP_PIXELS_PER_POINT))?,
                )?;
            }
        }
        Ok(())
    });
    written.map_err(|_| PdfError::Damaged)?.into_iter().collect::<io::Result<()>>().map_err(PdfError::Unwritable)
}

fn render<'a>(page: &'a Page<'a>, cache: &RenderCache<'a>, scale: f32) -> Pixmap {
    let pixels = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    hayro::render(page, cache, &InterpreterSettings::default(), &RenderSettings::default(), &pixels)
}

/// In 16 greys, which print reads well in at a quarter of the size.
fn png(pixmap: &Pixmap, [left, top, right, bottom]: [f32; 4]) -> io::Result<Vec<u8>> {
    let span = |from: f32, to: f32, length: u16| {
        let from = (from as usize).min(usize::from(length).saturating_sub(1));
        from..(to as usize).max(from + 1).min(length.into())
    };
    let (across, down) = (span(left, right, pixmap.width()), span(top, bottom, pixmap.height()));
    let mut packed = Vec::with_capacity(across.len().div_ceil(2) * down.len());
    for row in pixmap.data().chunks(usize::from(pixmap.width()).max(1)).take(down.end).skip(down.start) {
        packed.extend(row[across.clone()].chunks(2).map(|pair| {
            let grey =
                |at: usize| pair.get(at).map_or(0, |p| (u16::from(p.r) + 2 * u16::from(p.g) + u16::from(p.b)) / 64);
            (grey(0) << 4 | grey(1)) as u8
        }));
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, across.len() as u32, down.len() as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Four);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&packed)?;
    writer.finish()?;
    Ok(bytes)
}
