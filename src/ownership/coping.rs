//! Rule O9: which owners are idle, which are behind, and which are stuck.

use crate::collections::Slot;
use crate::poll::Access;
use crate::{Mode, Ordering, Reason, Storage, memory};

/// Each new try of a stuck owner can hold its Regions up for a lease, so tries are this many apart.
pub(crate) const SUSPENSION_LEASES: u64 = 5;

/// A consumer has been given events, and has acked or nacked none since.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Unanswered {
    pub since_ms: u64,
    /// Whether the lease of one of them, in a built-in queue, has ended.
    pub lease_ended: bool,
}

impl Unanswered {
    /// A lease that began before its last answer does not count.
    pub fn saw_lease_end(&mut self, lease_ms: u64, now_ms: u64) {
        self.lease_ended |= now_ms - self.since_ms >= lease_ms;
    }
}

/// How an owner is coping.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coping {
    Idle,
    Behind,
}

/// One owned Region at a review.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub region: Slot,
    pub topic: Slot,
    pub owner: Slot,
    pub coping: Option<Coping>,
    /// What is yet to be delivered.
    pub waiting: u64,
    /// A count of deliveries, which may wrap.
    pub delivered: u32,
}

impl Access<'_> {
    pub fn follows_load(&self, topic: Slot) -> bool {
        let config = self.settings.of(topic);
        config.follow_load && !config.paused && self.topics[topic].mode == Mode::Exclusive
    }

    /// The Regions that a review looks at. There are none unless one owner is idle and another has
    /// a backlog to spare, so a group that keeps up, or in which all are behind, needs no memory.
    pub fn readings(&self) -> Vec<Reading> {
        let any_has = |coping, wanted: fn(&Reading) -> bool, regions: usize| {
            let mut owners = self.consumers.slots().filter(|&one| self.coping(one) == Some(coping));
            owners.any(|owner| self.readings_of(owner).filter(wanted).nth(regions - 1).is_some())
        };
        let may_trade = any_has(Coping::Idle, |_| true, 1)
            && any_has(Coping::Behind, |region| region.waiting > 0, 2)
            && memory::check_for_backlog(self.queues.len() * 2 * memory::ITEM_BYTES).is_ok();
        if !may_trade {
            return Vec::new();
        }
        self.consumers.slots().flat_map(|owner| self.readings_of(owner)).collect()
    }

    /// The topics to suspend the consumer from, each with the length of that suspension.
    #[inline]
    pub fn stuck_topics(&self, consumer: Slot) -> Vec<(Slot, u64)> {
        let is_late =
            |one: &Unanswered| self.now_ms - one.since_ms >= self.settings.shortest_lease_ms();
        let unanswered = self.consumers[consumer].unanswered.filter(is_late);
        unanswered.map_or_else(Vec::new, |unanswered| self.held_up_topics(consumer, unanswered))
    }

    #[cold]
    fn held_up_topics(self, consumer: Slot, unanswered: Unanswered) -> Vec<(Slot, u64)> {
        // Weir does not see a host's leases end, and takes them to last `lease-ms`.
        let is_held_up = |queue: Slot| match self.queues[queue].storage {
            Storage::BuiltIn => unanswered.lease_ended && self.built_in.has_work(queue),
            Storage::Host => self.host_queues[queue].lag != Some(0),
        };
        let mut stuck = Vec::new();
        for (topic, mut queues) in self.ownership.owned(consumer) {
            let lease_ms = self.settings.of(topic).lease_ms;
            if self.now_ms - unanswered.since_ms >= lease_ms
                && self.follows_load(topic)
                && self.membership.is_live_for(consumer, topic)
                && queues.any(is_held_up)
                && self.readers(topic).any(|peer| peer != consumer)
            {
                stuck.push((topic, lease_ms.saturating_mul(SUSPENSION_LEASES)));
            }
        }
        stuck
    }

    /// `None` if something other than its own speed holds the consumer up.
    fn coping(&self, consumer: Slot) -> Option<Coping> {
        use Reason::{Alone, BudgetFull, CountLimit, InFlightLimit, Paced};
        let poll = self.consumers[consumer].last_poll.as_ref()?;
        let is_overdue = self.now_ms - poll.at_ms > self.settings.of_group.load_interval_ms;
        match poll.summary.reason {
            _ if is_overdue => Some(Coping::Behind),
            InFlightLimit | Paced | BudgetFull | CountLimit | Alone => Some(Coping::Behind),
            reason => (reason <= Reason::NotReady).then_some(Coping::Idle),
        }
    }

    fn readings_of(&self, owner: Slot) -> impl Iterator<Item = Reading> {
        // Where consumers borrow, the owner does not matter.
        let topics = self.ownership.owned(owner).filter(|&(topic, _)| {
            self.follows_load(topic) && self.settings.of(topic).ordering != Ordering::None
        });
        topics.flat_map(move |(topic, regions)| {
            let coping = self.coping(owner).filter(|_| self.membership.is_live_for(owner, topic));
            regions.map(move |region| {
                let (waiting, delivered) = match self.queues[region].storage {
                    Storage::BuiltIn => self.built_in.waiting_and_delivered(region),
                    Storage::Host => self.host_queues[region].waiting_and_delivered(),
                };
                Reading { region, topic, owner, coping, waiting, delivered }
            })
        })
    }
}
