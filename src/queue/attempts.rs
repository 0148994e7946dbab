//! Rules Q3 and Q4: how long a failed event waits, how often it may fail, and what happens then.

use crate::{Config, Exhausted, Storage};

const FIRST_BACKOFF_MS: u64 = 100;
const LONGEST_BACKOFF_MS: u64 = 30_000;

impl Config {
    /// How long an event waits that has just failed, for the first time or a later one. A growing
    /// wait is over if the event has `waited_ms` as long for the end of its lease.
    pub(super) fn backoff_after(&self, failed_attempts: u32, waited_ms: u64) -> u64 {
        if self.backoff_ms != Self::GROWING_BACKOFF {
            return self.backoff_ms;
        }
        let growth = 2u64.saturating_pow(failed_attempts - 1);
        let backoff_ms = FIRST_BACKOFF_MS.saturating_mul(growth).min(LONGEST_BACKOFF_MS);
        if waited_ms < backoff_ms { backoff_ms } else { 0 }
    }

    /// A last attempt travels alone, so that poison takes no neighbour with it. An event of a
    /// built-in queue that is past a lowered limit has one more. A host's queue cannot park, so
    /// there the attempts past the limit are ordinary ones. An only attempt is ordinary too (F1).
    pub(crate) fn is_last_attempt(&self, failed_attempts: u32, storage: Storage) -> bool {
        self.max_attempts.filter(|_| failed_attempts > 0).is_some_and(|limit| match storage {
            Storage::BuiltIn => failed_attempts >= limit - 1,
            Storage::Host => failed_attempts == limit - 1,
        })
    }

    /// What becomes of an event that has failed this often, if it has no attempt left.
    pub(crate) fn exhausted_after(&self, failed_attempts: u32) -> Option<Exhausted> {
        self.max_attempts.filter(|&limit| failed_attempts >= limit).map(|_| self.exhausted)
    }
}

/// Rounds a nack's delay up to two digits, since each length of timer has its cost.
pub(super) fn rounded_delay(delay_ms: u64) -> u64 {
    let unit = 10u64.pow(delay_ms.checked_ilog10().unwrap_or(0).saturating_sub(1));
    delay_ms.div_ceil(unit).saturating_mul(unit)
}
