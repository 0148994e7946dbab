//! Rule P5 for a consumer with very many backlogged Regions. Those that polls have left waiting keep
//! their order, so a poll need not look at more of them than it serves.

use std::collections::VecDeque;

use crate::TopicSetId;
use crate::collections::Slot;

/// One consumer's queues of one topic set.
#[derive(Debug)]
pub(crate) struct Line {
    pub topics: TopicSetId,
    /// The longest waiting first.
    pub waiting: VecDeque<Slot>,
    /// They rank behind all that wait.
    pub others: Vec<Slot>,
}

impl Line {
    /// A poll looks at fewer queues than this faster than it keeps a line.
    pub const SHORTEST: usize = 256;

    /// `None` if there is no memory for it.
    pub fn new(
        topics: TopicSetId,
        count: usize,
        queues: impl Iterator<Item = Slot>,
    ) -> Option<Self> {
        let mut line = Self { topics, waiting: VecDeque::new(), others: Vec::new() };
        line.waiting.try_reserve_exact(count).and(line.others.try_reserve_exact(count)).ok()?;
        line.others.extend(queues);
        Some(line)
    }

    /// A poll has looked at that many that waited, and at all the others.
    pub fn rearrange(&mut self, seen: usize, waiting_since: impl Fn(Slot) -> Option<u64>) {
        let mut kept_from = seen;
        for index in (0..seen).rev() {
            let queue = self.waiting[index];
            if waiting_since(queue).is_some() {
                kept_from -= 1;
                self.waiting[kept_from] = queue;
            } else {
                self.others.push(queue);
            }
        }
        self.waiting.drain(..kept_from);
        self.others.sort_unstable_by_key(|&queue| waiting_since(queue));
        let idle = self.others.partition_point(|&queue| waiting_since(queue).is_none());
        self.waiting.extend(self.others.drain(idle..));
    }
}
