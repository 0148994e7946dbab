//! Rule K3: who holds a key, and when it is done with it.

use super::{Chain, Hand, Keys, Taker, in_hand};
use crate::Result;
use crate::collections::{Links, Slot};
use crate::queue::{Place, Queues};

/// So that a backlog that has filled the memory can still go out.
const SPARE_HANDS: usize = 4;

impl Keys {
    pub(super) fn reserve_hands(&mut self) -> Result<()> {
        self.hands.reserve(SPARE_HANDS)?;
        Ok(self.hand_of.try_reserve(SPARE_HANDS)?)
    }

    /// `None` if there is no memory for it.
    pub(super) fn taker(&mut self, consumer: Slot) -> Option<&mut Taker> {
        if self.takers.get(consumer).is_none() {
            self.takers.reserve(consumer as usize + 1).ok()?;
            self.takers.put(consumer, Taker::default());
        }
        Some(&mut self.takers[consumer])
    }

    /// The consumer was just leased one of the chain's events. Returns its hand.
    pub(super) fn give(&mut self, slot: Slot, consumer: Slot) -> Slot {
        let chain = &self.chains[slot];
        let own = chain.hand.filter(|&hand| self.hands[hand].consumer == consumer);
        let hand = own.unwrap_or_else(|| self.change_hands(slot, consumer));
        let Self { hands, chains, takers, .. } = self;
        hands[hand].taken += 1;
        hands[hand].leased += 1;
        if !std::mem::replace(&mut chains[slot].awaits_poll, true) {
            if hands[hand].awaiting_poll.len() == 0 {
                takers[consumer].awaiting_poll.push_back(hands, hand, |hand| &mut hand.in_awaiting);
            }
            hands[hand].awaiting_poll.push_back(chains, slot, |chain| &mut chain.in_awaiting);
            // The response goes on with this key, so that it takes up as few as it can.
            if chains[slot].next.is_some() {
                if std::mem::replace(&mut chains[slot].listing.in_hand, true) {
                    hands[hand].ready.remove(chains, slot, in_hand);
                }
                hands[hand].ready.push_front(chains, slot, in_hand);
            }
        }
        hand
    }

    pub(super) fn await_commit(&mut self, block: Slot, awaits: bool) {
        let member = &mut self.members[block];
        let awaited = std::mem::replace(&mut member.awaits_commit, awaits);
        let commits = &mut self.chains[member.chain].awaited_commits;
        *commits = *commits + u32::from(awaits) - u32::from(awaited);
    }

    fn holder(&self, chain: Slot) -> Option<Slot> {
        self.chains[chain].hand.map(|hand| self.hands[hand].consumer)
    }

    /// The chain's holder, if it has one, must be done with it.
    pub(super) fn take_from_hand(&mut self, slot: Slot) {
        let Some(hand) = self.chains[slot].hand.take() else { return };
        if std::mem::take(&mut self.chains[slot].listing.in_hand) {
            self.hands[hand].ready.remove(&mut self.chains, slot, in_hand);
        }
        self.hands[hand].chains -= 1;
        self.drop_if_empty(hand);
    }

    /// The event's lease has ended, in any way.
    pub(super) fn lease_ended(&mut self, block: Slot) {
        let hand = self.members[block].hand;
        self.hands[hand].leased -= 1;
        self.drop_if_empty(hand);
    }

    fn drop_if_empty(&mut self, hand: Slot) {
        if let Hand { chains: 0, leased: 0, .. } = self.hands[hand] {
            self.drop_hand(hand);
        }
    }

    #[cold]
    fn drop_hand(&mut self, hand: Slot) {
        let Hand { queue, region, consumer, .. } = self.hands[hand];
        self.regions[region].hands.remove(&mut self.hands, hand, of_region);
        self.takers[consumer].hands.remove(&mut self.hands, hand, of_taker);
        self.hand_of.remove(&(queue, consumer));
        self.hands.remove(hand);
    }

    fn change_hands(&mut self, slot: Slot, consumer: Slot) -> Slot {
        self.take_from_hand(slot);
        let Chain { queue, region, .. } = self.chains[slot];
        self.regions[region].left_by = None;
        let hand = *self.hand_of.entry((queue, consumer)).or_insert_with(|| {
            let hand = self.hands.insert(Hand { queue, region, consumer, ..Hand::default() });
            self.regions[region].hands.push_back(&mut self.hands, hand, of_region);
            self.takers[consumer].hands.push_back(&mut self.hands, hand, of_taker);
            hand
        });
        self.hands[hand].chains += 1;
        self.chains[slot].hand = Some(hand);
        hand
    }
}

impl Queues {
    /// Whether any queue has a key.
    pub fn has_any_keys(&self) -> bool {
        self.keys.chains.len() > 0
    }

    /// Whether there is memory for the consumer to hold one more key.
    pub fn can_hold_key(&mut self, consumer: Slot) -> bool {
        let keys = &mut self.keys;
        keys.hands.reserve(1).is_ok()
            && keys.hand_of.try_reserve(1).is_ok()
            && keys.taker(consumer).is_some()
    }

    /// The consumer is no longer working through its last response, as far as that came from the
    /// queues that `concerns` names.
    pub fn end_response(&mut self, consumer: Slot, concerns: impl Fn(Slot) -> bool) {
        let mut next = self.keys.takers.get(consumer).and_then(|one| one.awaiting_poll.first());
        while let Some(hand) = next {
            let Hand { queue, awaiting_poll, in_awaiting, .. } = self.keys.hands[hand];
            next = in_awaiting.next();
            let mut chain = awaiting_poll.first().filter(|_| concerns(queue));
            while let Some(slot) = chain {
                chain = self.keys.chains[slot].in_awaiting.next();
                self.stop_awaiting_poll(slot);
            }
        }
    }

    /// Says for each queue whether the consumer's poll is now enough to free the keys that it has.
    pub fn trust_polls(&mut self, consumer: Slot, trusts_poll: impl Fn(Slot) -> bool) {
        let mut next = self.holds.first_of(consumer);
        while let Some(hold) = next {
            next = self.holds.after(hold);
            let block = self.holds.place(hold).block;
            let chain = self.blocks[block].is_keyed.then(|| self.keys.members[block].chain);
            if let Some(chain) = chain.filter(|&chain| self.keys.holder(chain) == Some(consumer)) {
                self.keys.await_commit(block, !trusts_poll(self.blocks[block].queue));
                self.relist(chain);
            }
        }
    }

    /// The consumer holds no event, and its id is about to end.
    pub fn forget_taker(&mut self, consumer: Slot) {
        if self.keys.takers.get(consumer).is_some() {
            self.end_response(consumer, |_| true);
            while let Some(hand) = self.keys.takers[consumer].hands.first() {
                let slot =
                    self.keys.hands[hand].ready.first().expect("a hand keeps only what is ready");
                self.lanes.changed.mark(self.keys.hands[hand].queue);
                self.keys.take_from_hand(slot);
            }
            self.keys.takers[consumer] = Taker::default();
        }
    }

    /// The event's lease is about to end by itself. If it is its key's last, its holder's poll is
    /// not waited for.
    pub(in crate::queue) fn lease_runs_out(&mut self, place: Place, holder: Option<Slot>) {
        let slot = self.keys.members[place.block].chain;
        let chain = &self.keys.chains[slot];
        if chain.leased == 1 && chain.awaits_poll && self.keys.holder(slot) == holder {
            self.stop_awaiting_poll(slot);
        }
    }

    fn stop_awaiting_poll(&mut self, slot: Slot) {
        let Keys { chains, hands, takers, .. } = &mut self.keys;
        let hand = chains[slot].hand.expect("a chain awaits its holder");
        hands[hand].awaiting_poll.remove(chains, slot, |chain| &mut chain.in_awaiting);
        if hands[hand].awaiting_poll.len() == 0 {
            let awaiting = &mut takers[hands[hand].consumer].awaiting_poll;
            awaiting.remove(hands, hand, |hand| &mut hand.in_awaiting);
        }
        let hand = &mut hands[hand];
        (chains[slot].awaits_poll, hand.taken) = (false, 0);
        // The holder's other keys have their turn first.
        if std::mem::take(&mut chains[slot].listing.in_hand) {
            hand.ready.remove(chains, slot, in_hand);
        }
        self.relist(slot);
    }
}

fn of_region(hand: &mut Hand) -> &mut Links {
    &mut hand.of_region
}

fn of_taker(hand: &mut Hand) -> &mut Links {
    &mut hand.of_taker
}
