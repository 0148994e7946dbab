//! Offering and settling the events of built-in queues.

use itertools::Itertools;

use super::env::{Longs, with_buffer};
use super::records::{self, EVENT_WORDS, EVENTS, WORDS, time};
use crate::boundary::with_group;
use crate::{Error, Group, Outcome, QueueId, Result, Token};

/// The ways to end or extend a delivery, as `io.weir.Native` numbers them.
const ACK: u32 = 0;
const NACK: u32 = 1;
const HAND_BACK: u32 = 2;
const RENEW: u32 = 3;

/// Replaces each stale token by 0, and returns how many were not.
#[inline]
fn settle_each(tokens: &mut [i64], mut settle: impl FnMut(Token) -> Outcome) -> u32 {
    let mut accepted = 0;
    for token in tokens {
        match settle(Token::from_raw(*token as u64)) {
            Outcome::Accepted { .. } => accepted += 1,
            Outcome::Stale => *token = 0,
        }
    }
    accepted
}

fn settle_all(group: &mut Group, how: u32, tokens: &mut [i64], now_ms: u64) -> Result<u32> {
    Ok(match how {
        ACK => settle_each(tokens, |token| group.ack(token, now_ms)),
        NACK => settle_each(tokens, |token| group.nack(token, now_ms)),
        HAND_BACK => settle_each(tokens, |token| group.hand_back(token, now_ms)),
        RENEW => settle_each(tokens, |token| group.renew(token, now_ms)),
        _ => return Err(Error::invalid(format!("{how} is no way to settle a delivery"))),
    })
}

natives! {
    fn offer(jvm, group: u64, now_ms: i64, queue: QueueId, records: Longs, count: u32) -> () {
        with_buffer(&EVENTS, |events| {
            with_buffer(&WORDS, |words| {
                jvm.read(records, count as usize * EVENT_WORDS, words)?;
                events.extend(words.as_chunks().0.iter().map(records::event));
                with_group(group, |group| group.offer(queue, events, time(now_ms)))
            })
        })
    }

    fn offerFirst(
        _, group: u64, now_ms: i64, queue: QueueId, id: i64, size: i64, entries: i64, at_ms: i64,
    ) -> () {
        let event = records::event(&[id, size, entries, at_ms]);
        with_group(group, |group| group.offer_first(queue, event, time(now_ms)))
    }

    fn setUnoffered(_, group: u64, now_ms: i64, queue: QueueId, entries: i64) -> () {
        with_group(group, |group| group.set_unoffered(queue, entries.try_into().ok(), time(now_ms)))
    }

    fn settle(jvm, group: u64, now_ms: i64, how: u32, tokens: Longs, count: u32) -> u32 {
        with_buffer(&WORDS, |words| {
            jvm.read(tokens, count as usize, words)?;
            let accepted = with_group(group, |group| settle_all(group, how, words, time(now_ms)))?;
            if accepted < count {
                jvm.write(tokens, words)?;
            }
            Ok(accepted)
        })
    }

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
