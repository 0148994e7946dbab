//! Polls in one call, and polls that the host drives step by step among other calls.

use weir::{Budget, Candidate, Delivery, PollId, QueueId, Report, Request, Summary, Verdict};

use super::Node;
use crate::action::{Pick, Settle, Topics};
use crate::model::{Poll, Queue, Receipt, State};

const MOST_OPEN_POLLS: usize = 4;
/// At each response, all but this many earlier receipts are lost, as by a consumer that died.
const OLD_RECEIPTS: usize = 24;

/// A poll that the host is driving.
pub struct Open {
    id: PollId,
    expected: Poll,
    stage: Stage,
}

enum Stage {
    Begun,
    /// The reports are made, and may be out of date when Weir gets them.
    Reported(Vec<Report>),
    Between,
    /// Weir has named the queue, and the host has yet to look into it.
    Sent(QueueId),
    Took(QueueId, Option<Candidate>),
    Refused(QueueId, Candidate),
    Done,
}

impl Open {
    fn is_at(&self, queue: QueueId) -> bool {
        matches!(self.stage, Stage::Sent(at) | Stage::Took(at, _) | Stage::Refused(at, _) if at == queue)
    }
}

impl Node {
    pub fn has_open_polls(&self) -> bool {
        !self.polls.is_empty()
    }

    pub(super) fn poll(&mut self, consumer: usize, topics: Topics, budget: Budget) {
        let mut named = self.model.topics.iter().zip(topics).filter_map(|(t, on)| t.filter(|_| on));
        if named.any(|topic| topic.storage == weir::Storage::Host) {
            let mut open = self.open(consumer, topics, budget);
            while !matches!(open.stage, Stage::Done) {
                self.advance(&mut open, false);
            }
            return self.finish(open);
        }
        let ((deliveries, summary), mut expected) =
            self.request(consumer, topics, budget, |group, request, now_ms| {
                let response = group.poll(request, now_ms).unwrap();
                (response.deliveries.to_vec(), response.summary)
            });
        self.model.plan_poll(&mut expected, &[]);
        assert_eq!(self.model.next_queue(&mut expected, |_| false), None);
        self.compare(expected, &deliveries, summary);
    }

    pub(super) fn begin(&mut self, consumer: usize, topics: Topics, budget: Budget) {
        if self.polls.len() < MOST_OPEN_POLLS {
            let open = self.open(consumer, topics, budget);
            self.polls.push(open);
        }
    }

    pub(super) fn step(&mut self, poll: Pick, tries_to_send: bool) {
        let Some(index) = poll.among(self.polls.len()) else { return };
        let mut open = self.polls.swap_remove(index);
        if matches!(open.stage, Stage::Done) {
            return self.finish(open);
        }
        self.advance(&mut open, tries_to_send);
        self.polls.push(open);
    }

    pub(super) fn end(&mut self, poll: Pick, cancel: bool) {
        let Some(index) = poll.among(self.polls.len()) else { return };
        let open = self.polls.swap_remove(index);
        if let Stage::Took(queue, Some(head)) | Stage::Refused(queue, head) = open.stage {
            self.put(queue, &head, State::READY);
        }
        // Before the plan the queues have no order, so none can be said to have waited longer.
        if !cancel && !matches!(open.stage, Stage::Begun | Stage::Reported(_)) {
            return self.finish(open);
        }
        self.group.cancel_poll(open.id).unwrap();
        for receipt in &open.expected.built_in {
            self.model.settle(receipt, Settle::HandBack);
        }
        for receipt in &open.expected.from_host {
            self.settle_hosts(receipt, Settle::HandBack);
        }
    }

    fn request<R>(
        &mut self,
        number: usize,
        topics: Topics,
        budget: Budget,
        call: impl FnOnce(&mut weir::Group, &Request, u64) -> R,
    ) -> (R, Poll) {
        let consumer = self.consumer(number);
        let result = self.with_set(topics, |node, topics| {
            node.timed(|group, now_ms| call(group, &Request { consumer, topics, budget }, now_ms))
        });
        self.model.heard_from(number, topics);
        self.check_owners();
        (result, self.model.begin_poll(number, topics, budget))
    }

    fn open(&mut self, consumer: usize, topics: Topics, budget: Budget) -> Open {
        let (id, mut expected) = self.request(consumer, topics, budget, weir::Group::begin_poll);
        let id = id.unwrap();
        let queues = self.group.poll_queues(id).unwrap();
        assert_eq!(queues.len(), expected.host_queues.len());
        assert!(expected.host_queues.iter().all(|queue| queues.contains(queue)));
        expected.host_queues.copy_from_slice(queues);
        Open { id, expected, stage: Stage::Begun }
    }

    fn advance(&mut self, open: &mut Open, tries_to_send: bool) {
        let model = &mut self.model;
        open.stage = match std::mem::replace(&mut open.stage, Stage::Done) {
            Stage::Begun => {
                let report = |&id| Some(model.queues[model.find_queue(id)?].report());
                let reports = open.expected.host_queues.iter().map(report);
                Stage::Reported(reports.map(Option::unwrap_or_default).collect())
            }
            Stage::Reported(reports) => {
                self.group.plan_poll(open.id, &reports).unwrap();
                model.plan_poll(&mut open.expected, &reports);
                Stage::Between
            }
            Stage::Between => self.next_queue(open),
            Stage::Sent(queue) => {
                let head =
                    model.find_queue(queue).and_then(|at| model.queues[at].head(0, |_| false).ok());
                if let Some(head) = &head {
                    self.put(queue, head, State::InHand { holder: open.expected.consumer });
                }
                Stage::Took(queue, head)
            }
            Stage::Took(_, None) => {
                model.found_empty(&mut open.expected);
                self.next_queue(open)
            }
            Stage::Took(queue, Some(head)) => {
                let verdict = self.group.admit(open.id, &head).unwrap();
                assert_eq!(verdict, model.admit(&mut open.expected, &head));
                self.seen.verdicts |= 1 << verdict as u32;
                match verdict {
                    Verdict::Admit | Verdict::Discard => Stage::Between,
                    Verdict::Defer | Verdict::Blocked => Stage::Refused(queue, head),
                }
            }
            Stage::Refused(queue, head) => self.after_refusal(open, queue, &head, tries_to_send),
            Stage::Done => Stage::Done,
        };
    }

    fn after_refusal(
        &mut self,
        open: &mut Open,
        queue: QueueId,
        head: &Candidate,
        tries_to_send: bool,
    ) -> Stage {
        // A host that sends after it has stalled for a whole timeout overrules Q5, at its own risk.
        let sends = tries_to_send && !self.is_abandoned(open);
        let receivable = head.size_bytes <= open.expected.budget.hard_limit_bytes;
        let at = self.model.find_queue(queue).filter(|_| sends);
        if at.is_some() {
            assert_eq!(self.group.try_send(open.id), Ok(receivable));
        }
        let Some(at) = at.filter(|_| receivable) else {
            self.put(queue, head, State::READY);
            return self.next_queue(open);
        };
        self.model.send_refused(&mut open.expected, at, head);
        Stage::Between
    }

    fn next_queue(&mut self, open: &mut Open) -> Stage {
        let in_hand = self.queues_in_hand();
        let expected =
            self.model.next_queue(&mut open.expected, |queue| in_hand.contains(&queue.id));
        let visit = self.group.next_queue(open.id).unwrap();
        assert_eq!(visit.map(|visit| visit.queue), expected.map(|at| self.model.queues[at].id));
        assert!(visit.is_none_or(|visit| open.expected.host_queues[visit.index] == visit.queue));
        visit.map_or(Stage::Done, |visit| Stage::Sent(visit.queue))
    }

    /// Those whose head the host may have in its hands, for a poll that no other may overtake.
    pub(super) fn queues_in_hand(&self) -> Vec<QueueId> {
        let in_hand = |queue: &&Queue| {
            let mut polls = self.polls.iter().filter(|open| !self.is_abandoned(open));
            polls.any(|open| open.is_at(queue.id) && open.expected.began == queue.visited_by)
        };
        self.model.queues.iter().filter(in_hand).map(|queue| queue.id).collect()
    }

    fn is_abandoned(&self, open: &Open) -> bool {
        self.model.now_ms - open.expected.began_ms > self.model.config.consumer_timeout_ms
    }

    /// The host moves one of its own events, unless a seek or a removal has taken it away.
    fn put(&mut self, queue: QueueId, event: &Candidate, state: State) {
        let Some(at) = self.model.find_queue(queue) else { return };
        if let Some(index) = self.model.queues[at].find(event.event_id) {
            self.model.queues[at].entries[index].state = state;
        }
    }

    fn finish(&mut self, open: Open) {
        let response = self.group.finish_poll(open.id).unwrap();
        let (deliveries, summary) = (response.deliveries.to_vec(), response.summary);
        self.compare(open.expected, &deliveries, summary);
    }

    fn compare(&mut self, expected: Poll, deliveries: &[Delivery], summary: Summary) {
        self.model.finish_poll(&expected);
        self.seen.reasons |= 1 << summary.reason as u32;
        let Summary { events, bytes, oversized, reason, .. } = summary;
        assert_eq!((events, bytes, reason), (expected.events, expected.bytes, expected.reason));
        let wait_ms = self.model.config.max_wait_ms.min(expected.budget.timeout_ms / 2);
        assert_eq!(
            summary.wait_ms,
            wait_ms * u64::from(events == 0 && expected.awaits_host),
            "P11"
        );
        assert_eq!(oversized, bytes > expected.limit_bytes());
        assert_eq!(deliveries.len(), expected.built_in.len());
        self.receipts.drain(..self.receipts.len().saturating_sub(OLD_RECEIPTS));
        for (got, receipt) in deliveries.iter().zip(expected.built_in) {
            assert_eq!(
                (got.queue, got.event_id, got.size_bytes, got.attempt),
                (receipt.queue, receipt.event_id, receipt.size_bytes, receipt.attempt)
            );
            self.receipts.push(Receipt { token: Some(got.token), ..receipt });
        }
        self.receipts.extend(expected.from_host);
    }
}
