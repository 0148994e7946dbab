//! The last few samples of all lags in a group. A Region with no lag takes one bit in each, and a
//! built-in one is not even looked at.

use crate::collections::{Bits, Slot};
use crate::{Result, Trend, memory};

const SAMPLES: usize = 5;
const EVERY_MS: u64 = 15_000;

#[derive(Debug, Default)]
struct Sample {
    at_ms: u64,
    known: Bits,
    /// By queue; those of 0 are left out.
    lags: Vec<(Slot, u64)>,
}

impl Sample {
    fn lag_of(&self, queue: Slot) -> Option<u64> {
        let index = self.lags.binary_search_by_key(&queue, |&(queue, _)| queue);
        self.known.contains(queue).then(|| index.map_or(0, |index| self.lags[index].1))
    }

    fn add(&mut self, queue: Slot, lag: u64) -> Result<()> {
        if lag > 0 {
            memory::check_for_list(
                self.lags.len(),
                self.lags.capacity(),
                size_of::<(Slot, u64)>(),
            )?;
            self.lags.try_reserve(1)?;
            self.lags.push((queue, lag));
        }
        self.known.insert(queue)
    }
}

#[derive(Debug, Default)]
pub(crate) struct History {
    /// The oldest first.
    samples: [Sample; SAMPLES],
    next_ms: u64,
    /// The queues that are known to have no lag. Short of memory, one is left out.
    resting: Bits,
}

impl History {
    pub fn is_due(&self, now_ms: u64) -> bool {
        now_ms >= self.next_ms
    }

    /// The queue has changed. It `rests` if it is sure to have no lag until its next change.
    pub fn note_change(&mut self, queue: Slot, rests: bool) {
        match rests {
            true => _ = self.resting.insert(queue),
            false => self.resting.remove(queue),
        }
    }

    /// Asks for the lags, as of `at_ms`, of the queues in that many slots. Short of memory, some
    /// stay unknown.
    pub fn sample(
        &mut self,
        (at_ms, now_ms): (u64, u64),
        slots: Slot,
        lag_of: impl Fn(Slot) -> Option<u64>,
    ) {
        self.next_ms = now_ms.saturating_add(EVERY_MS);
        self.samples.rotate_left(1);
        let [.., newest] = &mut self.samples;
        // Before the first call that gives a time, the group's is 0 and says nothing.
        newest.at_ms = if at_ms > 0 { at_ms } else { now_ms };
        newest.known.copy_from(&self.resting);
        newest.lags.clear();
        _ = self
            .resting
            .absent(slots)
            .try_for_each(|queue| lag_of(queue).map_or(Ok(()), |lag| newest.add(queue, lag)));
    }

    /// The queue's lag has jumped, as at a seek.
    pub fn forget(&mut self, queue: Slot) {
        self.resting.remove(queue);
        self.samples.iter_mut().for_each(|sample| sample.known.remove(queue));
    }

    /// The trend of these queues' total, which is `lag` now, over the samples that know them all.
    pub fn trend(
        &self,
        queues: impl Iterator<Item = Slot>,
        lag: u64,
        now_ms: u64,
    ) -> Option<Trend> {
        let mut sums = [Some(0u64); SAMPLES];
        for queue in queues {
            for (sum, sample) in sums.iter_mut().zip(&self.samples) {
                *sum = sum.and_then(|sum| Some(sum.saturating_add(sample.lag_of(queue)?)));
            }
        }
        let (mut known, mut count) = ([(0, 0); SAMPLES], 0);
        for (sum, sample) in sums.into_iter().zip(&self.samples) {
            // A host that calls seldom leaves old samples, of which the newest will do.
            if count > 0 && now_ms - sample.at_ms >= EVERY_MS * SAMPLES as u64 {
                count = 0;
            }
            if let Some(sum) = sum {
                known[count] = (sample.at_ms, sum);
                count += 1;
            }
        }
        Trend::of(&known[..count], now_ms, lag)
    }
}
