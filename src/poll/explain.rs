//! A poll's reason, in words for an operator.

use itertools::Itertools;

use crate::{Budget, ConsumerName, QueueName, Reason, Summary, TopicSetId};

#[derive(Debug, Clone, Copy)]
pub(crate) struct LastPoll {
    pub at_ms: u64,
    pub topics: TopicSetId,
    pub budget: Budget,
    pub summary: Summary,
}

impl LastPoll {
    /// When the consumer got events, if it got any.
    pub fn served_ms(&self) -> Option<u64> {
        (self.summary.events > 0).then_some(self.at_ms)
    }
}

impl LastPoll {
    /// One sentence: what the poll got, why no more, and what would change that.
    pub fn explain(
        &self,
        who: &ConsumerName,
        queue: Option<&QueueName>,
        (holders, left_ms): (Vec<ConsumerName>, Option<u64>),
        now_ms: u64,
    ) -> String {
        let seconds = now_ms.saturating_sub(self.at_ms) as f64 / 1_000.0;
        let got = match self.summary.events {
            0 => "was empty".into(),
            1 => format!("held 1 event of {} bytes", self.summary.bytes),
            events => format!("held {events} events of {} bytes in all", self.summary.bytes),
        };
        let queue = queue.map_or("a Region".into(), ToString::to_string);
        let (cause, remedy) = self.cause_and_remedy(&queue);
        let holder =
            (!holders.is_empty()).then(|| format!("held up by {}", holders.iter().join(" and ")));
        let left = left_ms.map(|ms| format!("at most {:.1} s more", ms as f64 / 1_000.0));
        let wait = holder.into_iter().chain(left).join(", ");
        let wait = if wait.is_empty() { wait } else { format!(" ({wait})") };
        format!(
            "The last poll of {who}, {seconds:.1} s ago, {got} because {cause}{wait}; {remedy}."
        )
    }

    fn cause_and_remedy(&self, queue: &str) -> (String, &'static str) {
        let Budget { bytes, hard_limit_bytes, .. } = self.budget;
        let needed = self.summary.needed_bytes;
        match self.summary.reason {
            Reason::OwnsNothing => (
                "it owns no Region of its topics on this node".into(),
                "it gets one when Regions are added or another consumer leaves",
            ),
            Reason::CaughtUp => {
                ("its Regions have nothing more".into(), "new events will reach it as they come")
            }
            Reason::InFlight => (
                format!("all that is left of {queue} is delivered and not yet settled"),
                "those events come again only after a nack or when their leases end",
            ),
            Reason::KeysHeld => (
                format!(
                    "the waiting events of {queue} are of keys that others have, or take first"
                ),
                "a key goes to one consumer at a time, so only more keys give more consumers work",
            ),
            Reason::Parked => {
                (format!("all that is left of {queue} is parked"), "retry or discard those events")
            }
            Reason::Paused => (format!("{queue} is paused"), "set paused to false to go on"),
            Reason::Starting => (
                format!("the topic of {queue} is collecting joins"),
                "its Regions are assigned when the start delay has passed",
            ),
            Reason::Suspended => (
                "it let a lease end with nothing settled, and its peers have its Regions".into(),
                "it is tried again later, or as soon as it leaves and comes back",
            ),
            Reason::NotReady => (
                format!("the host has not made the next event of {queue} ready"),
                "a later poll gets it once the host has read it",
            ),
            Reason::BackingOff => (
                format!("the next event of {queue} failed and is backing off"),
                "it comes again when the backoff has passed, or with ordering none to another consumer",
            ),
            Reason::InFlightLimit => (
                format!("{queue} has as many events in flight as it may"),
                "it flows again when some of them are settled, or with a higher max-in-flight",
            ),
            Reason::Handover => (
                format!(
                    "the previous owner of {queue} still holds events of it, or is working through them"
                ),
                "the Region flows again when it has settled them and polled again, or their leases end",
            ),
            Reason::Blocked => (
                format!(
                    "the next event of {queue} has {needed} bytes and it can receive only \
                     {hard_limit_bytes}"
                ),
                "give the consumer a larger limit, or have one with a larger limit take over",
            ),
            Reason::Paced => (
                "that is as much as it has shown that it can work through in time".into(),
                "responses grow when it comes back sooner, or with a higher response-target-ms",
            ),
            Reason::BudgetFull => (
                format!("no further event could join it within the budget of {bytes} bytes"),
                "the rest comes with the next polls, or sooner with a larger budget",
            ),
            Reason::CountLimit => (
                "it reached its limit on the number of events".into(),
                "the rest comes with the next polls, or sooner with a higher limit",
            ),
            Reason::Alone if self.summary.oversized => (
                format!("that event, of {queue}, is over the budget of {bytes} bytes"),
                "a larger budget would let others travel with it",
            ),
            Reason::Alone => (
                format!("that event, of {queue}, is on its last attempt and travels alone"),
                "the rest comes with the next poll",
            ),
        }
    }
}
