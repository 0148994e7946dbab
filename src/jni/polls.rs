//! Polls of both kinds. Steps that no host code separates share one crossing.

use itertools::Itertools;

use super::env::{Longs, with_buffer};
use super::records::{self, DELIVERY_WORDS, REPORT_WORDS, REPORTS, SUMMARY_WORDS, WORDS, time};
use crate::boundary::with_group;
use crate::{
    Budget, Candidate, ConsumerId, Error, Group, PollId, QueueId, Request, Response, Result,
    TopicSetId, Verdict,
};

/// A step's result is the index of the queue to visit, or one of these.
const DONE: i32 = -1;
const DEFER: i32 = -2;
const BLOCKED: i32 = -3;
const DISCARD: i32 = -4;

#[inline]
fn next(group: &mut Group, poll: PollId) -> Result<i32> {
    Ok(group.next_queue(poll)?.map_or(DONE, |visit| visit.index as i32))
}

/// Lays out the response that `respond` gives: its summary, then its deliveries.
#[inline]
fn response_words(
    group: &mut Group,
    words: &mut Vec<i64>,
    respond: impl FnOnce(&mut Group) -> Result<Response<'_>>,
) -> Result<()> {
    let Response { deliveries, summary } = respond(group)?;
    words.resize(SUMMARY_WORDS + deliveries.len() * DELIVERY_WORDS, 0);
    let (head, rest) = words.split_at_mut(SUMMARY_WORDS);
    head.copy_from_slice(&records::summary_words(&summary, deliveries.len()));
    for (record, delivery) in rest.as_chunks_mut().0.iter_mut().zip(deliveries) {
        *record = records::delivery_words(delivery);
    }
    words[SUMMARY_WORDS - 1] = group.has_notices().into();
    Ok(())
}

natives! {
    fn nineTenthsOf(_, limit_bytes: u64) -> u64 {
        Ok(Budget::nine_tenths_of(limit_bytes).bytes)
    }

    fn poll(
        jvm, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool, out: Longs,
    ) -> () {
        let budget = records::budget(bytes, hard_limit, max_events, max_built_in, one_per_region);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms));
        with_buffer(&WORDS, |words| {
            with_group(group, |group| response_words(group, words, |g| g.poll(&request, now_ms)))?;
            jvm.write(out, words)
        })
    }

    // Writes how many queues there are to report, and then as many of them as there is room for.
    fn beginPoll(
        jvm, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool, out: Longs,
        room: u32,
    ) -> u64 {
        let budget = records::budget(bytes, hard_limit, max_events, max_built_in, one_per_region);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms));
        with_buffer(&WORDS, |words| {
            let poll = with_group(group, |group| {
                let poll = group.begin_poll(&request, now_ms)?;
                let queues = group.poll_queues(poll)?;
                words.clear();
                words.push(queues.len() as i64);
                words.extend(queues.iter().map(|queue| queue.raw() as i64));
                Ok(poll)
            })?;
            words.truncate(room as usize);
            jvm.write(out, words)?;
            Ok(poll.raw())
        })
    }

    fn pollQueues(jvm, group: u64, poll: PollId) -> Longs {
        let queues = with_group(group, |group| Ok(group.poll_queues(poll)?.to_vec()))?;
        jvm.new_longs(&queues.iter().map(|queue| queue.raw() as i64).collect_vec())
    }

    fn planPoll(jvm, group: u64, poll: PollId, records: Longs, count: u32) -> i32 {
        with_buffer(&REPORTS, |reports| {
            with_buffer(&WORDS, |words| {
                jvm.read(records, count as usize * REPORT_WORDS, words)?;
                reports.clear();
                reports.extend(words.as_chunks().0.iter().map(records::report));
                with_group(group, |group| {
                    group.plan_poll(poll, reports)?;
                    next(group, poll)
                })
            })
        })
    }

    fn nextQueue(_, group: u64, poll: PollId) -> i32 {
        with_group(group, |group| next(group, poll))
    }

    fn admit(
        _, group: u64, poll: PollId, event_id: u64, size_bytes: u64, failed_attempts: u32,
    ) -> i32 {
        let event = Candidate { event_id, size_bytes, failed_attempts };
        with_group(group, |group| match group.admit(poll, &event)? {
            Verdict::Admit => next(group, poll),
            Verdict::Defer => Ok(DEFER),
            Verdict::Blocked => Ok(BLOCKED),
            Verdict::Discard => Ok(DISCARD),
        })
    }

    fn sendAnyway(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.send_anyway(poll))
    }

    // Returns null, or a new array that holds the response if there is no room for it in `out`.
    fn finishPoll(jvm, group: u64, poll: PollId, out: Longs, room: u32) -> Longs {
        with_buffer(&WORDS, |words| {
            with_group(group, |group| response_words(group, words, |g| g.finish_poll(poll)))?;
            if words.len() > room as usize {
                return jvm.new_longs(words);
            }
            jvm.write(out, words).map(|()| Longs::default())
        })
    }

    fn cancelPoll(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.cancel_poll(poll))
    }

    fn report(jvm, group: u64, now_ms: i64, queue: QueueId, record: Longs) -> () {
        let words = jvm.read_all(record)?.try_into();
        let report = records::report(&words.map_err(|_| Error::invalid("a report is cut short"))?);
        with_group(group, |group| group.report(queue, &report, time(now_ms)))
    }

    fn committed(_, group: u64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.committed(queue, event_id))
    }

    fn handedBack(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.handed_back(queue))
    }
}
