//! Rule O9. The model does not predict trades and suspensions: it checks that each is allowed, and
//! then holds the group to all other rules as before.

use weir::{Group, MoveCause};

use super::Model;
use crate::{CONSUMERS, TOPICS};

impl Model {
    pub fn is_suspended(&self, consumer: usize, topic: usize) -> bool {
        self.topics[topic].is_some_and(|topic| topic.suspended[consumer])
    }

    /// Whether the mere passing of time may move Regions.
    pub fn may_follow_load(&self) -> bool {
        let mut topics = (0..TOPICS).filter_map(|number| Some((number, self.topics[number]?)));
        topics.any(|(n, topic)| self.config_of(n).follow_load || topic.suspended.contains(&true))
    }

    pub fn adopt_load(&mut self, group: &mut Group) {
        for (number, consumer) in itertools::iproduct!(0..TOPICS, 0..CONSUMERS) {
            let Some(topic) = self.topics[number] else { continue };
            let known = self.consumers[consumer];
            let status = known.map(|known| group.consumer_status(known.id, 0).unwrap());
            let is = status.is_some_and(|s| s.suspensions.iter().any(|&(id, _)| id == topic.id));
            assert!(!is || self.is_live(consumer, number));
            if is && !topic.suspended[consumer] {
                let config = self.config_of(number);
                let owed_ms =
                    self.now_ms - known.unwrap().owes_since_ms.expect("O9: it owes nothing");
                assert!(config.follow_load && !config.paused && owed_ms >= config.lease_ms, "O9");
            }
            self.upheavals += 2 * u32::from(is != topic.suspended[consumer]);
            self.topics[number].as_mut().unwrap().suspended[consumer] = is;
        }
        for number in 0..TOPICS {
            let any =
                |is: fn(&Self, usize, usize) -> bool| (0..CONSUMERS).any(|c| is(self, c, number));
            assert!(!any(Self::is_suspended) || any(Self::is_member), "O9: nobody is left");
        }
        for queue in &self.queues {
            let owner = queue.owner.and_then(|owner| self.consumers[owner]).map(|owner| owner.id);
            if group.owner(queue.id).unwrap() != owner
                && group.queue_status(queue.id, 0).unwrap().last_move == Some(MoveCause::Load)
            {
                assert!(self.upheavals > 0 || self.config_of(queue.topic).follow_load, "O9");
                self.upheavals += 2;
            }
        }
    }
}
