//! The events of one queue that have failed and are not settled.

use rustc_hash::FxHashMap;

use crate::collections::{Links, List, Pool, Slot};
use crate::{Failing, Result};

#[derive(Debug, Default)]
struct Failure {
    event_id: u64,
    attempts: u32,
    since_ms: u64,
    links: Links,
}

#[derive(Debug, Default)]
pub(super) struct Failures {
    all: Pool<Failure>,
    by_event_id: FxHashMap<u64, Slot>,
    /// In the order of their first failures.
    order: List,
}

impl Failures {
    /// Short of memory, or past `most` of them, an event is left out until it fails again.
    pub fn add(&mut self, event: Failing, most: usize, now_ms: u64) {
        let Failing { event_id, attempts } = event;
        if let Some(&known) = self.by_event_id.get(&event_id) {
            self.all[known].attempts = attempts;
        } else if self.all.len() < most && self.reserve().is_ok() {
            let failure = Failure { event_id, attempts, since_ms: now_ms, links: Links::default() };
            let slot = self.all.insert(failure);
            self.by_event_id.insert(event_id, slot);
            self.order.push_back(&mut self.all, slot, |failure| &mut failure.links);
        }
    }

    pub fn remove(&mut self, event_id: u64) {
        if let Some(slot) = self.by_event_id.remove(&event_id) {
            self.order.remove(&mut self.all, slot, |failure| &mut failure.links);
            self.all.remove(slot);
        }
    }

    /// The event that has been failing longest, and since when.
    pub fn oldest(&self) -> Option<(Failing, u64)> {
        let Failure { event_id, attempts, since_ms, .. } = self.all[self.order.first()?];
        Some((Failing { event_id, attempts }, since_ms))
    }

    fn reserve(&mut self) -> Result<()> {
        self.all.reserve(1)?;
        Ok(self.by_event_id.try_reserve(1)?)
    }
}
