//! Polls of both kinds.
//!
//! A poll over the host's queues takes several crossings, so each must be cheap: steps that no host
//! code separates share one, and records cross in a direct buffer, which takes no call into the JVM.

use super::env::{Buffer, Longs, Scratch, with_buffer};
use super::records::{self, DELIVERY, REPORT, SUMMARY, WORDS, time};
use crate::boundary::with_group;
use crate::{
    Budget, Candidate, ConsumerId, Group, PollId, QueueId, Request, Response, Result, Summary,
    TopicSetId, Verdict, limits,
};

// A step's result is the index of the queue to visit, or one of these.
/// The poll is over, and its response is in the scratch buffer.
const FINISHED: i32 = -1;
/// The response needs as many words as the first one says. Ask for the next queue again.
const NEEDS_ROOM: i32 = -2;
const DEFER: i32 = -3;
const BLOCKED: i32 = -4;
const DISCARD: i32 = -5;

/// Goes on to the next queue. With none left, finishes the poll.
#[inline(always)]
fn step(group: &mut Group, poll: PollId, words: &mut [i64]) -> Result<i32> {
    if let Some(visit) = group.next_queue(poll)? {
        return Ok(visit.index as i32);
    }
    let needed = response_len(group.poll_deliveries(poll)?.len());
    if needed > words.len() {
        words[0] = needed as i64;
        return Ok(NEEDS_ROOM);
    }
    let (summary, deliveries) = write_deliveries(&group.finish_poll(poll)?, words);
    write_summary(group, &summary, deliveries, words);
    Ok(FINISHED)
}

#[inline]
fn response_len(deliveries: usize) -> usize {
    SUMMARY.get() + deliveries * DELIVERY.get()
}

/// Returns what the summary needs, since the response borrows the group.
#[inline(always)]
fn write_deliveries(response: &Response, words: &mut [i64]) -> (Summary, usize) {
    let (mut rest, width) = (&mut words[SUMMARY.get()..], DELIVERY.get());
    for delivery in response.deliveries {
        let record;
        (record, rest) = rest.split_at_mut(width);
        records::put(records::delivery_words(delivery), record);
    }
    (response.summary, response.deliveries.len())
}

#[inline(always)]
fn write_summary(group: &Group, summary: &Summary, deliveries: usize, words: &mut [i64]) {
    let record = records::summary_words(summary, deliveries, group.has_notices());
    records::put(record, &mut words[..SUMMARY.get()]);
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
                let (summary, deliveries) = write_deliveries(&response, words);
                write_summary(group, &summary, deliveries, words);
                Ok(())
            })?;
            jvm.write(out, words)
        })
    }

    // The scratch buffer must have room for the largest response that the budget allows.
    fn pollAtOnce(
        _, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool, scratch: Scratch,
    ) -> () {
        let budget = records::budget(bytes, hard_limit, max_events, max_built_in, one_per_region);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms));
        let words = scratch.words();
        with_group(group, |group| {
            let (summary, deliveries) = write_deliveries(&group.poll(&request, now_ms)?, words);
            write_summary(group, &summary, deliveries, words);
            Ok(())
        })
    }

    fn nextWoken(_, group: u64, now_ms: i64) -> u64 {
        with_group(group, |group| Ok(group.next_woken(time(now_ms))?.map_or(0, ConsumerId::raw)))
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
            let width = REPORT.get();
            let report = |index| records::report(&words[index * width..][..width]);
            group.plan_poll_from(poll, count as usize, report)?;
            step(group, poll, words)
        })
    }

    fn nextQueue(_, group: u64, poll: PollId, scratch: Scratch) -> i32 {
        with_group(group, |group| step(group, poll, scratch.words()))
    }

    fn admit(
        _, group: u64, poll: PollId, event_id: u64, size_bytes: u64, failed_attempts: u32,
        scratch: Scratch,
    ) -> i32 {
        let event = Candidate { event_id, size_bytes, failed_attempts };
        with_group(group, |group| match group.admit(poll, &event)? {
            Verdict::Admit => step(group, poll, scratch.words()),
            Verdict::Defer => Ok(DEFER),
            Verdict::Blocked => Ok(BLOCKED),
            Verdict::Discard => Ok(DISCARD),
        })
    }

    fn trySend(_, group: u64, poll: PollId) -> bool {
        with_group(group, |group| group.try_send(poll))
    }

    // For the first release's jar.
    fn sendAnyway(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.send_anyway(poll))
    }

    fn cancelPoll(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.cancel_poll(poll))
    }

    fn report(jvm, group: u64, now_ms: i64, queue: QueueId, record: Longs) -> () {
        let report = records::report(&jvm.read_all(record)?);
        with_group(group, |group| group.report(queue, &report, time(now_ms)))
    }

    fn committed(_, group: u64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.committed(queue, event_id))
    }

    fn handedBack(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.handed_back(queue))
    }
}
