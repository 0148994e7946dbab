//! Numbers that are unique in the process, until they wrap.
//!
//! A slot map's generations are unique only in their slot. Stamps are how a group also knows
//! another group's ids from its own. They decide nothing else, so groups stay deterministic.

use std::sync::atomic::{AtomicU64, Ordering};

/// Stamps are drawn this many at a time, so that busy groups do not share a cache line.
const BATCH: u64 = 4_096;

static NEXT_BATCH: AtomicU64 = AtomicU64::new(0);

#[derive(Debug, Default)]
pub(crate) struct Stamps {
    next: u64,
}

impl Stamps {
    /// A stamp of that many bits, never 0. A wrapped one misleads only if it meets its own slot.
    #[inline]
    pub fn draw(&mut self, bits: u32) -> u64 {
        if self.next.is_multiple_of(BATCH) {
            self.next = NEXT_BATCH.fetch_add(BATCH, Ordering::Relaxed) + 1;
        }
        let stamp = self.next % (1 << bits);
        self.next += 1;
        stamp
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
