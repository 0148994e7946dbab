//! Polls of both kinds.
//!
//! A poll over the host's queues takes several crossings, so each must be cheap: steps that no host
//! code separates share one, and records cross in a direct buffer, which takes no call into the JVM.

use super::arguments::{REPORT, budget, read_report, time};
use super::env::{Buffer, Longs, SharedWords, WORDS, with_buffer};
use super::fields::Field;
use super::records::PollResult;
use crate::boundary::with_group;
use crate::{
    Budget, Candidate, ConsumerId, Delivery, Group, PollId, QueueId, Request, Response, Result,
    TopicSetId, Verdict, limits,
};

// A step's result is the index of the queue to visit, or one of these.
constants! {
    /// The poll is over, and its response is in the shared words.
    FINISHED: i32 = -1;
    /// The response needs as many words as the first one says. Ask for the next queue again.
    NEEDS_ROOM: i32 = -2;
    /// The event must go back to its queue.
    PUT_BACK: i32 = -3;
    DISCARD: i32 = -4;
}

/// Goes on to the next queue. With none left, finishes the poll.
#[inline]
fn step(group: &mut Group, poll: PollId, words: &mut [i64]) -> Result<i32> {
    if let Some(visit) = group.next_queue(poll)? {
        return Ok(visit.index as i32);
    }
    let needed = response_len(group.poll_deliveries(poll)?.len());
    if needed > words.len() {
        words[0] = needed as i64;
        return Ok(NEEDS_ROOM);
    }
    write_response(group, |group| group.finish_poll(poll), |len| &mut words[..len])?;
    Ok(FINISHED)
}

fn response_len(deliveries: usize) -> usize {
    PollResult::WORDS + deliveries * Delivery::WORDS
}

/// `room` gives as many words as it is asked for.
#[inline]
fn write_response<'a>(
    group: &mut Group,
    respond: impl FnOnce(&mut Group) -> Result<Response<'_>>,
    room: impl FnOnce(usize) -> &'a mut [i64],
) -> Result<()> {
    let Response { deliveries, summary } = respond(group)?;
    let (head, records) = room(response_len(deliveries.len())).split_at_mut(PollResult::WORDS);
    for (delivery, record) in deliveries.iter().zip(records.chunks_exact_mut(Delivery::WORDS)) {
        delivery.write(record, &mut Vec::new());
    }
    let deliveries = deliveries.len();
    PollResult { summary, deliveries, has_notices: group.has_notices() }
        .write(head, &mut Vec::new());
    Ok(())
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

    fn mostWait(_, timeout_ms: u64) -> u64 {
        Ok(Budget::new(0).with_timeout_ms(timeout_ms).most_wait_ms())
    }

    fn address(jvm, buffer: Buffer) -> u64 {
        Ok(jvm.address(buffer)? as u64)
    }

    fn poll(
        jvm, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool,
        timeout_ms: i64, out: Longs,
    ) -> () {
        let budget = budget(bytes, hard_limit, max_events, max_built_in, one_per_region, timeout_ms);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms)?);
        with_buffer(&WORDS, |words| {
            // Once events are leased it is too late to refuse.
            let most = response_len(budget.max_events.min(limits::MAX_RESPONSE_EVENTS) as usize);
            words.try_reserve(most.saturating_sub(words.len()))?;
            with_group(group, |group| {
                write_response(group, |group| group.poll(&request, now_ms), |len| {
                    words.resize(len, 0);
                    words
                })
            })?;
            jvm.write(out, words)
        })
    }

    // The shared words must have room for the largest response that the budget allows.
    fn pollAtOnce(
        _, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool,
        timeout_ms: i64, shared: SharedWords,
    ) -> () {
        let budget = budget(bytes, hard_limit, max_events, max_built_in, one_per_region, timeout_ms);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms)?);
        let words = shared.words();
        with_group(group, |group| {
            write_response(group, |group| group.poll(&request, now_ms), |len| &mut words[..len])
        })
    }

    fn nextWoken(_, group: u64, now_ms: i64) -> u64 {
        with_group(group, |group| Ok(group.next_woken(time(now_ms)?)?.map_or(0, ConsumerId::raw)))
    }

    fn beginPoll(
        _, group: u64, now_ms: i64, consumer: ConsumerId, topics: TopicSetId, bytes: i64,
        hard_limit: i64, max_events: i32, max_built_in: i32, one_per_region: bool,
        timeout_ms: i64, shared: SharedWords,
    ) -> u64 {
        let budget = budget(bytes, hard_limit, max_events, max_built_in, one_per_region, timeout_ms);
        let (request, now_ms) = (Request { consumer, topics, budget }, time(now_ms)?);
        with_group(group, |group| {
            let poll = group.begin_poll(&request, now_ms)?;
            write_queues(group, poll, shared.words())?;
            Ok(poll.raw())
        })
    }

    fn pollQueues(_, group: u64, poll: PollId, shared: SharedWords) -> () {
        with_group(group, |group| write_queues(group, poll, shared.words()))
    }

    fn planPoll(_, group: u64, poll: PollId, count: u32, shared: SharedWords) -> i32 {
        let words = shared.words();
        with_group(group, |group| {
            let report = |index| read_report(&words[index * REPORT.len()..]);
            group.plan_poll_from(poll, count as usize, report)?;
            step(group, poll, words)
        })
    }

    fn nextQueue(_, group: u64, poll: PollId, shared: SharedWords) -> i32 {
        with_group(group, |group| step(group, poll, shared.words()))
    }

    fn admit(
        _, group: u64, now_ms: i64, poll: PollId, event_id: u64, size_bytes: u64,
        failed_attempts: u32, shared: SharedWords,
    ) -> i32 {
        let event = Candidate { event_id, size_bytes, failed_attempts };
        with_group(group, |group| {
            group.tick(time(now_ms)?);
            match group.admit(poll, &event)? {
                Verdict::Admit => step(group, poll, shared.words()),
                Verdict::Defer | Verdict::Blocked => Ok(PUT_BACK),
                Verdict::Discard => Ok(DISCARD),
            }
        })
    }

    fn trySend(_, group: u64, poll: PollId) -> bool {
        with_group(group, |group| group.try_send(poll))
    }

    fn cancelPoll(_, group: u64, poll: PollId) -> () {
        with_group(group, |group| group.cancel_poll(poll))
    }

    fn report(jvm, group: u64, now_ms: i64, queue: QueueId, record: Longs) -> () {
        let report = read_report(&jvm.read_all(record)?);
        with_group(group, |group| group.report(queue, &report, time(now_ms)?))
    }

    fn committed(_, group: u64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.committed(queue, event_id))
    }

    fn handedBack(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.handed_back(queue))
    }
}
