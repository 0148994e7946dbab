//! Rule L5: the samples of each lag, and the trend that follows from them.

use weir::Direction;

use super::{Model, Queue};

const EVERY_MS: u64 = 15_000;
const KEPT: usize = 5;

/// A trend's direction, change, length and time to catch up.
pub type Trend = (Direction, i64, u64, Option<u64>);

impl Model {
    /// The time is about to move on to `clock_ms`.
    pub(super) fn sample_lags(&mut self, clock_ms: u64) {
        if clock_ms >= self.next_sample_ms {
            self.next_sample_ms = clock_ms + EVERY_MS;
            for queue in self.queues.iter_mut().filter(|queue| queue.active) {
                queue.samples.extend(queue.lag().map(|lag| (self.sampled_ms.len(), lag)));
            }
            self.sampled_ms.push(if self.now_ms > 0 { self.now_ms } else { clock_ms });
        }
    }

    /// That of these queues' total.
    pub fn trend(&self, queues: &[&Queue]) -> Option<Trend> {
        let lag: u64 = queues.iter().map(|queue| queue.lag()).sum::<Option<u64>>()?;
        let sum = |number: usize| {
            let of = |queue: &&Queue| Some(queue.samples.iter().find(|s| s.0 == number)?.1);
            queues.iter().map(of).sum::<Option<u64>>().filter(|_| !queues.is_empty())
        };
        // Of the samples that are older than all five should be, only the newest counts.
        let kept = self.sampled_ms.len().saturating_sub(KEPT)..self.sampled_ms.len();
        let is_old = |&n: &usize| self.now_ms - self.sampled_ms[n] >= EVERY_MS * KEPT as u64;
        let from = kept.clone().rfind(is_old).unwrap_or(kept.start);
        let (numbers, mut lags): (Vec<usize>, Vec<u64>) =
            (from..kept.end).filter_map(|number| Some((number, sum(number)?))).unzip();
        let over_ms = self.now_ms - self.sampled_ms[*numbers.first()?];
        let start = lags[0];
        let grows = if let [.., third, second, newest] = lags[..] {
            lags.is_sorted() && third < second && second < newest && second < lag
        } else {
            lags.push(lag);
            lags.windows(2).all(|pair| pair[0] < pair[1])
        };
        let direction = match (lag < start, grows) {
            (true, _) => Direction::CatchingUp,
            (false, true) => Direction::FallingBehind,
            (false, false) => Direction::Steady,
        };
        let catch_up_ms = (lag < start).then(|| lag * over_ms / (start - lag));
        (over_ms >= 10_000).then_some((direction, lag as i64 - start as i64, over_ms, catch_up_ms))
    }
}
