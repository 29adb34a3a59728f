//! How far a run has come. It lives in S3, and conditional writes let one invocation at a time add to it.

use duocthu_adapters::aws::{Bucket, Expect};
use duocthu_core::eval::{About, CaseResult};
use lambda_runtime::Error;
use serde::{Deserialize, Serialize};

const KEY: &str = "progress.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// The id of the last scheduled event that worked on it.
    pub trigger: Option<String>,
    /// Of the cases. With `about`, it tells whether these results are still worth adding to.
    pub set: String,
    pub about: About,
    /// The invocation at work, which also makes each one's claim a different object.
    pub held_by: String,
    /// Its deadline, in epoch milliseconds: should it die, the run is free from then on.
    pub held_until: u64,
    pub finished: bool,
    /// Of the set's first cases, in order.
    pub results: Vec<CaseResult>,
}

impl Progress {
    pub fn new(set: &str, about: About) -> Self {
        let (set, held_by, results) = (set.into(), String::new(), Vec::new());
        Self { format: FORMAT, trigger: None, set, about, held_by, held_until: 0, finished: false, results }
    }

    /// Another release's progress counts as none.
    fn read(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|progress: &Self| progress.format == FORMAT)
    }
}

/// The stored object, as this invocation last saw it.
pub struct Slot<'a> {
    bucket: &'a Bucket,
    etag: Option<String>,
}

impl<'a> Slot<'a> {
    pub async fn open(bucket: &'a Bucket) -> Result<(Self, Option<Progress>), Error> {
        let object = bucket.get(KEY).await?;
        let progress = object.as_ref().and_then(|object| Progress::read(&object.bytes));
        Ok((Self { bucket, etag: object.map(|object| object.etag) }, progress))
    }

    /// False if another invocation has written since.
    pub async fn save(&mut self, progress: &Progress) -> Result<bool, Error> {
        let expect = self.etag.as_deref().map_or(Expect::Nothing, Expect::Etag);
        let Some(etag) = self.bucket.put(KEY, "application/json", &serde_json::to_vec(progress)?, expect).await? else {
            return Ok(false);
        };
        self.etag = Some(etag);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_of_format_1_still_opens_and_any_other_is_dropped() {
        let stored = include_str!("progress-1.json");
        assert_eq!(Progress::read(stored.as_bytes()).unwrap().results[0].id, "dose-1");
        assert!(Progress::read(stored.replace("\"format\": 1", "\"format\": 2").as_bytes()).is_none());
    }
}
