//! One node's host, which makes each call to a real group and to the model.

mod check;
mod events;
mod layout;
mod members;
mod polls;
mod wakes;

use weir::{Config, Group};

pub use layout::Spec;

use crate::action::{Call, Spot};
use crate::model::{Model, Owed, Receipt};
use crate::seen::Seen;

pub struct Node {
    pub group: Group,
    pub model: Model,
    pub receipts: Vec<Receipt>,
    pub seen: Seen,
    polls: Vec<polls::Open>,
    /// The notices of this step.
    given: Vec<Owed>,
    /// Whether the host holds empty polls back, and so keeps their topic sets.
    holds_polls: bool,
    clock_ms: u64,
    events_made: u64,
}

impl Node {
    pub fn new(id: usize, config: Config, holds_polls: bool) -> Self {
        let (group, model) =
            (Group::with_seed(config.clone(), id as u64).unwrap(), Model::new(id, config));
        let (receipts, seen, polls, given) = Default::default();
        Self {
            group,
            model,
            receipts,
            seen,
            polls,
            given,
            holds_polls,
            clock_ms: 0,
            events_made: 0,
        }
    }

    pub fn call(&mut self, call: Call, clock_ms: u64) {
        self.clock_ms = clock_ms;
        match call {
            Call::Tick => self.timed(|group, now_ms| group.tick(now_ms)),
            Call::Configure { topic, setting, value } => self.configure(topic, setting, value),
            Call::Join { consumers, topics } => self.join(consumers, topics),
            Call::KeepAlive { consumer, topic } => self.keep_alive(consumer, topic),
            Call::Heartbeat { consumer } => self.heartbeat(consumer),
            Call::DoneAtPoll { consumer, done } => self.set_done_at_poll(consumer, done),
            Call::Leave { consumer } => self.leave(consumer),
            Call::Evict { consumer } => self.evict(consumer),
            Call::Release { consumer, failed } => self.release(consumer, failed),
            Call::Unsubscribe { consumer, topic } => self.unsubscribe(consumer, topic),
            Call::SetLastOwner { queue, consumer } => self.set_last_owner(queue, consumer),
            Call::ForgetIdle => self.forget_idle(),
            Call::Offer { queue, events, size_bytes, entries, age_ms } => {
                let events = (0..events).map(|_| self.new_event(size_bytes, entries, age_ms));
                let events: Vec<_> = events.collect();
                self.offer(queue, &events, Spot::Last);
            }
            Call::OfferAhead { queue, spot, size_bytes } => {
                let event = self.new_event(size_bytes, 1, None);
                self.offer(queue, &[event], spot);
            }
            Call::SetUnoffered { queue, entries } => self.set_unoffered(queue, entries),
            Call::Report { queue } => self.report(queue),
            Call::Seek { queue } => self.seek(queue),
            Call::Lose { queue, cause, entries } => self.lose(queue, cause, entries),
            Call::Unpark { queue, event, discard } => self.unpark(queue, event, discard),
            Call::Poll { consumer, topics, budget } => self.poll(consumer, topics, budget),
            Call::BeginPoll { consumer, topics, budget } => self.begin(consumer, topics, budget),
            Call::StepPoll { poll, tries_to_send } => self.step(poll, tries_to_send),
            Call::EndPoll { poll, cancel } => self.end(poll, cancel),
            Call::Wake => self.wake(),
            Call::AckAll { first, count } => self.ack_all(first, count),
            Call::Settle { receipt, how, keep } => self.settle(receipt, how, keep),
        }
        self.check();
    }

    /// A call that takes the time. Neither side knows that the clock has moved until there is one.
    fn timed<R>(&mut self, call: impl FnOnce(&mut Group, u64) -> R) -> R {
        let may_follow_load = self.model.may_follow_load();
        self.model.advance(self.clock_ms);
        // The model must know who is suspended, and what has moved, before it can predict the call.
        let trusts_any = self.model.consumers.iter().flatten().any(|known| known.is_done_at_poll);
        if may_follow_load || trusts_any || self.model.config.handover_grace_ms > 0 {
            self.group.tick(self.clock_ms);
            self.check_owners();
        }
        call(&mut self.group, self.clock_ms)
    }
}
