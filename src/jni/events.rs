//! Offering and settling the events of built-in queues.

use itertools::Itertools;

use super::env::{Longs, Scratch, with_buffer};
use super::records::{self, EVENTS, TOKENS, time};
use crate::boundary::with_group;
use crate::{Error, Event, Group, Outcome, QueueId, Result, Token};

/// The ways to end or extend a delivery, as `io.weir.Native` numbers them.
const ACK: u32 = 0;
const NACK: u32 = 1;
const HAND_BACK: u32 = 2;
const RENEW: u32 = 3;

/// Returns the indices of the stale tokens.
fn settle_all(group: &mut Group, how: u32, tokens: &[Token], now_ms: u64) -> Result<Vec<usize>> {
    let settle = match how {
        ACK => {
            let mut stale = Vec::new();
            group.ack_all(tokens, now_ms, |index| stale.push(index));
            return Ok(stale);
        }
        NACK => Group::nack,
        HAND_BACK => Group::hand_back,
        RENEW => Group::renew,
        _ => return Err(Error::invalid(format!("{how} is no way to settle a delivery"))),
    };
    Ok(tokens.iter().positions(|&token| settle(group, token, now_ms) == Outcome::Stale).collect())
}

natives! {
    fn offer(jvm, group: u64, now_ms: i64, queue: QueueId, records: Longs, count: u32) -> () {
        with_buffer(&EVENTS, |events| {
            jvm.read(records, count as usize, events)?;
            with_group(group, |group| group.offer(queue, events, time(now_ms)))
        })
    }

    fn offerLast(
        _, group: u64, now_ms: i64, queue: QueueId, id: u64, size_bytes: u64, entries: u64,
        timestamp_ms: u64,
    ) -> () {
        let event = Event { id, size_bytes, entries, timestamp_ms };
        with_group(group, |group| group.offer(queue, &[event], time(now_ms)))
    }

    fn offerFirst(
        _, group: u64, now_ms: i64, queue: QueueId, id: u64, size_bytes: u64, entries: u64,
        timestamp_ms: u64,
    ) -> () {
        let event = Event { id, size_bytes, entries, timestamp_ms };
        with_group(group, |group| group.offer_first(queue, event, time(now_ms)))
    }

    fn offerNext(
        _, group: u64, now_ms: i64, queue: QueueId, id: u64, size_bytes: u64, entries: u64,
        timestamp_ms: u64,
    ) -> () {
        let event = Event { id, size_bytes, entries, timestamp_ms };
        with_group(group, |group| group.offer_next(queue, event, time(now_ms)))
    }

    fn setUnoffered(_, group: u64, now_ms: i64, queue: QueueId, entries: i64) -> () {
        with_group(group, |group| group.set_unoffered(queue, entries.try_into().ok(), time(now_ms)))
    }

    // Replaces each stale token by 0, and returns how many were not.
    fn settle(jvm, group: u64, now_ms: i64, how: u32, array: Longs, count: u32) -> u32 {
        with_buffer(&TOKENS, |tokens| {
            jvm.read(array, count as usize, tokens)?;
            let stale = with_group(group, |group| settle_all(group, how, tokens, time(now_ms)))?;
            if !stale.is_empty() {
                let mut words = tokens.iter().map(|token| token.raw() as i64).collect_vec();
                stale.iter().for_each(|&index| words[index] = 0);
                jvm.write(array, &words)?;
            }
            Ok(count - stale.len() as u32)
        })
    }

    // Returns the event's queue, or 0 if the token is stale. The event's id is the first word.
    fn ackOne(_, group: u64, now_ms: i64, token: Token, scratch: Scratch) -> u64 {
        let outcome = with_group(group, |group| Ok(group.ack(token, time(now_ms))))?;
        let Outcome::Accepted { queue, event_id } = outcome else { return Ok(0) };
        scratch.words()[0] = event_id as i64;
        Ok(queue.raw())
    }

    // For the first release's jar.
    fn ack(jvm, group: u64, now_ms: i64, token: Token, queue_and_event: Longs) -> bool {
        let outcome = with_group(group, |group| Ok(group.ack(token, time(now_ms))))?;
        if let Outcome::Accepted { queue, event_id } = outcome {
            jvm.write(queue_and_event, &[queue.raw() as i64, event_id as i64])?;
        }
        Ok(outcome.is_accepted())
    }

    fn handBackResized(_, group: u64, now_ms: i64, token: Token, size_bytes: u64) -> bool {
        with_group(group, |group| group.hand_back_resized(token, size_bytes, time(now_ms)))
            .map(Outcome::is_accepted)
    }

    fn seek(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.seek(queue))
    }

    fn frontier(jvm, group: u64, queue: QueueId) -> Longs {
        let frontier = with_group(group, |group| group.frontier(queue))?;
        jvm.new_longs(frontier.map(|event_id| event_id as i64).as_slice())
    }

    fn parked(jvm, group: u64, queue: QueueId) -> Longs {
        let parked = with_group(group, |group| group.parked(queue))?;
        jvm.new_longs(&parked.iter().flat_map(records::parked_words).collect_vec())
    }

    fn retry(_, group: u64, now_ms: i64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.retry(queue, event_id, time(now_ms)))
    }

    fn discard(_, group: u64, now_ms: i64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.discard(queue, event_id, time(now_ms)))
    }
}
