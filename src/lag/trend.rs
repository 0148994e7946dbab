//! Rule L5: a lag's change over the last minute or so, and what follows from that.

use crate::Direction;

/// A shorter time says nothing: a client may commit only every few seconds.
const SHORTEST_MS: u64 = 10_000;

/// How a lag has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trend {
    /// The verdict.
    pub direction: Direction,
    /// The lag now, less the lag at the start. It saturates.
    pub change: i64,
    /// How long ago the start was.
    pub over_ms: u64,
    /// When the lag will be 0 at this rate; `None` if it is not shrinking.
    pub catch_up_ms: Option<u64>,
}

impl Trend {
    /// The change in entries per second.
    pub fn per_second(&self) -> f64 {
        self.change as f64 * 1_000.0 / self.over_ms as f64
    }

    /// From samples of a time and a lag, the oldest first, and the present.
    pub(crate) fn of(samples: &[(u64, u64)], now_ms: u64, lag: u64) -> Option<Self> {
        let &(start_ms, start) = samples.first()?;
        let over_ms = Some(now_ms - start_ms).filter(|&ms| ms >= SHORTEST_MS)?;
        // The newest sample may be seconds old, and then a commit since says more than a trend.
        let keeps_growing = match samples {
            [.., (_, third), (_, second), (_, newest)] => {
                samples.is_sorted_by_key(|&(_, lag)| lag)
                    && third < second
                    && *second < lag.min(*newest)
            }
            _ => samples.iter().map(|&(_, lag)| lag).chain([lag]).is_sorted_by(|a, b| a < b),
        };
        let gained = u128::from(start.saturating_sub(lag));
        let catch_up_ms = (u128::from(lag) * u128::from(over_ms)).checked_div(gained);
        let change = (i128::from(lag) - i128::from(start)).clamp(i64::MIN.into(), i64::MAX.into());
        Some(Self {
            direction: match catch_up_ms {
                Some(_) => Direction::CatchingUp,
                None if keeps_growing => Direction::FallingBehind,
                None => Direction::Steady,
            },
            change: change as i64,
            over_ms,
            catch_up_ms: catch_up_ms.map(|ms| ms.try_into().unwrap_or(u64::MAX)),
        })
    }
}
