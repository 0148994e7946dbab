//! Rule P8: how much a consumer can work through in the target time.

use super::LastPoll;
use crate::Config;
use crate::settings::Settings;

const LONGEST_AUTO_TARGET_MS: u64 = 1_000;
/// A consumer that turns this much slower still comes back before it is evicted or a lease ends.
const AUTO_TARGETS_IN_A_TIMEOUT: u64 = 10;

/// A small response says little about a large one, so a pace grows by at most this factor. That
/// still reaches the largest response in the eighth poll.
const MOST_GROWTH: u64 = 4;

/// Whatever its pace, a consumer gets one event from each of this many Regions.
const LEAST_FIRST_ROUND: u64 = 16;

/// Work may go by events or by bytes, so both are bounded.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    pub events: u64,
    pub bytes: u64,
}

/// That of a consumer whose speed is yet unknown: a few small events.
impl Default for Pace {
    fn default() -> Self {
        Self { events: 8, bytes: 64 << 10 }
    }
}

impl Pace {
    pub const UNLIMITED: Self = Self { events: u64::MAX, bytes: u64::MAX };
    pub const ONE_ROUND: Self = Self { events: 0, bytes: 0 };

    /// The time that a response should take its consumer, unless responses are not paced.
    pub fn target_ms(settings: &Settings) -> Option<u64> {
        let Config { response_target_ms, consumer_timeout_ms, .. } = settings.of_group;
        if response_target_ms != Some(Config::AUTO_TARGET) {
            return response_target_ms;
        }
        // One response may span all topics, so the shortest lease counts.
        let shortest_ms = settings.shortest_lease_ms().min(consumer_timeout_ms);
        Some((shortest_ms / AUTO_TARGETS_IN_A_TIMEOUT).clamp(1, LONGEST_AUTO_TARGET_MS))
    }

    /// The most that a first round can hold. Only its events can be told beforehand.
    pub fn of_first_round(self) -> Self {
        Self { events: self.events.max(LEAST_FIRST_ROUND), bytes: u64::MAX }
    }

    /// Whether a first round that has come this far goes no further.
    pub fn ends_first_round(self, events: u32, bytes: u64) -> bool {
        let events = u64::from(events);
        events >= LEAST_FIRST_ROUND && (events >= self.events || bytes > self.bytes)
    }

    /// The consumer was done with the events of this poll at `done_ms`.
    pub fn learn(&mut self, last: &LastPoll, target_ms: u64, done_ms: u64) {
        let next = |old: u64, done: u64| {
            let measured = done.saturating_mul(target_ms).checked_div(done_ms - last.at_ms);
            measured.unwrap_or(u64::MAX).min(old.max(done.saturating_mul(MOST_GROWTH)))
        };
        self.events = next(self.events, last.summary.events.into());
        self.bytes = next(self.bytes, last.summary.bytes);
    }
}

/// When a consumer acked or nacked, which tells one that rests between its polls from a slow one.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    pub latest_ms: Option<u64>,
    answered_response_before: bool,
}

impl Answers {
    /// When the consumer, which polls again now, was done with its last response. A client that
    /// commits by the clock answers early now and then, so it takes two such responses in a row.
    pub fn done_ms(&mut self, last: &LastPoll, holds_events: bool, now_ms: u64) -> u64 {
        let answered_ms = self.latest_ms.take().filter(|&ms| ms >= last.at_ms && !holds_events);
        let before = std::mem::replace(&mut self.answered_response_before, answered_ms.is_some());
        answered_ms.filter(|_| before).unwrap_or(now_ms)
    }
}
