//! Rules O4, O9 and O10: which topics a consumer is a member of, as it comes and goes, and the waits
//! that make that differ from those that it is live for.

use itertools::Itertools;

use super::{Membership, MoveCause, Ownership, Waiting, Waits};
use crate::collections::Slot;
use crate::deadlines::Deadlines;
use crate::name;
use crate::settings::Settings;

/// The parts of a group that this reads and changes.
pub(crate) struct Enrolment<'a> {
    pub settings: &'a Settings,
    pub membership: &'a Membership,
    pub ownership: &'a mut Ownership,
    pub waits: &'a mut Waits,
    pub time: &'a mut Deadlines,
}

impl Enrolment<'_> {
    /// The consumers whose topics depend on these waits, by name.
    pub fn concerned_by(&self, ended: &[Waiting]) -> Vec<Slot> {
        let mut concerned = ended.iter().filter_map(|wait| wait.consumer()).collect_vec();
        for wait in ended.iter().filter(|wait| wait.consumer().is_none()) {
            concerned.extend(self.membership.subscribers(wait.topic()));
        }
        concerned.sort_unstable_by_key(|&one| name::sort_key(&self.ownership.members[one].name));
        concerned
    }

    /// Whether a Region of the topic waits for a last owner that the host states, known or not.
    pub fn waits_for_last_owner(&self, topic: Slot, owner: Option<Slot>) -> bool {
        self.settings.of(topic).rejoin_wait_ms > 0
            && !owner.is_some_and(|known| self.membership.is_live_for(known, topic))
            && !self.waits.runs(Waiting::Start { topic })
    }

    /// Brings these consumers' topics up to date. `ended` is sorted. A rebalance must follow.
    pub fn enrol(&mut self, mut consumers: &[Slot], ended: &[Waiting], cause: MoveCause) {
        for &consumer in consumers {
            if !self.ownership.topics_of(consumer).is_empty() || self.waits.concern(consumer) {
                self.follow_liveness(consumer, ended);
            }
        }
        while let [first, others @ ..] = consumers {
            // Topics may be thousands, so they are looked up once for a run of like consumers.
            let alike = others.iter().take_while(|&&other| self.are_alike(*first, other));
            let (run, rest) = consumers.split_at(1 + alike.count());
            self.make_members(run, cause);
            consumers = rest;
        }
        // A stuck owner is better than none.
        for wait in self.waits.suspensions(0..=Slot::MAX) {
            if !self.ownership.has_members(wait.topic()) {
                self.waits.end(wait, self.time);
                self.make_members(wait.consumer().as_slice(), MoveCause::WaitEnded);
            }
        }
    }

    fn are_alike(&self, one: Slot, other: Slot) -> bool {
        self.membership.same_sets(one, other)
            && !self.waits.concern(one)
            && !self.waits.concern(other)
    }

    /// Begins and ends the waits that the consumer's coming or going calls for.
    fn follow_liveness(&mut self, consumer: Slot, ended: &[Waiting]) {
        let live = self.membership.exclusive_topics(consumer);
        for &topic in self.ownership.topics_of(consumer) {
            let rejoin = Waiting::Rejoin { consumer, topic };
            if live.binary_search(&topic).is_ok() {
                self.waits.end(rejoin, self.time);
            } else if ended.binary_search(&rejoin).is_err() {
                self.waits.begin(rejoin, self.settings.of(topic).rejoin_wait_ms, self.time);
            }
        }
        for wait in self.waits.suspensions(consumer..=consumer) {
            if live.binary_search(&wait.topic()).is_err() {
                self.waits.end(wait, self.time);
            }
        }
    }

    /// Makes consumers that are alike members of their topics, as far as the waits allow.
    fn make_members(&mut self, run: &[Slot], cause: MoveCause) {
        let consumer = run[0];
        let mut live = self.membership.exclusive_topics(consumer).into_owned();
        live.retain(|&topic| {
            let start = Waiting::Start { topic };
            let delay_ms = self.settings.of(topic).start_delay_ms;
            if cause == MoveCause::Joined && delay_ms > 0 && !self.ownership.has_members(topic) {
                self.waits.begin(start, delay_ms, self.time);
            }
            !self.waits.runs(start) && !self.waits.runs(Waiting::Suspension { consumer, topic })
        });
        let topics = live.into_iter().merge(self.waits.awaiting(consumer)).collect_vec();
        self.ownership.subscribe(run, &topics);
    }
}
