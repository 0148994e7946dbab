//! Rule Q8: the numbers that tell one id or token from all others.
//!
//! Stamps count up, so they are unique in the process until they wrap. They start at a random
//! number, so another process has others. They decide nothing else, so groups stay deterministic.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher, RandomState};
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};

use once_cell::race::OnceNonZeroUsize;

/// Stamps are drawn this many at a time, so that busy groups do not share a cache line.
const BATCH: u64 = 4_096;

#[derive(Debug, Default)]
pub(crate) struct Stamps {
    next: u64,
    end: u64,
}

impl Stamps {
    /// The same stamps for the same seed, whatever else the process does.
    pub fn seeded(seed: u64) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&seed.to_le_bytes());
        Self { next: hasher.finish(), end: hasher.finish().wrapping_sub(1) }
    }

    /// A stamp of that many bits, never 0. A wrapped one misleads only if it meets its own slot.
    pub fn draw(&mut self, bits: u32) -> u64 {
        loop {
            if self.next == self.end {
                *self = Self::next_batch();
            }
            let stamp = self.next % (1 << bits);
            self.next = self.next.wrapping_add(1);
            if stamp != 0 {
                return stamp;
            }
        }
    }

    #[cold]
    fn next_batch() -> Self {
        // No lock guards it, since a forked child could inherit that held.
        static KEY: OnceNonZeroUsize = OnceNonZeroUsize::new();
        static DRAWN: AtomicU64 = AtomicU64::new(0);
        let key =
            KEY.get_or_init(|| NonZero::<usize>::MIN | RandomState::new().hash_one(()) as usize);
        // Processes that were forked from one parent share the key, and differ in their ids.
        let start = BuildHasherDefault::<DefaultHasher>::new().hash_one((key, std::process::id()));
        let next = start.wrapping_add(DRAWN.fetch_add(BATCH, Ordering::Relaxed));
        Self { next, end: next.wrapping_add(BATCH) }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::{BATCH, Stamps};

    #[test]
    fn stamps_that_wrap_are_never_0_and_repeat_only_then() {
        let mut stamps = Stamps::default();
        let drawn = (0..3 * BATCH).map(|_| stamps.draw(BATCH.ilog2())).collect_vec();
        assert!(!drawn.contains(&0));
        assert!(drawn[..BATCH as usize - 1].iter().all_unique());
    }
}
