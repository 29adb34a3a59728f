//! Works through numbered jobs on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Each thread holds its own state and results, so more of them would mostly cost memory.
const MOST_THREADS: usize = 8;

/// The results in order, or a job's panic. Each thread has its own `state`, for caches that cannot be shared.
pub fn map<S, T: Send>(
    count: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> thread::Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let run = || -> Vec<(usize, T)> {
        let mut state = state();
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&number| number < count)
            .map(|number| (number, work(&mut state, number)))
            .collect()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let joined: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(run)).collect();
        workers.into_iter().map(|worker| worker.join()).collect()
    });
    let mut done = Vec::with_capacity(count);
    for part in joined {
        done.extend(part?);
    }
    done.sort_by_key(|(number, _)| *number);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
