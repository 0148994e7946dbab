//! Polls of both kinds.

use super::arguments::time;
use super::errors::entry;
use super::pointers::{self, GrowingOut, ListOut, Out};
use super::{
    weir_candidate, weir_delivery, weir_group, weir_poll_id, weir_queue_id, weir_report,
    weir_request, weir_response, weir_result, weir_visit,
};
use crate::boundary::with_group;
use crate::{Error, Group, PollId, Response, Result};

/// Makes the consumer live for its topics, and leases it a response of at most `capacity` events
/// from their queues, which must all be built in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_run(
    group: weir_group,
    request: *const weir_request,
    now_ms: i64,
    deliveries_out: *mut weir_delivery,
    capacity: usize,
    response_out: *mut weir_response,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (mut request, out) = unsafe {
            let request = pointers::growing("request", request)?.to_core()?;
            (request, ResponseOut::new(deliveries_out, capacity, response_out)?)
        };
        if capacity == 0 {
            return Err(Error::invalid("capacity is 0, and a poll needs room for a delivery"));
        }
        request.budget.max_deliveries = capacity.try_into().unwrap_or(u32::MAX);
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| out.set(group, |group| group.poll(&request, now_ms)))
    })
}

/// Makes the consumer live for its topics, and begins a poll that the host drives. Built-in queues
/// among those topics are served along the way, under the same budget. The steps are:
///
/// 1. weir_poll_list_queues(), and weir_poll_plan() with a report on each.
/// 2. While weir_poll_next_queue() gives a queue: if it has an event, weir_poll_admit().
/// 3. weir_poll_finish() or weir_poll_cancel().
///
/// Any other call may come between the steps, so the host need hold no lock over its own work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_begin(
    group: weir_group,
    request: *const weir_request,
    now_ms: i64,
    poll_out: *mut weir_poll_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (request, out) = unsafe {
            (pointers::growing("request", request)?.to_core()?, Out::one("poll_out", poll_out)?)
        };
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            out.set(group.begin_poll(&request, now_ms)?.raw());
            Ok(())
        })
    })
}

/// Lists the host's queues that the poll may visit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_list_queues(
    group: weir_group,
    poll: weir_poll_id,
    queues_out: *mut weir_queue_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(queues_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.poll_queues(PollId::from_raw(poll))?.iter().map(|queue| queue.raw()));
            Ok(())
        })
    })
}

/// Takes one fresh report for each listed queue, in that order, and orders the poll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_plan(
    group: weir_group,
    poll: weir_poll_id,
    reports: *const weir_report,
    count: usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let given = unsafe { pointers::array("reports", reports, count) }?;
        given.iter().try_for_each(|report| report.to_core().map(drop))?;
        let checked = |index: usize| given[index].to_core().unwrap_or_default();
        with_group(group, |group| group.plan_poll_from(PollId::from_raw(poll), count, checked))
    })
}

/// The host's queue to take an event from next. If it has none, call this again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_next_queue(
    group: weir_group,
    poll: weir_poll_id,
    visit_out: *mut weir_visit,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("visit_out", visit_out) }?;
        let visit = with_group(group, |group| group.next_queue(PollId::from_raw(poll)))?;
        out.set(visit.map_or_else(weir_visit::default, |visit| weir_visit {
            queue: visit.queue.raw(),
            index: visit.index as i64,
        }));
        Ok(())
    })
}

/// Gives a WEIR_VERDICT_* number on the event that the host took from the queue being visited. Act
/// on it before the next step: until then no other poll takes from that Region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_admit(
    group: weir_group,
    poll: weir_poll_id,
    event: *const weir_candidate,
    verdict_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (event, out) = unsafe {
            (pointers::record("event", event)?.to_core()?, Out::one("verdict_out", verdict_out)?)
        };
        with_group(group, |group| {
            out.set(group.admit(PollId::from_raw(poll), &event)? as i64);
            Ok(())
        })
    })
}

/// The host could not put the refused event back, and would rather send it than nack it. If
/// `*send_out` is 1 it may: the event counts in the response, which ends there. If it is 0, the event
/// is over the consumer's hard limit, and the host nacks it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_try_send(
    group: weir_group,
    poll: weir_poll_id,
    send_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("send_out", send_out) }?;
        out.set(with_group(group, |group| group.try_send(PollId::from_raw(poll)))?.into());
        Ok(())
    })
}

/// The header no longer has it, but no symbol leaves `libweir.so.1`.
///
/// cbindgen:ignore
#[unsafe(no_mangle)]
extern "C" fn weir_poll_send_anyway(group: weir_group, poll: weir_poll_id) -> weir_result {
    entry(|| with_group(group, |group| group.try_send(PollId::from_raw(poll)).map(drop)))
}

/// Ends the poll, at any step, and gives what it leased from built-in queues. If that is more than
/// `capacity`, the call is refused and the poll stays open; the request's `max_events`, or
/// WEIR_MAX_RESPONSE_EVENTS if that is not set, is always enough. So is its `max_built_in_events`,
/// unless the host reports built-in queues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_poll_finish(
    group: weir_group,
    poll: weir_poll_id,
    deliveries_out: *mut weir_delivery,
    capacity: usize,
    response_out: *mut weir_response,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ResponseOut::new(deliveries_out, capacity, response_out) }?;
        let poll = PollId::from_raw(poll);
        with_group(group, |group| {
            let leased = group.poll_deliveries(poll)?.len();
            if leased > capacity {
                return Err(Error::invalid(format!(
                    "capacity is {capacity}, and the poll holds {leased} deliveries"
                )));
            }
            out.set(group, |group| group.finish_poll(poll))
        })
    })
}

/// Ends the poll with no response: what it leased from built-in queues is handed back.
#[unsafe(no_mangle)]
pub extern "C" fn weir_poll_cancel(group: weir_group, poll: weir_poll_id) -> weir_result {
    entry(|| with_group(group, |group| group.cancel_poll(PollId::from_raw(poll))))
}

struct ResponseOut {
    deliveries: Out<weir_delivery>,
    totals: GrowingOut<weir_response>,
}

impl ResponseOut {
    unsafe fn new(
        deliveries: *mut weir_delivery,
        capacity: usize,
        totals: *mut weir_response,
    ) -> Result<Self> {
        // SAFETY: the header's rule on pointers.
        unsafe {
            let deliveries = Out::array("deliveries_out", deliveries, capacity)?;
            Ok(Self { deliveries, totals: GrowingOut::new("response_out", totals)? })
        }
    }

    fn set(
        &self,
        group: &mut Group,
        respond: impl FnOnce(&mut Group) -> Result<Response<'_>>,
    ) -> Result<()> {
        let response = respond(group)?;
        self.deliveries.fill(response.deliveries.iter().map(weir_delivery::of));
        let totals = weir_response::of(&response);
        self.totals.set(weir_response { has_notices: group.has_notices().into(), ..totals });
        Ok(())
    }
}
