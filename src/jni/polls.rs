//! Polls of both kinds.
//!
//! A poll over the host's queues takes several crossings, so each must be cheap: steps that no host
//! code separates share one, and records cross in a direct buffer, which takes no call into the JVM.

use super::env::{Buffer, Longs, Scratch, with_buffer};
use super::records::{self, DELIVERY_WORDS, REPORT_WORDS, SUMMARY_WORDS, WORDS, time};
use crate::boundary::with_group;
use crate::{
    Budget, Candidate, ConsumerId, Error, Group, PollId, QueueId, Request, Response, Result,
    TopicSetId, Verdict, Visit, limits,
};

// A step's result is the index of the queue to visit, or one of these.
/// The poll is over, and its response is in the scratch buffer.
const FINISHED: i32 = -1;
/// The response needs as many words as the first one says. Ask for the next queue again.
const NEEDS_ROOM: i32 = -2;
const DEFER: i32 = -3;
const BLOCKED: i32 = -4;
const DISCARD: i32 = -5;

/// With no queue left to visit, finishes the poll.
#[inline(always)]
fn step(group: &mut Group, poll: PollId, visit: Option<Visit>, words: &mut [i64]) -> Result<i32> {
    if let Some(visit) = visit {
        return Ok(visit.index as i32);
    }
    let needed = response_len(group.poll_deliveries(poll)?.len());
    if needed > words.len() {
        words[0] = needed as i64;
        return Ok(NEEDS_ROOM);
    }
    write_response(&group.finish_poll(poll)?, words);
    words[SUMMARY_WORDS - 1] = group.has_notices().into();
    Ok(FINISHED)
}

#[inline]
fn response_len(deliveries: usize) -> usize {
    SUMMARY_WORDS + deliveries * DELIVERY_WORDS
}

#[inline(always)]
fn write_response(response: &Response, words: &mut [i64]) {
    let (head, rest) = words.split_at_mut(SUMMARY_WORDS);
    head.copy_from_slice(&records::summary_words(&response.summary, response.deliveries.len()));
    for (record, delivery) in rest.as_chunks_mut().0.iter_mut().zip(response.deliveries) {
        *record = records::delivery_words(delivery);
    }
}

/// Writes how many queues there are to report, and then as many of them as there is room for.
#[inline]
fn write_queues(group: &Group, poll: PollId, words: &mut [i64]) -> Result<()> {
    let queues = group.poll_queues(poll)?;
    words[0] = queues.len() as i64;
    words[1..].iter_mut().zip(queues).for_each(|(word, queue)| *word = queue.raw() as i64);
    Ok(())
}

natives! {
    fn nineTenthsOf(_, limit_bytes: u64) -> u64 {
        Ok(Budget::nine_tenths_of(limit_bytes).bytes)
    }

    fn address(jvm, buffer: Buffer) -> u64 {
        Ok(jvm.address(buffer)? as u64)
    }

    fn poll(
        jvm, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool, out: Longs,
    ) -> () {
        let budget = records::budget(bytes, hard_limit, max_events, max_built_in, one_per_region);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms));
        with_buffer(&WORDS, |words| {
            // Once events are leased it is too late to refuse.
            let most = response_len(budget.max_events.min(limits::MAX_RESPONSE_EVENTS) as usize);
            words.try_reserve(most.saturating_sub(words.len()))?;
            with_group(group, |group| {
                let response = group.poll(&request, now_ms)?;
                words.resize(response_len(response.deliveries.len()), 0);
                write_response(&response, words);
                Ok(())
            })?;
            jvm.write(out, words)
        })
    }

    fn beginPoll(
        _, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool, scratch: Scratch,
    ) -> u64 {
        let budget = records::budget(bytes, hard_limit, max_events, max_built_in, one_per_region);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms));
        with_group(group, |group| {
            let poll = group.begin_poll(&request, now_ms)?;
            write_queues(group, poll, scratch.words())?;
            Ok(poll.raw())
        })
    }

    fn pollQueues(_, group: u64, poll: PollId, scratch: Scratch) -> () {
        with_group(group, |group| write_queues(group, poll, scratch.words()))
    }

    fn planPoll(_, group: u64, poll: PollId, count: u32, scratch: Scratch) -> i32 {
        let words = scratch.words();
        with_group(group, |group| {
            let (reports, _) = words[..count as usize * REPORT_WORDS].as_chunks();
            let visit = group.plan_and_go_on(poll, reports, records::report)?;
            step(group, poll, visit, words)
        })
    }

    fn nextQueue(_, group: u64, poll: PollId, scratch: Scratch) -> i32 {
        with_group(group, |group| {
            let visit = group.next_queue(poll)?;
            step(group, poll, visit, scratch.words())
        })
    }

    fn admit(
        _, group: u64, poll: PollId, event_id: u64, size_bytes: u64, failed_attempts: u32,
        scratch: Scratch,
    ) -> i32 {
        let event = Candidate { event_id, size_bytes, failed_attempts };
        with_group(group, |group| match group.admit_and_go_on(poll, &event)? {
            (Verdict::Admit, visit) => step(group, poll, visit, scratch.words()),
            (Verdict::Defer, _) => Ok(DEFER),
            (Verdict::Blocked, _) => Ok(BLOCKED),
            (Verdict::Discard, _) => Ok(DISCARD),
        })
    }

    fn sendAnyway(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.send_anyway(poll))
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
