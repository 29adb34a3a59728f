//! The words that name a route, in a question or in the book.

use std::sync::LazyLock;

use super::Route;
use crate::text::{Phrases, Token};

static ROUTES: LazyLock<Phrases<Vec<Route>>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/routes.txt"), |key| {
        Some(key.split(' ').filter_map(Route::from_key).collect())
    })
});

/// The length of the phrase at `start`, and the routes that it can mean: none for a look-alike such as "tiêm chủng".
pub fn routes_at(tokens: &[Token], start: usize) -> Option<(usize, &'static [Route])> {
    ROUTES.longest_at(tokens, start).map(|found| (found.at.len(), found.meaning.as_slice()))
}
