//! Rule F3: what passes an event that keeps failing. Events are named by their ids.

use super::{Entry, Queue, State};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Closed,
    Alone,
    WantsWitness,
    Hearing(u64),
    LastChance,
}

#[derive(Debug, Default)]
pub struct Passing {
    trial: Option<(u64, Stage)>,
    set_aside: Vec<u64>,
    retried_last: bool,
}

impl Queue {
    pub fn passing_head(&self, now_ms: u64) -> Option<&Entry> {
        let Passing { trial, ref set_aside, retried_last } = self.passing;
        let is_due = |e: &&Entry| matches!(e.state, State::Ready { from_ms } if from_ms <= now_ms);
        let is_set_aside = |entry: &&Entry| set_aside.contains(&entry.event.id);
        let ready = self.entries.iter().filter(|entry| matches!(entry.state, State::Ready { .. }));
        let retry = ready.clone().take_while(is_set_aside).find(is_due);
        let mut rest = ready.filter(|entry| !is_set_aside(entry));
        let next = rest.next().and_then(|first| {
            let mut due = rest.filter(is_due);
            match trial.filter(|&(suspect, _)| suspect == first.event.id).map(|(_, stage)| stage) {
                _ if is_due(&first) => Some(first),
                None | Some(Stage::Closed) => None,
                Some(Stage::Alone) => due.next().and(Some(first)),
                Some(Stage::WantsWitness) => due.min_by_key(|entry| entry.failures),
                Some(Stage::Hearing(witness)) => due.find(|entry| entry.event.id == witness),
                Some(Stage::LastChance) => Some(first),
            }
        });
        if retried_last { next.or(retry) } else { retry.or(next) }
    }

    pub fn pass_delivery(&mut self, index: usize) {
        let (id, is_behind) = (self.entries[index].event.id, self.is_behind_suspect(index));
        let passing = &mut self.passing;
        passing.retried_last = passing.set_aside.contains(&id);
        match &mut passing.trial {
            Some((suspect, stage)) if *suspect == id && *stage != Stage::LastChance => {
                *stage = Stage::Closed;
            }
            Some((_, stage @ Stage::WantsWitness)) if is_behind && !passing.retried_last => {
                *stage = Stage::Hearing(id);
            }
            _ => {}
        }
    }

    pub fn pass_failure(&mut self, index: usize, pass_after: Option<u32>) {
        let Entry { event, failures, .. } = self.entries[index];
        let (is_behind, unsettled) = (self.is_behind_suspect(index), self.unsettled().count());
        let Passing { trial, set_aside, .. } = &mut self.passing;
        let is_suspicious = pass_after.is_some_and(|limit| failures >= limit)
            || !set_aside.is_empty() && failures >= 2;
        match *trial {
            _ if set_aside.contains(&event.id) => {}
            Some((suspect, Stage::Hearing(id))) if id == event.id => {
                *trial = Some((suspect, Stage::Closed));
            }
            Some((id, Stage::LastChance)) if id == event.id => {
                set_aside.push(id);
                *trial = None;
            }
            _ if is_behind || !is_suspicious => {}
            _ if unsettled == set_aside.len() + 1 => *trial = Some((event.id, Stage::Alone)),
            _ => *trial = Some((event.id, Stage::WantsWitness)),
        }
    }

    /// The event is about to be settled or parked.
    pub fn pass_departure(&mut self, index: usize, is_acked: bool) {
        let (id, passing) = (self.entries[index].event.id, &mut self.passing);
        passing.set_aside.retain(|&other| other != id);
        match &mut passing.trial {
            Some((suspect, _)) if *suspect == id => passing.trial = None,
            Some((_, stage)) if *stage == Stage::Hearing(id) => {
                *stage = if is_acked { Stage::LastChance } else { Stage::Closed };
            }
            _ => {}
        }
    }

    fn is_behind_suspect(&self, index: usize) -> bool {
        self.passing.trial.is_some_and(|(suspect, _)| self.find(suspect) < Some(index))
    }
}
