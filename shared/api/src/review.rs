//! A prescription's review.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use duocthu_core::clinical::review::{self, ReviewError};
use duocthu_core::formulary::Formulary;
use duocthu_core::reply::Review;
use duocthu_core::request::ReviewRequest;

use crate::input::JsonBody;
use crate::problem::Problem;

pub async fn review(
    State(formulary): State<Arc<Formulary>>,
    JsonBody(request): JsonBody<ReviewRequest>,
) -> Result<Json<Review>, Problem> {
    request.validate()?;
    // Forty drugs make 780 pairs, which would hold up other callers' suggestions.
    let reviewed = tokio::task::spawn_blocking(move || review::review(&formulary, &request)).await;
    match reviewed.map_err(|error| Problem::unavailable("the review", error))? {
        Ok(review) => Ok(Json(review)),
        Err(ReviewError::Invalid(invalid)) => Err(invalid.into()),
        Err(ReviewError::Pack(error)) => Err(error.into()),
    }
}
