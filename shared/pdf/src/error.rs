//! Why a PDF is refused.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum PdfError {
    #[error("cannot read it: {0}")]
    Unreadable(io::Error),
    #[error("it is not a PDF, whatever its name says")]
    Foreign,
    #[error("the PDF is cut short: its end is missing; download or copy it again")]
    Cut,
    #[error("the PDF is damaged, and its pages cannot be read; download or copy it again")]
    Damaged,
    #[error("the PDF is locked with a password; open it, save a copy without the password, and ingest that")]
    Locked,
    #[error("the PDF is past the limit of {0}")]
    TooLarge(String),
    #[error("the PDF has no text layer: it is a scan, or its pages are pictures; ingest the publisher's PDF")]
    NoTextLayer,
    #[error(
        "the PDF is a scan whose only text layer was made by OCR, and doses read that way cannot be trusted; \
         ingest the publisher's PDF"
    )]
    Recognised,
    #[error("the PDF's fonts do not say which letters they draw, so its text layer cannot be read")]
    UnmappedFonts,
    #[error("cannot write the page images: {0}")]
    Unwritable(io::Error),
}
