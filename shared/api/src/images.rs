//! The images of printed pages, and the crops of quarantined passages, that ingest wrote.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use duocthu_core::request::MAX_ID_CHARS;

use crate::input::Segment;
use crate::problem::Problem;

pub const MEDIA_TYPE: &str = "image/png";

/// Where the images are kept.
#[async_trait]
pub trait Images: Send + Sync {
    /// `name` is `pages/{n}.png` or `crops/{id}.png`, and holds nothing that could lead elsewhere.
    async fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
}

#[derive(Debug, Clone)]
pub struct ImageFolder(PathBuf);

impl ImageFolder {
    /// Where ingest puts a pack's images: `book.pack.images` for `book.pack`.
    pub fn beside(pack: &Path) -> Self {
        Self(pack.with_added_extension("images"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

#[async_trait]
impl Images for ImageFolder {
    async fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.0.join(name);
        match tokio::task::spawn_blocking(|| std::fs::read(path)).await? {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }
}

type Kept = Option<Arc<dyn Images>>;

pub async fn page(State(images): State<Kept>, Segment(n): Segment) -> Result<Response, Problem> {
    let n: u32 = n.parse().map_err(|_| Problem::invalid("n", "must be a citation's `physical_page`"))?;
    send(images, "n", &format!("pages/{n}.png")).await
}

pub async fn crop(State(images): State<Kept>, Segment(id): Segment) -> Result<Response, Problem> {
    if id.len() > MAX_ID_CHARS || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
        return Err(Problem::invalid("id", "must be a citation's `block_id`"));
    }
    send(images, "id", &format!("crops/{id}.png")).await
}

async fn send(images: Kept, field: &str, name: &str) -> Result<Response, Problem> {
    let found = match images {
        Some(images) => images.read(name).await.map_err(|error| Problem::unavailable("the image store", error))?,
        None => None,
    };
    let why = "has no image: no citation gives it, or this pack was built without images";
    let png = found.ok_or_else(|| Problem::not_found(field, why))?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], png).into_response())
}
