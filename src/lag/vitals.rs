//! Rule L3: what must be remembered of a queue to give its health.

use super::failures::Failures;
use crate::{Blocked, Config, Failing, Health, Storage, memory};

/// What the queue looks like now.
pub(super) struct Signs {
    pub active: bool,
    pub blocked: bool,
    pub full_of_a_key: bool,
    pub lag: Option<u64>,
}

const NO_WORK: u64 = u64::MAX;
/// A host that never says what it has committed must not make them grow without end.
const MOST_HOST_FAILURES: usize = 65_536;

#[derive(Debug)]
pub(crate) struct Vitals {
    /// When work arrived or last made progress.
    waiting_since_ms: u64,
    /// Rare, so kept out of line.
    trouble: Option<Box<Trouble>>,
}

#[derive(Debug, Default)]
struct Trouble {
    too_large: Option<Blocked>,
    announced: bool,
    failures: Failures,
    /// The end of the last pause, before which no failure counts.
    excused_ms: u64,
}

impl Default for Vitals {
    fn default() -> Self {
        Self { waiting_since_ms: NO_WORK, trouble: None }
    }
}

impl Vitals {
    pub(super) fn health(&self, signs: &Signs, config: &Config, now_ms: u64) -> Health {
        if !signs.active {
            Health::Inactive
        } else if signs.blocked {
            Health::Blocked
        } else if !config.paused
            && (signs.full_of_a_key
                || now_ms.saturating_sub(self.stuck_since_ms()) > config.stall_timeout_ms)
        {
            Health::Stalled
        } else if self.waiting_since_ms == NO_WORK && signs.lag == Some(0) {
            Health::CaughtUp
        } else {
            Health::CatchingUp
        }
    }

    pub fn observe(&mut self, has_work: bool, now_ms: u64) {
        if has_work {
            self.waiting_since_ms = self.waiting_since_ms.min(now_ms).min(NO_WORK - 1);
        } else {
            *self = Self::default();
        }
    }

    /// Stops the stall timer. The next sight of work starts it again.
    pub fn settled(&mut self, event_ids: impl IntoIterator<Item = u64>) {
        self.waiting_since_ms = NO_WORK;
        if self.trouble.is_some() {
            event_ids.into_iter().for_each(|event_id| self.forget(event_id));
        }
    }

    /// The event is no longer in the queue.
    pub fn forget(&mut self, event_id: u64) {
        if let Some(trouble) = &mut self.trouble {
            trouble.failures.remove(event_id);
            trouble.too_large.take_if(|blocked| blocked.event_id == event_id);
        }
    }

    /// The time that work has waited so far does not count.
    pub fn excuse(&mut self, now_ms: u64) {
        self.waiting_since_ms = self.waiting_since_ms.max(now_ms);
        if let Some(trouble) = &mut self.trouble {
            trouble.excused_ms = now_ms;
        }
    }

    pub fn failed(&mut self, event: Failing, storage: Storage, now_ms: u64) {
        let most = if storage == Storage::Host { MOST_HOST_FAILURES } else { usize::MAX };
        if self.trouble.is_some() || memory::check_for_consumers(0).is_ok() {
            self.trouble.get_or_insert_default().failures.add(event, most, now_ms);
        }
    }

    /// The event's failures no longer count.
    pub fn forgiven(&mut self, event_id: u64) {
        if let Some(trouble) = &mut self.trouble {
            trouble.failures.remove(event_id);
        }
    }

    pub fn failing(&self) -> Option<Failing> {
        Some(self.trouble.as_ref()?.failures.oldest()?.0)
    }

    /// Records a head that some consumer could not take. Returns whether it is yet to be announced.
    pub fn refused(&mut self, head: Blocked) -> bool {
        let trouble = self.trouble.get_or_insert_default();
        if trouble.too_large.replace(head) != Some(head) {
            trouble.announced = false;
        }
        !trouble.announced
    }

    pub fn announced(&mut self) {
        self.trouble.get_or_insert_default().announced = true;
    }

    /// The head that was too large is gone.
    pub fn head_moved(&mut self) {
        if let Some(trouble) = &mut self.trouble {
            trouble.too_large = None;
        }
    }

    pub fn too_large(&self) -> Option<Blocked> {
        self.trouble.as_ref()?.too_large
    }

    /// An event that keeps failing holds the frontier, however many later ones are acked.
    fn stuck_since_ms(&self) -> u64 {
        let failing_since_ms = self.trouble.as_ref().and_then(|trouble| {
            trouble.failures.oldest().map(|(_, since_ms)| since_ms.max(trouble.excused_ms))
        });
        self.waiting_since_ms.min(failing_since_ms.unwrap_or(NO_WORK))
    }
}
