//! Consumers coming and going.

use weir::{ConsumerId, Mode, TopicId, TopicSetId};

use super::Node;
use crate::NAMES;
use crate::action::{Pick, Topics};
use crate::model::{Consumer, Queue};
use crate::{CONSUMERS, TOPICS};

impl Node {
    pub(super) fn consumer(&mut self, consumer: usize) -> ConsumerId {
        let id = self.group.add_consumer(NAMES[consumer]).unwrap();
        let (sets, hard_limit_bytes) = (Default::default(), u64::MAX);
        let new = Consumer {
            id,
            sets,
            hard_limit_bytes,
            last_poll: None,
            last_got: [0; 2],
            pace: [8, 64 << 10],
            answered: (None, false),
            owes_since_ms: None,
            polled: u64::MAX,
            leased_ms: 0,
            is_done_at_poll: false,
        };
        assert_eq!(self.model.consumers[consumer].get_or_insert(new).id, id);
        self.model.queues.iter_mut().for_each(|queue| queue.let_pass_for_last_taker(id));
        id
    }

    /// A host that holds no polls has the set only for this call: its consumers must keep it alive.
    pub(super) fn with_set<R>(
        &mut self,
        topics: Topics,
        call: impl FnOnce(&mut Self, TopicSetId) -> R,
    ) -> R {
        let named = (0..TOPICS).filter(|&topic| topics[topic]);
        let ids: Vec<TopicId> = named.filter_map(|n| Some(self.model.topics[n]?.id)).collect();
        let set = self.group.topic_set(&ids).unwrap();
        let result = call(self, set);
        if !self.holds_polls {
            self.group.release_topic_set(set).unwrap();
        }
        result
    }

    pub(super) fn join(&mut self, consumers: [bool; CONSUMERS], topics: Topics) {
        let joining = (0..CONSUMERS).filter(|&consumer| consumers[consumer]);
        let ids: Vec<ConsumerId> = joining.clone().map(|number| self.consumer(number)).collect();
        self.with_set(topics, |node, set| node.timed(|g, now_ms| g.join(&ids, set, now_ms)))
            .unwrap();
        joining.for_each(|consumer| self.model.heard_from(consumer, topics));
    }

    pub(super) fn keep_alive(&mut self, consumer: usize, number: usize) {
        let known = self.model.consumers[consumer].zip(self.model.topics[number]);
        let Some((Consumer { id, .. }, topic)) = known else { return };
        self.timed(|group, now_ms| group.keep_alive(id, topic.id, now_ms)).unwrap();
        self.model.keep_alive(id, number, true);
    }

    pub(super) fn heartbeat(&mut self, consumer: usize) {
        let Some(Consumer { id, .. }) = self.model.consumers[consumer] else { return };
        self.timed(|group, now_ms| group.heartbeat(id, now_ms)).unwrap();
        self.model.heartbeat(consumer);
    }

    pub(super) fn set_done_at_poll(&mut self, consumer: usize, done: bool) {
        let Some(known) = &mut self.model.consumers[consumer] else { return };
        if self.group.consumer_status(known.id, 0).unwrap().live {
            self.group.set_done_at_poll(known.id, done).unwrap();
            known.is_done_at_poll = done;
        }
    }

    pub(super) fn leave(&mut self, consumer: usize) {
        let Some(Consumer { id, .. }) = self.model.consumers[consumer] else { return };
        self.timed(|group, now_ms| group.leave(id, now_ms)).unwrap();
        self.model.hand_back_all(id, |_| true);
        self.model.drop_topics(consumer, |_| true);
        self.model.consumers[consumer] = None;
        if self.model.is_awaited(consumer) {
            let new = self.consumer(consumer);
            assert_ne!(new, id);
            self.check_owners();
            for queue in self.model.queues.iter_mut().filter(|q| q.announced_owner == Some(id)) {
                queue.announced_owner = Some(new);
            }
        }
    }

    pub(super) fn set_last_owner(&mut self, queue: Pick, consumer: usize) {
        let Some(at) = self.pick(queue, |q| q.active && q.mode == Mode::Exclusive) else { return };
        let Queue { id, topic, .. } = self.model.queues[at];
        self.timed(|group, now_ms| group.set_last_owner(id, NAMES[consumer], now_ms)).unwrap();
        let starting = self.model.topics[topic].unwrap().starts_ms.is_some();
        if !starting && !self.model.is_live(consumer, topic) {
            self.model.await_consumer(consumer, topic);
        }
        if self.model.is_awaited(consumer) {
            self.consumer(consumer);
        }
        self.model.queues[at].stated = true;
        self.model.upheavals += 1;
    }

    pub(super) fn evict(&mut self, consumer: usize) {
        let Some(Consumer { id, .. }) = self.model.consumers[consumer] else { return };
        // One that polls no topic is live too, which the model does not follow.
        let live = self.timed(|group, now_ms| group.consumer_status(id, now_ms)).unwrap().live;
        self.group.evict(id, self.clock_ms).unwrap();
        if self.model.drop_topics(consumer, |_| true) || live {
            self.model.evicted(consumer);
        }
    }

    pub(super) fn release(&mut self, consumer: usize, failed: bool) {
        let Some(Consumer { id, .. }) = self.model.consumers[consumer] else { return };
        self.timed(|group, now_ms| group.release(id, failed, now_ms)).unwrap();
        self.model.release(id, failed);
    }

    pub(super) fn unsubscribe(&mut self, consumer: usize, number: usize) {
        let known = self.model.consumers[consumer].zip(self.model.topics[number]);
        let Some((Consumer { id, .. }, topic)) = known else { return };
        self.timed(|group, now_ms| group.unsubscribe(id, topic.id, now_ms)).unwrap();
        self.model.hand_back_all(id, |topic| topic == number);
        self.model.drop_topics(consumer, |topic| topic == number);
    }

    pub(super) fn forget_idle(&mut self) {
        let unawaited = (0..CONSUMERS).filter(|&consumer| !self.model.is_awaited(consumer));
        let known = unawaited.filter_map(|consumer| self.model.consumers[consumer]);
        let statuses = known.map(|known| self.group.consumer_status(known.id, 0).unwrap());
        let idle = statuses.filter(|status| !status.live && status.leased == 0);
        let idle: Vec<ConsumerId> = idle.map(|status| status.consumer.id).collect();
        match self.group.forget_idle_consumer() {
            None => assert_eq!(idle, []),
            Some(forgotten) => {
                assert!(idle.contains(&forgotten.id), "{forgotten} is not idle");
                self.model.consumers[self.model.find_consumer(forgotten.id).unwrap()] = None;
            }
        }
    }
}
