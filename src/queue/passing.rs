//! Rule F3: with `pass-after`, later events pass one that has no key and keeps failing.
//!
//! A consumer that fails on everything must not lose the order. So the *suspect* is passed by one
//! *witness* for each failure, and is *set aside* only if it fails again after a witness was acked.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::block::{self, Place};
use super::{Fate, Queues};
use crate::collections::Slot;
use crate::deadlines::Deadlines;
use crate::{Candidate, Config};

/// Where one bad event is known, more are likely, and each would hold up the rest again.
const FAILURES_AFTER_THE_FIRST: u32 = 2;

/// The block and index of an event that has been delivered, and so shifts no more.
type Spot = (Slot, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Nothing goes before the suspect's next failure.
    Closed,
    /// There was no other event. By the time one comes the consumer may work again.
    Alone,
    WantsWitness,
    Hearing(Spot),
    /// The witness was acked, perhaps only because an outage has ended.
    LastChance,
}

#[derive(Debug, Default)]
pub(super) struct Passing {
    trial: Option<(Spot, Stage)>,
    set_aside: FxHashSet<Spot>,
    /// Retries take turns with other events, so that many of them cannot starve those.
    retried_last: bool,
}

/// Only of the queues that have a suspect or an event set aside.
pub(super) type PassingByQueue = FxHashMap<Slot, Passing>;

fn holds(place: Place, (block, index): Spot) -> bool {
    place.block == block && place.events & (1 << index) != 0
}

impl Queues {
    /// As [`head`](Self::head), past the events that are set aside. It may be backing off.
    #[inline(never)]
    pub fn passing_head(&self, queue: Slot) -> Option<(Place, Candidate)> {
        let Some(passing) = self.passing.get(&queue) else { return self.head(queue) };
        let mut retry = None;
        let mut rest = self.ready_spots(queue).filter(|&spot| {
            let is_set_aside = passing.set_aside.contains(&spot);
            if is_set_aside && retry.is_none() && self.is_due(spot) {
                retry = Some(spot);
            }
            !is_set_aside
        });
        let first = rest.next();
        let next = first.and_then(|first| match passing.trial {
            _ if self.is_due(first) => Some(first),
            Some((suspect, stage)) if suspect == first => self.during_trial(passing, first, stage),
            _ => None,
        });
        let (block, index) = if passing.retried_last { next.or(retry) } else { retry.or(next) }?;
        Some((Place::of(block, index), self.blocks[block].entries[index].candidate()))
    }

    /// What goes out while the suspect backs off.
    fn during_trial(&self, passing: &Passing, suspect: Spot, stage: Stage) -> Option<Spot> {
        let mut due = self
            .ready_spots(self.blocks[suspect.0].queue)
            .filter(|spot| self.is_due(*spot) && !passing.set_aside.contains(spot));
        let failures = |(block, index): Spot| self.blocks[block].entries[index].failed_attempts;
        match stage {
            Stage::Closed => None,
            Stage::Alone => due.next().and(Some(suspect)),
            Stage::LastChance => Some(suspect),
            Stage::Hearing(witness @ (block, index)) => {
                let is_back = self.blocks[block].ready & (1 << index) != 0;
                (is_back && self.is_due(witness)).then_some(witness)
            }
            // One that has failed may be bad too.
            Stage::WantsWitness => {
                let unproven = due.clone().find(|&spot| failures(spot) == 0);
                unproven.or_else(|| due.min_by_key(|&spot| failures(spot)))
            }
        }
    }

    /// The events are about to be delivered. A suspect may be backing off.
    #[cold]
    pub(super) fn note_delivery(&mut self, events: Place, time: &mut Deadlines) {
        let (queue, spot) = (self.queue_of(events), (events.block, events.first()));
        let is_behind = self.suspect(queue).is_some_and(|first| self.is_before(first, spot));
        let Some(passing) = self.passing.get_mut(&queue) else { return };
        passing.retried_last = passing.set_aside.contains(&spot);
        let Some((suspect, stage)) = &mut passing.trial else { return };
        if *suspect == spot {
            if *stage != Stage::LastChance {
                *stage = Stage::Closed;
            }
            self.release_hold(events, time);
        } else if *stage == Stage::WantsWitness && is_behind && !passing.retried_last {
            *stage = Stage::Hearing(spot);
        }
    }

    /// The event has failed, and is ready again. Short of memory, nothing passes it.
    pub(super) fn note_failure(&mut self, place: Place, config: &Config) {
        let (queue, spot) = (self.queue_of(place), (place.block, place.first()));
        let failures = self.blocks[place.block].entries[spot.1].failed_attempts;
        let is_first = self.suspect(queue).is_none_or(|suspect| !self.is_before(suspect, spot));
        let starts = is_first && config.pass_after.is_some_and(|limit| failures >= limit);
        if starts && self.passing.try_reserve(1).is_ok() {
            self.passing.entry(queue).or_default();
        }
        let Some(passing) = self.passing.get_mut(&queue) else { return };
        let set_aside = passing.set_aside.len() as u64;
        match &mut passing.trial {
            _ if passing.set_aside.contains(&spot) => {}
            Some((_, stage)) if *stage == Stage::Hearing(spot) => *stage = Stage::Closed,
            Some(trial) if *trial == (spot, Stage::LastChance) => {
                if passing.set_aside.try_reserve(1).is_ok() {
                    passing.set_aside.insert(spot);
                    passing.trial = None;
                } else {
                    trial.1 = Stage::Closed;
                }
            }
            trial
                if starts || is_first && set_aside > 0 && failures >= FAILURES_AFTER_THE_FIRST =>
            {
                let is_alone = self.lanes[queue].unsettled() == set_aside + 1;
                *trial = Some((spot, if is_alone { Stage::Alone } else { Stage::WantsWitness }));
            }
            _ => {}
        }
    }

    /// The events are settled or parked.
    #[cold]
    pub(super) fn note_departure(&mut self, place: Place, fate: Fate) {
        let queue = self.queue_of(place);
        let Some(passing) = self.passing.get_mut(&queue) else { return };
        for index in block::indices(place.events) {
            passing.set_aside.remove(&(place.block, index));
        }
        passing.trial.take_if(|(suspect, _)| holds(place, *suspect));
        if let Some((_, stage)) = &mut passing.trial
            && matches!(*stage, Stage::Hearing(witness) if holds(place, witness))
        {
            *stage = if fate == Fate::Acked { Stage::LastChance } else { Stage::Closed };
        }
        if passing.trial.is_none() && passing.set_aside.is_empty() {
            self.passing.remove(&queue);
        }
    }

    fn suspect(&self, queue: Slot) -> Option<Spot> {
        Some(self.passing.get(&queue)?.trial?.0)
    }

    fn is_before(&self, one: Spot, other: Spot) -> bool {
        (self.blocks[one.0].position, one.1) < (self.blocks[other.0].position, other.1)
    }

    /// Whether a ready event is not backing off.
    fn is_due(&self, (block, index): Spot) -> bool {
        self.blocks[block].hold_of(index).is_none()
    }

    fn ready_spots(&self, queue: Slot) -> impl Iterator<Item = Spot> + Clone {
        let first = self.lanes[queue].contents().and_then(|contents| contents.first_ready);
        successors(first, |&block| self.blocks[block].links.next())
            .filter(|&block| !self.blocks[block].is_keyed)
            .flat_map(|block| block::indices(self.blocks[block].ready).map(move |at| (block, at)))
    }
}
