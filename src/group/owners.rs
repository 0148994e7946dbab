//! Keeping ownership in line with who is live, and with the waits that make it differ.

use itertools::Itertools;

use super::ready::changed;
use super::{Group, Queue};
use crate::collections::{Key, Slot};
use crate::name::{self, Name};
use crate::ownership::{Enrolment, Move, Waiting};
use crate::{Error, Mode, MoveCause, QueueId, Result};

impl Group {
    /// States who last owned a Region, to restore an assignment after the host's own restart. The
    /// Region goes to the consumer of that name as soon as it is live for the topic, as far as
    /// balance allows, and waits for it as `rejoin-wait-ms` says. A later statement replaces this.
    ///
    /// # Errors
    /// The queue is unknown, shared or inactive; the name is empty or too long; or the group has
    /// too many consumers.
    pub fn set_last_owner(&mut self, queue: QueueId, name: &str, now_ms: u64) -> Result<()> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].mode == Mode::Shared || !self.queues[queue].active {
            return Err(Error::WrongState("a shared or inactive queue has no owner"));
        }
        name::check("consumer", name)?;
        self.ownership.reserve_claim(queue)?;
        let (topic, wait_ms) = (self.queues[queue].topic, self.config_of(queue).rejoin_wait_ms);
        if wait_ms > 0 && !self.consumers_by_name.contains_key(name) {
            self.reserve_consumer()?;
        }
        self.tick(now_ms);

        let mut consumer = self.consumers_by_name.get(name).copied();
        if self.enrolment().waits_for_last_owner(topic, consumer) {
            let consumer = *consumer.get_or_insert_with(|| self.insert_consumer(name).slot());
            self.waits.begin(Waiting::Rejoin { consumer, topic }, wait_ms, &mut self.time);
        }
        self.ownership.state_last_owner(queue, &Name::from(name), consumer);
        self.enrol(consumer.as_slice(), &[], MoveCause::Restored);
        Ok(())
    }

    /// Brings ownership in line with the sets that these consumers are now live for.
    pub(super) fn resubscribe(&mut self, consumers: &[Slot], cause: MoveCause) {
        if !consumers.is_empty() {
            self.enrol(consumers, &[], cause);
        }
    }

    /// Evicts the silent, and resubscribes them and all whom the ended waits concern.
    pub(super) fn after_timeouts(&mut self, silent: Vec<(Slot, bool)>, mut ended: Vec<Waiting>) {
        let evicted = self.evict_the_silent(silent);
        if evicted.is_empty() && ended.is_empty() {
            return;
        }
        ended.sort_unstable();
        let concerned = self.enrolment().concerned_by(&ended);
        let consumers = evicted.iter().copied().chain(concerned).unique().collect_vec();
        let cause = if evicted.is_empty() { MoveCause::WaitEnded } else { MoveCause::Evicted };
        self.enrol(&consumers, &ended, cause);
    }

    pub(super) fn rebalance(&mut self, cause: MoveCause) {
        self.rights_version += 1;
        self.ownership.rebalance();
        while let Some(change @ Move { region, from, to }) = self.ownership.next_move(cause) {
            if from.is_some() || self.ready.contains(region) {
                self.leave_owner(region, from);
            }
            self.counters.moves += u64::from(from.is_some() && to.is_some());
            if self.reports_moves() {
                self.notices.push(self.move_notice(change, cause));
            }
        }
        self.place_changed_built_in();
    }

    fn leave_owner(&mut self, region: Slot, owner: Option<Slot>) {
        let Queue { topic, storage, .. } = self.queues[region];
        if self.ready.remove(region, topic, owner) {
            changed(storage, &mut self.built_in, &mut self.host_queues).mark(region);
        }
        if let Some(owner) = owner.filter(|&owner| self.access().may_be_working_on(region, owner)) {
            self.begin_grace(region, owner);
        }
        self.queues[region].owner_has_read = false;
    }

    fn enrol(&mut self, consumers: &[Slot], ended: &[Waiting], cause: MoveCause) {
        self.enrolment().enrol(consumers, ended, cause);
        self.rebalance(cause);
        self.reserve_leases();
        for &consumer in consumers {
            self.idle_consumers.remove(&consumer);
            self.note_if_idle(consumer);
            self.end_work(consumer, |_, _| false);
            // One that comes back, or is tried again, starts afresh.
            if cause != MoveCause::Suspended {
                self.consumers[consumer].unanswered = None;
            }
        }
    }

    fn enrolment(&mut self) -> Enrolment<'_> {
        let Self { settings, membership, ownership, waits, time, .. } = self;
        Enrolment { settings, membership, ownership, waits, time }
    }
}
