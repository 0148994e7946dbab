//! Rule P8: how much a consumer can work through in the target time.

use super::LastPoll;

/// A small response says little about a large one, so a pace grows by at most this factor. That
/// still reaches the largest response in the ninth poll.
const MOST_GROWTH: u64 = 4;

/// Whatever its pace, a consumer gets one event from each of this many Regions.
const LEAST_FIRST_ROUND: u64 = 16;

/// Work may go by events or by bytes, so both are bounded. The default allows one round.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pace {
    pub events: u64,
    pub bytes: u64,
}

impl Pace {
    pub const UNLIMITED: Self = Self { events: u64::MAX, bytes: u64::MAX };

    /// The most that a first round can hold. Only its events can be told beforehand.
    pub fn of_first_round(self) -> Self {
        Self { events: self.events.max(LEAST_FIRST_ROUND), bytes: u64::MAX }
    }

    /// Whether a first round that has come this far goes no further.
    pub fn ends_first_round(self, events: u32, bytes: u64) -> bool {
        let events = u64::from(events);
        events >= LEAST_FIRST_ROUND && (events >= self.events || bytes > self.bytes)
    }

    /// The consumer has come back after this poll.
    pub fn learn(&mut self, last: &LastPoll, target_ms: u64, now_ms: u64) {
        if last.summary.events == 0 {
            return;
        }
        let next = |old: u64, done: u64| {
            let measured = done.saturating_mul(target_ms).checked_div(now_ms - last.at_ms);
            measured.unwrap_or(u64::MAX).min(old.max(done.saturating_mul(MOST_GROWTH)))
        };
        self.events = next(self.events, last.summary.events.into());
        self.bytes = next(self.bytes, last.summary.bytes);
    }
}
