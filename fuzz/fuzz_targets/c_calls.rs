//! Any sequence of C calls. None may panic or touch memory that is not its own, and after each
//! every queue's counts must add up. Arrays are on the heap and exactly as long as stated, so that
//! AddressSanitizer sees any overrun.

#![no_main]

mod calls;

use std::ffi::{CStr, CString, c_char};
use std::ptr::{null, null_mut};

use calls::{Call, Number, Pick};
use weir::ffi::*;

libfuzzer_sys::fuzz_target!(|calls: Vec<Call>| {
    let mut host = Host::default();
    // SAFETY: each pointer that the host passes is null, or good for the length passed with it.
    unsafe {
        weir_group_open(null(), &mut host.group);
        for call in calls {
            assert_ne!(host.make(call), WEIR_ERROR_PANICKED);
            host.check_counts();
        }
    }
    assert_eq!(weir_group_close(host.group), WEIR_OK);
});

macro_rules! sized {
    ($type:ty) => {{
        let mut value: $type = unsafe { std::mem::zeroed() };
        value.struct_size = size_of::<$type>() as u64;
        value
    }};
}

#[derive(Default)]
struct Ids(Vec<u64>);

impl Ids {
    /// Low picks are the newest ids; the highest are ids that never were.
    fn pick(&self, pick: Pick) -> u64 {
        let known = self.0.iter().rev().nth(usize::from(pick) % self.0.len().max(1));
        known.copied().filter(|_| pick < 250).unwrap_or(u64::from(pick % 250))
    }

    fn pick_all(&self, picks: &[Pick]) -> Vec<u64> {
        picks.iter().map(|&pick| self.pick(pick)).collect()
    }

    fn keep(&mut self, call: impl FnOnce(*mut u64) -> weir_result) -> weir_result {
        let mut id = 0;
        let result = call(&mut id);
        assert_eq!(result == WEIR_OK, id != 0);
        self.0.extend((id != 0).then_some(id));
        result
    }
}

fn name(pick: Pick) -> *const c_char {
    const NAMES: [&CStr; 12] =
        [c"a", c"b", c"c", c"d", c"e", c"f", c"g", c"h", c"\u{6c34}", c"\n\"", c"\xff", c""];
    if pick == 255 { null() } else { NAMES[usize::from(pick) % NAMES.len()].as_ptr() }
}

/// A panic has the greatest error number.
fn worst<const N: usize>(results: [weir_result; N]) -> weir_result {
    results.into_iter().fold(WEIR_OK, i32::max)
}

fn room<T: Default + Clone>(length: u8) -> Vec<T> {
    vec![T::default(); length.into()]
}

fn event(fields: [Number; 4]) -> weir_event {
    let [id, size_bytes, entries, timestamp_ms] = fields.map(|field| field.0);
    weir_event { id: id as u64, size_bytes, entries, timestamp_ms }
}

#[derive(Default)]
struct Host {
    group: weir_group,
    now_ms: i64,
    topics: Ids,
    sets: Ids,
    queues: Ids,
    consumers: Ids,
    polls: Ids,
    tokens: Ids,
}

impl Host {
    fn request(&self, consumer: Pick, set: Pick, limits: [Number; 6]) -> weir_request {
        weir_request {
            consumer: self.consumers.pick(consumer),
            topics: self.sets.pick(set),
            budget_bytes: limits[0].0,
            hard_limit_bytes: limits[1].0,
            max_events: limits[2].0,
            max_built_in_events: limits[3].0,
            one_per_region: limits[4].0 / 3,
            timeout_ms: limits[5].0,
            ..sized!(weir_request)
        }
    }

    fn report(&self, fields: [Number; 8], holder: Option<Pick>) -> weir_report {
        let [ready, in_flight, buffered, lingering, pending, wal_index, next_index, unknown] =
            fields.map(|field| field.0);
        let (lag_unknown, holder) = (unknown / 3, holder.map_or(0, |c| self.consumers.pick(c)));
        weir_report {
            ready,
            in_flight,
            buffered,
            lingering,
            pending,
            wal_index,
            next_index,
            lag_unknown,
            holder,
        }
    }

    fn respond(
        &mut self,
        capacity: u8,
        poll: impl FnOnce(*mut weir_delivery, usize, *mut weir_response) -> weir_result,
    ) -> weir_result {
        let (mut deliveries, mut response) = (room(capacity), sized!(weir_response));
        let result = poll(deliveries.as_mut_ptr(), deliveries.len(), &mut response);
        self.tokens.0.extend(deliveries[..response.deliveries as usize].iter().map(|d| d.token));
        result
    }

    unsafe fn check_counts(&self) {
        for &queue in self.queues.0.iter().rev().take(8) {
            let mut s = sized!(weir_queue_status);
            let result = unsafe { weir_queue_get_status(self.group, queue, 0, &mut s) };
            assert_ne!(result, WEIR_ERROR_PANICKED);
            if s.offered != WEIR_NONE {
                assert_eq!(s.offered, s.ready + s.in_flight + s.acked + s.parked + s.discarded);
            }
        }
    }

    #[expect(unsafe_op_in_unsafe_fn, reason = "nearly every line is a C call")]
    unsafe fn make(&mut self, call: Call) -> weir_result {
        let (g, now) = (self.group, self.now_ms);
        let Self { topics, sets, queues, consumers, polls, tokens, .. } = self;
        match call {
            Call::Wait(ms) => {
                self.now_ms = now.saturating_add(ms.0).max(0);
                weir_group_tick(g, self.now_ms)
            }
            Call::Reopen(fields, missing_words) => {
                let mut words = vec![0];
                words.extend(fields.iter().skip(usize::from(missing_words) % 32).map(|f| f.0));
                words[0] = size_of_val(&*words) as i64;
                let words = words.into_boxed_slice();
                let result = weir_group_open(words.as_ptr().cast(), &mut self.group);
                if result == WEIR_OK { weir_group_close(g) } else { result }
            }
            Call::Close => weir_group_close(g),
            Call::ReadGroup(n) => worst([
                weir_group_get_options(g, &mut sized!(weir_options)),
                weir_group_get_counters(g, &mut sized!(weir_counters)),
                weir_group_get_totals(g, now, &mut sized!(weir_totals)),
                weir_group_list_settings(g, null_mut(), 0, &mut 0),
                weir_group_get_next_deadline(g, &mut 0),
                weir_group_next_notice(g, &mut sized!(weir_notice)),
                weir_group_list_topics(g, room(n).as_mut_ptr(), n.into(), &mut 0),
                weir_group_list_queues(g, room(n).as_mut_ptr(), n.into(), &mut 0),
                weir_group_list_consumers(g, room(n).as_mut_ptr(), n.into(), &mut 0),
            ]),
            Call::Configure(t, row, value) => {
                let setting = &weir::Setting::ALL[usize::from(row) % weir::Setting::ALL.len()];
                let name = CString::new(setting.name).unwrap();
                let text = value.and_then(|bytes| CString::new(bytes).ok());
                let value = text.as_deref().map_or(null(), CStr::as_ptr);
                match t {
                    Some(t) => weir_topic_configure(g, topics.pick(t), name.as_ptr(), value),
                    None => weir_group_configure(g, name.as_ptr(), value),
                }
            }
            Call::AddTopic(n, shared, own) => {
                topics.keep(|out| weir_topic_add(g, name(n), shared.into(), own.into(), out))
            }
            Call::RemoveTopic(t) => weir_topic_remove(g, topics.pick(t)),
            Call::SetLeaders(t, local, leaders) => {
                let leaders = leaders.iter().map(|l| weir_leader { node: l[0].0, regions: l[1].0 });
                let leaders: Vec<_> = leaders.collect();
                weir_topic_set_leaders(g, topics.pick(t), local.0, leaders.as_ptr(), leaders.len())
            }
            Call::AcquireSet(t) => sets
                .keep(|out| weir_topic_set_acquire(g, topics.pick_all(&t).as_ptr(), t.len(), out)),
            Call::ReleaseSet(s) => weir_topic_set_release(g, sets.pick(s)),
            Call::AddQueue(t, n) => {
                queues.keep(|out| weir_queue_add(g, topics.pick(t), name(n), out))
            }
            Call::AddQueues(t, names) => {
                let names: Vec<_> = names.into_iter().map(name).collect();
                let (topic, mut ids) = (topics.pick(t), vec![0; names.len()]);
                let result =
                    weir_queue_add_many(g, topic, names.as_ptr(), ids.len(), ids.as_mut_ptr());
                queues.0.extend(ids.into_iter().filter(|&id| id != 0));
                result
            }
            Call::RemoveQueue(q) => weir_queue_remove(g, queues.pick(q)),
            Call::SetActive(q, active) => weir_queue_set_active(g, queues.pick(q), active.0),
            Call::SetLastOwner(q, n) => weir_queue_set_last_owner(g, queues.pick(q), name(n), now),
            Call::Seek(q) => weir_queue_seek(g, queues.pick(q)),
            Call::ReadQueue(q, n) => {
                let queue = queues.pick(q);
                worst([
                    weir_queue_get_name(g, queue, room(n).as_mut_ptr(), n.into(), &mut 0),
                    weir_queue_get_owner(g, queue, &mut 0),
                    weir_queue_get_status(g, queue, now, &mut sized!(weir_queue_status)),
                    weir_queue_get_frontier(g, queue, &mut 0, &mut 0),
                    weir_queue_get_first_unsettled(g, queue, n.into(), &mut 0, &mut 0),
                    weir_queue_list_key_holders(
                        g,
                        queue,
                        now,
                        room(n).as_mut_ptr(),
                        n.into(),
                        &mut 0,
                    ),
                    weir_queue_list_parked(g, queue, room(n).as_mut_ptr(), n.into(), &mut 0),
                ])
            }
            Call::Report(q, fields, holder) => {
                weir_queue_report(g, queues.pick(q), &self.report(fields, holder), now)
            }
            Call::ReportLoss(q, cause, n) => {
                weir_queue_report_loss(g, queues.pick(q), cause.0, n.0)
            }
            Call::Committed(q, id) => weir_queue_committed(g, queues.pick(q), id.0 as u64),
            Call::HandedBack(q) => weir_queue_handed_back(g, queues.pick(q)),
            Call::Offer(q, events) => {
                let events: Vec<_> = events.into_iter().map(event).collect();
                weir_queue_offer(g, queues.pick(q), events.as_ptr(), events.len(), now)
            }
            Call::OfferFirst(q, fields) => {
                weir_queue_offer_first(g, queues.pick(q), &event(fields), now)
            }
            Call::OfferKeyed(q, all) => {
                let keyed = all
                    .into_iter()
                    .map(|(fields, a, b)| (event(fields), u64::from(a) + u64::from(b)));
                let (events, keys): (Vec<_>, Vec<_>) = keyed.unzip();
                weir_queue_offer_keyed(
                    g,
                    queues.pick(q),
                    events.as_ptr(),
                    keys.as_ptr(),
                    keys.len(),
                    now,
                )
            }
            Call::DiscardKey(q, key) => {
                weir_queue_discard_key(g, queues.pick(q), key.into(), now, &mut 0)
            }
            Call::WithdrawKey(q, key) => {
                weir_queue_withdraw_key(g, queues.pick(q), key.into(), now, &mut 0)
            }
            Call::OfferNext(q, fields) => {
                weir_queue_offer_next(g, queues.pick(q), &event(fields), now)
            }
            Call::SetUnoffered(q, n) => weir_queue_set_unoffered(g, queues.pick(q), n.0, now),
            Call::Retry(q, id) => weir_queue_retry(g, queues.pick(q), id.0 as u64, now),
            Call::Discard(q, id) => weir_queue_discard(g, queues.pick(q), id.0 as u64, now),
            Call::RetryAll(q) => weir_queue_retry_all(g, queues.pick(q), now, &mut 0),
            Call::DiscardAll(q) => weir_queue_discard_all(g, queues.pick(q), now, &mut 0),
            Call::Reject(t) => weir_delivery_reject(g, &tokens.pick(t), 1, now, null_mut()),
            Call::NackWithDelay(t, ms) => {
                weir_delivery_nack_with_delay(g, tokens.pick(t), ms.0, now, null_mut())
            }
            Call::AddConsumer(n) => consumers.keep(|out| weir_consumer_add(g, name(n), out)),
            Call::Join(c, s) => {
                weir_consumer_join(g, consumers.pick_all(&c).as_ptr(), c.len(), sets.pick(s), now)
            }
            Call::KeepAlive(c, t) => {
                weir_consumer_keep_alive(g, consumers.pick(c), topics.pick(t), now)
            }
            Call::Heartbeat(c) => weir_consumer_heartbeat(g, consumers.pick(c), now),
            Call::SetDoneAtPoll(c, done) => {
                weir_consumer_set_done_at_poll(g, consumers.pick(c), done.0)
            }
            Call::Leave(c) => weir_consumer_leave(g, consumers.pick(c), now),
            Call::Unsubscribe(c, t) => {
                weir_consumer_unsubscribe(g, consumers.pick(c), topics.pick(t), now)
            }
            Call::Evict(c) => weir_consumer_evict(g, consumers.pick(c), now),
            Call::Release(c, failed) => weir_consumer_release(g, consumers.pick(c), failed.0, now),
            Call::ForgetIdle => weir_consumer_forget_idle(g, &mut 0),
            Call::NextWoken => weir_group_next_woken(g, self.now_ms, &mut 0),
            Call::AcknowledgeLosses => weir_group_acknowledge_losses(g, &mut 0),
            Call::ReadConsumer(c, n) => {
                let c = consumers.pick(c);
                worst([
                    weir_consumer_get_name(g, c, room(n).as_mut_ptr(), n.into(), null_mut()),
                    weir_consumer_explain(g, c, now, room(n).as_mut_ptr(), n.into(), &mut 0),
                    weir_consumer_get_status(g, c, now, &mut sized!(weir_consumer_status)),
                    weir_consumer_list_queues(g, c, room(n).as_mut_ptr(), n.into(), &mut 0),
                    weir_consumer_list_topics(g, c, room(n).as_mut_ptr(), n.into(), &mut 0),
                ])
            }
            Call::Find(t, text, n) => worst([
                weir_topic_get_name(g, topics.pick(t), room(n).as_mut_ptr(), n.into(), &mut 0),
                weir_topic_find(g, name(text), &mut 0),
                weir_queue_find(g, topics.pick(t), name(text), &mut 0),
                weir_consumer_find(g, name(text), &mut 0),
            ]),
            Call::Settle(how, t) => {
                let ways = [
                    weir_delivery_ack,
                    weir_delivery_nack,
                    weir_delivery_hand_back,
                    weir_delivery_renew,
                ];
                let (tokens, mut outcomes) =
                    (tokens.pick_all(&t), vec![Default::default(); t.len()]);
                let outcomes = if how < 128 { outcomes.as_mut_ptr() } else { null_mut() };
                ways[usize::from(how % 4)](g, tokens.as_ptr(), t.len(), now, outcomes)
            }
            Call::Resize(t, size) => {
                weir_delivery_hand_back_resized(g, tokens.pick(t), size.0, now, null_mut())
            }
            Call::NackPartlyRead(t, position) => {
                weir_delivery_nack_partly_read(g, tokens.pick(t), position.0, now, null_mut())
            }
            Call::Run(c, s, limits, capacity) => {
                let request = self.request(c, s, limits);
                self.respond(capacity, |out, n, totals| {
                    weir_poll_run(g, &request, now, out, n, totals)
                })
            }
            Call::Begin(c, s, limits) => {
                let request = self.request(c, s, limits);
                self.polls.keep(|out| weir_poll_begin(g, &request, now, out))
            }
            Call::Plan(p, fields, holder) => {
                let (poll, mut count) = (polls.pick(p), 0);
                weir_poll_list_queues(g, poll, null_mut(), 0, &mut count);
                weir_poll_plan(g, poll, vec![self.report(fields, holder); count].as_ptr(), count)
            }
            Call::Next(p) => weir_poll_next_queue(g, polls.pick(p), &mut weir_visit::default()),
            Call::Admit(p, [id, Number(size_bytes), Number(failed_attempts)]) => {
                let head = weir_candidate { event_id: id.0 as u64, size_bytes, failed_attempts };
                weir_poll_admit(g, polls.pick(p), &head, &mut 0)
            }
            Call::TrySend(p) => weir_poll_try_send(g, polls.pick(p), &mut 0),
            Call::Finish(p, capacity) => {
                let poll = polls.pick(p);
                self.respond(capacity, |out, n, totals| weir_poll_finish(g, poll, out, n, totals))
            }
            Call::Cancel(p) => weir_poll_cancel(g, polls.pick(p)),
        }
    }
}
