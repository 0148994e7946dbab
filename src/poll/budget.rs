//! Rules P1, P4 and P11: what fits one response, in bytes and in time.

use super::Pace;
use crate::{Error, Reason, Result, limits};

/// Reading a response takes a consumer several times as long as making it takes the host.
const FILLS_IN_A_TIMEOUT: u64 = 8;

/// How much one response may hold.
///
/// ```
/// let frame = 1 << 20;
/// let budget = weir::Budget::nine_tenths_of(frame).with_hard_limit(frame - 4_096);
/// assert_eq!(budget.bytes, 943_718);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most bytes in a response. A larger event is returned alone, and flagged.
    pub bytes: u64,
    /// The largest event that the consumer can receive at all. A larger one blocks its Region.
    pub hard_limit_bytes: u64,
    /// The most events in a response; at least 1.
    pub max_events: u32,
    /// The most of those that come from built-in queues; at least 1. For a host whose two kinds of
    /// event cost the consumer very different effort. A queue that the host
    /// [`report`](crate::Group::report)s counts as its own.
    pub max_built_in_events: u32,
    /// Whether each Region gives at most one event.
    pub one_per_region: bool,
    /// How long the consumer waits for the response. After an eighth of that, a poll over the host's
    /// queues begins no further round; for that, [`tick`](crate::Group::tick) before each
    /// [`admit`](crate::Group::admit). See also [`most_wait_ms`](Self::most_wait_ms).
    pub timeout_ms: u64,
    /// The room that a binding has for deliveries.
    pub(crate) max_deliveries: u32,
}

impl Budget {
    /// A budget of that many bytes, with no other limit.
    pub const fn new(bytes: u64) -> Self {
        Self {
            bytes,
            hard_limit_bytes: u64::MAX,
            max_events: u32::MAX,
            max_built_in_events: u32::MAX,
            one_per_region: false,
            timeout_ms: u64::MAX,
            max_deliveries: u32::MAX,
        }
    }

    /// Nine tenths of a consumer's limit, rounded down, as IoTDB reckons it.
    pub const fn nine_tenths_of(limit_bytes: u64) -> Self {
        Self::new(limit_bytes - limit_bytes.div_ceil(10))
    }

    /// Sets [`hard_limit_bytes`](Self::hard_limit_bytes).
    #[must_use]
    pub const fn with_hard_limit(self, hard_limit_bytes: u64) -> Self {
        Self { hard_limit_bytes, ..self }
    }

    /// Sets [`max_events`](Self::max_events).
    #[must_use]
    pub const fn with_max_events(self, max_events: u32) -> Self {
        Self { max_events, ..self }
    }

    /// Sets [`max_built_in_events`](Self::max_built_in_events).
    #[must_use]
    pub const fn with_max_built_in_events(self, max_built_in_events: u32) -> Self {
        Self { max_built_in_events, ..self }
    }

    /// Sets [`one_per_region`](Self::one_per_region).
    #[must_use]
    pub const fn with_one_per_region(self, one_per_region: bool) -> Self {
        Self { one_per_region, ..self }
    }

    /// Sets [`timeout_ms`](Self::timeout_ms).
    #[must_use]
    pub const fn with_timeout_ms(self, timeout_ms: u64) -> Self {
        Self { timeout_ms, ..self }
    }

    /// How long the host may keep the consumer waiting: half of its timeout, since it needs the rest
    /// to read what comes at the last moment. [`Summary::wait_ms`](crate::Summary::wait_ms) is never more.
    pub const fn most_wait_ms(&self) -> u64 {
        self.timeout_ms / 2
    }

    pub(super) fn most_fill_ms(&self) -> u64 {
        self.timeout_ms / FILLS_IN_A_TIMEOUT
    }

    /// Whether the consumer can receive an event of this size at all.
    pub(crate) fn can_carry(&self, size_bytes: u64) -> bool {
        size_bytes <= self.hard_limit_bytes
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.max_events == 0 || self.max_built_in_events == 0 {
            return Err(Error::invalid("max_events and max_built_in_events must be at least 1"));
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Yes,
    /// Only as the whole response.
    Alone,
    /// Not beside what the response already holds.
    Later,
    Never,
}

/// What is left of a budget.
#[derive(Debug, Default)]
pub(super) struct Meter {
    bytes: u64,
    hard_limit_bytes: u64,
    /// Discards count too, so that a host with endless events cannot make a poll endless.
    steps_left: u32,
    max_events: u32,
    pub used_bytes: u64,
    pub events: u32,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self {
            bytes: budget.bytes.min(budget.hard_limit_bytes),
            hard_limit_bytes: budget.hard_limit_bytes,
            steps_left: limits::MAX_RESPONSE_EVENTS,
            max_events: budget.max_events,
            used_bytes: 0,
            events: 0,
        }
    }

    pub fn fit(&self, size_bytes: u64, must_be_alone: bool) -> Fit {
        if !must_be_alone && size_bytes <= self.bytes.saturating_sub(self.used_bytes) {
            Fit::Yes
        } else if size_bytes > self.hard_limit_bytes {
            Fit::Never
        } else if self.events == 0 {
            Fit::Alone
        } else {
            Fit::Later
        }
    }

    pub fn room(&self, pace: Pace) -> (usize, u64) {
        let most_events = pace.events.min(self.max_events.into()) as u32;
        let events = self.steps_left.min(most_events.saturating_sub(self.events));
        (events as usize, self.bytes.min(pace.bytes).saturating_sub(self.used_bytes))
    }

    pub fn add(&mut self, events: u32, bytes: u64) {
        self.used_bytes = self.used_bytes.saturating_add(bytes);
        self.events += events;
        self.steps_left -= events;
    }

    pub fn step(&mut self) {
        self.steps_left -= 1;
    }

    /// The limit that leaves no room for any further event.
    pub fn spent(&self) -> Option<Reason> {
        if self.events >= self.max_events || self.steps_left == 0 {
            Some(Reason::CountLimit)
        } else if self.events > 0 && self.used_bytes >= self.bytes {
            Some(Reason::BudgetFull)
        } else {
            None
        }
    }

    pub fn overrun(&self) -> bool {
        self.used_bytes > self.bytes
    }
}
