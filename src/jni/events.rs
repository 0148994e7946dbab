//! Offering and settling the events of built-in queues.

use std::cell::Cell;

use itertools::Itertools;

use super::arguments::time;
use super::env::{Longs, Records, SharedWords, with_buffer};
use crate::boundary::with_group;
use crate::{Error, Event, Group, Outcome, QueueId, Result, Token};

constants! {
    // Where in its queue an event goes.
    OFFER_LAST: u32 = 0;
    OFFER_FIRST: u32 = 1;
    OFFER_NEXT: u32 = 2;
    // The ways to end or extend a delivery.
    ACK: u32 = 0;
    NACK: u32 = 1;
    HAND_BACK: u32 = 2;
    RENEW: u32 = 3;
    REJECT: u32 = 4;
    /// As `ACK`, and each token whose event may yet come again becomes `ACKED_EARLY`.
    ACK_AND_MARK: u32 = 5;
    ACKED_EARLY: i64 = -1;
}

thread_local! {
    static EVENTS: Cell<Vec<Event>> = const { Cell::new(Vec::new()) };
    static KEYS: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
    static TOKENS: Cell<Vec<Token>> = const { Cell::new(Vec::new()) };
}

/// The tokens that Java is to see changed, by their indices. The first change of each counts.
type Changes = Vec<(usize, i64)>;

/// Returns how many tokens were not stale. The others become 0.
fn settle_all(
    group: &mut Group,
    how: u32,
    tokens: &[Token],
    now_ms: u64,
) -> Result<(usize, Changes)> {
    let mut changes = Changes::new();
    let settle = match how {
        ACK | ACK_AND_MARK => {
            let accepted = group.ack_all(tokens, now_ms, |index| changes.push((index, 0)));
            if how == ACK_AND_MARK {
                changes.extend(group.acked_early(tokens).map(|index| (index, ACKED_EARLY)));
            }
            return Ok((accepted, changes));
        }
        NACK => Group::nack,
        HAND_BACK => Group::hand_back,
        RENEW => Group::renew,
        REJECT => Group::reject,
        _ => return Err(Error::invalid(format!("{how} is no way to settle a delivery"))),
    };
    let stale = tokens.iter().positions(|&token| settle(group, token, now_ms) == Outcome::Stale);
    changes.extend(stale.map(|index| (index, 0)));
    Ok((tokens.len() - changes.len(), changes))
}

/// Returns whether there is an id, which is then the first word.
fn answer(event_id: Option<u64>, shared: SharedWords) -> bool {
    event_id.map(|event_id| shared.words()[0] = event_id as i64).is_some()
}

natives! {
    fn offer(jvm, group: u64, now_ms: i64, queue: QueueId, records: Longs, count: u32) -> () {
        with_buffer(&EVENTS, |events| {
            jvm.read(records, count as usize, events)?;
            with_group(group, |group| group.offer(queue, events, time(now_ms)?))
        })
    }

    fn offerKeyed(
        jvm, group: u64, now_ms: i64, queue: QueueId, records: Longs, key_array: Longs, count: u32,
    ) -> () {
        with_buffer(&EVENTS, |events| with_buffer(&KEYS, |keys| {
            jvm.read(records, count as usize, events)?;
            jvm.read(key_array, count as usize, keys)?;
            with_group(group, |group| group.offer_keyed(queue, events, keys, time(now_ms)?))
        }))
    }

    fn firstUnsettled(_, group: u64, queue: QueueId, key: i64, shared: SharedWords) -> bool {
        Ok(answer(with_group(group, |group| group.first_unsettled(queue, key as u64))?, shared))
    }

    fn discardKey(_, group: u64, now_ms: i64, queue: QueueId, key: i64) -> u64 {
        with_group(group, |group| group.discard_key(queue, key as u64, time(now_ms)?))
    }

    fn withdrawKey(jvm, group: u64, now_ms: i64, queue: QueueId, key: i64) -> Longs {
        let ids = with_group(group, |group| group.withdraw_key(queue, key as u64, time(now_ms)?))?;
        jvm.new_longs(&ids.into_iter().map(|event_id| event_id as i64).collect_vec())
    }

    fn keyHolders(jvm, group: u64, now_ms: i64, queue: QueueId) -> Records {
        let status = with_group(group, |group| group.queue_status(queue, time(now_ms)?))?;
        jvm.new_records(&status.keys.holders)
    }

    fn offerOne(
        _, group: u64, now_ms: i64, queue: QueueId, place: u32, id: u64, size_bytes: u64,
        entries: u64, timestamp_ms: u64,
    ) -> () {
        let (event, now_ms) = (Event { id, size_bytes, entries, timestamp_ms }, time(now_ms)?);
        with_group(group, |group| match place {
            OFFER_LAST => group.offer(queue, &[event], now_ms),
            OFFER_FIRST => group.offer_first(queue, event, now_ms),
            OFFER_NEXT => group.offer_next(queue, event, now_ms),
            _ => Err(Error::invalid(format!("{place} is no place in a queue"))),
        })
    }

    fn setUnoffered(_, group: u64, now_ms: i64, queue: QueueId, entries: i64) -> () {
        with_group(group, |group| group.set_unoffered(queue, entries.try_into().ok(), time(now_ms)?))
    }

    // Replaces each stale token by 0, and returns how many were not.
    fn settle(jvm, group: u64, now_ms: i64, how: u32, array: Longs, count: u32) -> u32 {
        with_buffer(&TOKENS, |tokens| {
            jvm.read(array, count as usize, tokens)?;
            let (accepted, changes) =
                with_group(group, |group| settle_all(group, how, tokens, time(now_ms)?))?;
            if !changes.is_empty() {
                let mut words = tokens.iter().map(|token| token.raw() as i64).collect_vec();
                changes.iter().rev().for_each(|&(index, word)| words[index] = word);
                jvm.write(array, &words)?;
            }
            Ok(accepted as u32)
        })
    }

    // Returns the event's queue, or 0 if the token is stale. The event's id is the first word, and
    // the second says whether it was acked early.
    fn ackOne(_, group: u64, now_ms: i64, token: Token, shared: SharedWords) -> u64 {
        with_group(group, |group| {
            let outcome = group.ack(token, time(now_ms)?);
            let Outcome::Accepted { queue, event_id } = outcome else { return Ok(0) };
            let is_early = group.acked_early(&[token]).next().is_some();
            shared.words()[..2].copy_from_slice(&[event_id as i64, is_early.into()]);
            Ok(queue.raw())
        })
    }

    fn handBackResized(_, group: u64, now_ms: i64, token: Token, size_bytes: u64) -> bool {
        with_group(group, |group| group.hand_back_resized(token, size_bytes, time(now_ms)?))
            .map(Outcome::is_accepted)
    }

    fn nackPartlyRead(_, group: u64, now_ms: i64, token: Token, position: u64) -> bool {
        with_group(group, |group| Ok(group.nack_partly_read(token, position, time(now_ms)?)))
            .map(Outcome::is_accepted)
    }

    fn nackWithDelay(_, group: u64, now_ms: i64, token: Token, delay_ms: u64) -> bool {
        with_group(group, |group| Ok(group.nack_with_delay(token, delay_ms, time(now_ms)?)))
            .map(Outcome::is_accepted)
    }

    fn retryAll(_, group: u64, now_ms: i64, queue: QueueId) -> u64 {
        with_group(group, |group| group.retry_all(queue, time(now_ms)?))
    }

    fn discardAll(_, group: u64, now_ms: i64, queue: QueueId) -> u64 {
        with_group(group, |group| group.discard_all(queue, time(now_ms)?))
    }

    fn seek(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.seek(queue))
    }

    fn frontier(_, group: u64, queue: QueueId, shared: SharedWords) -> bool {
        Ok(answer(with_group(group, |group| group.frontier(queue))?, shared))
    }

    fn parked(jvm, group: u64, queue: QueueId) -> Longs {
        jvm.new_words(&with_group(group, |group| group.parked(queue))?)
    }

    fn retry(_, group: u64, now_ms: i64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.retry(queue, event_id, time(now_ms)?))
    }

    fn discard(_, group: u64, now_ms: i64, queue: QueueId, event_id: u64) -> () {
        with_group(group, |group| group.discard(queue, event_id, time(now_ms)?))
    }
}
