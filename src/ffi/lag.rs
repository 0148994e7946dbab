//! Totals, trends and losses.

use super::arguments::{amount_or_none, signed, signed_or_none, time};
use super::errors::entry;
use super::pointers::{Growing, GrowingOut, Out};
use super::{
    WEIR_LOSS_CAUSE_CAPACITY, WEIR_NONE, weir_group, weir_queue_id, weir_result, weir_topic_id,
};
use crate::boundary::with_group;
use crate::{LossCause, Losses, QueueId, TopicId, Totals, Trend};

/// The losses that the host has reported of a Region, a topic or a group.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_losses {
    /// How many losses were reported. It is 0 only if nothing is known to be lost.
    pub reports: i64,
    /// How many of those were of an unknown size, and so are in no count of entries.
    pub uncounted: i64,
    /// The WEIR_LOSS_* number of the latest, or WEIR_NONE.
    pub last_cause: i64,
    /// Entries lost, whatever the cause.
    pub entries: i64,
    /// Entries lost to each cause, indexed by its WEIR_LOSS_* number.
    pub entries_by_cause: [i64; WEIR_LOSS_CAUSE_CAPACITY],
}

impl weir_losses {
    pub(super) fn of(losses: &Losses) -> Self {
        Self {
            reports: signed(losses.reports),
            uncounted: signed(losses.uncounted),
            last_cause: losses.last_cause.map_or(WEIR_NONE, |cause| cause as i64),
            entries: signed(losses.entries()),
            entries_by_cause: std::array::from_fn(|cause| {
                losses.by_cause.get(cause).copied().map_or(0, signed)
            }),
        }
    }
}

/// How a lag has changed over the last minute or so.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_trend {
    /// A WEIR_DIRECTION_* number, or WEIR_NONE until the lag has been known for some 15 s.
    pub direction: i64,
    /// The lag now, less the lag at the start.
    pub change: i64,
    /// How long ago the start was; 0 while the direction is WEIR_NONE.
    pub over_ms: i64,
    /// When the lag will be 0 at this rate, or WEIR_NONE if it is not shrinking.
    pub catch_up_ms: i64,
}

impl weir_trend {
    pub(super) fn of(trend: Option<Trend>) -> Self {
        Self {
            direction: trend.map_or(WEIR_NONE, |trend| trend.direction as i64),
            change: trend.map_or(0, |trend| trend.change),
            over_ms: trend.map_or(0, |trend| signed(trend.over_ms)),
            catch_up_ms: signed_or_none(trend.and_then(|trend| trend.catch_up_ms)),
        }
    }
}

/// The active queues of a topic or a group, added up.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_totals {
    pub struct_size: u64,
    /// How many queues are active.
    pub regions: i64,
    /// Entries not yet settled, or WEIR_NONE while the lag of any of the queues is unknown.
    pub lag: i64,
    /// Events that consumers hold.
    pub in_flight: i64,
    /// The WEIR_HEALTH_* number of the worst of the queues; inactive if there is none.
    pub health: i64,
    /// All that was reported lost, also of queues that are inactive or removed.
    pub losses: weir_losses,
    /// How many of those losses came after the last weir_group_acknowledge_losses().
    pub unacknowledged_losses: i64,
    /// How the lag has changed.
    pub trend: weir_trend,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_totals {}

impl weir_totals {
    fn of(totals: &Totals) -> Self {
        Self {
            struct_size: 0,
            regions: signed(totals.regions),
            lag: signed_or_none(totals.lag),
            in_flight: signed(totals.in_flight),
            health: totals.health as i64,
            losses: weir_losses::of(&totals.losses),
            unacknowledged_losses: signed(totals.losses.unacknowledged),
            trend: weir_trend::of(totals.trend),
        }
    }
}

/// Says that entries of a Region will never be delivered: why, as a WEIR_LOSS_* number, and how
/// many, or WEIR_NONE if the host cannot know. Weir counts them and gives a notice; a loss of 0
/// entries is none. The queue may be of either kind, and inactive; its lag and events stay as they
/// are. If it is about to be removed, report first.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_report_loss(
    group: weir_group,
    queue: weir_queue_id,
    cause: i64,
    entries: i64,
) -> weir_result {
    entry(|| {
        let (cause, entries) = (LossCause::checked(cause)?, amount_or_none("entries", entries)?);
        with_group(group, |group| group.report_loss(QueueId::from_raw(queue), cause, entries))
    })
}

/// Says that somebody has seen all losses so far, which clears `unacknowledged_losses` in the group,
/// its topics and their Regions. The other counts stay. Gives how many reports that was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_acknowledge_losses(
    group: weir_group,
    reports_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("reports_out", reports_out) }?;
        out.set(signed(with_group(group, |group| Ok(group.acknowledge_losses()))?));
        Ok(())
    })
}

/// The topic's active queues, added up. Its losses include those of Regions that were removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_get_totals(
    group: weir_group,
    topic: weir_topic_id,
    now_ms: i64,
    totals_out: *mut weir_totals,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("totals_out", totals_out) }?;
        let (topic, now_ms) = (TopicId::from_raw(topic), time(group, now_ms)?);
        out.set(weir_totals::of(&with_group(group, |group| group.topic_totals(topic, now_ms))?));
        Ok(())
    })
}

/// All active queues, added up. The losses include those of topics that were removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_get_totals(
    group: weir_group,
    now_ms: i64,
    totals_out: *mut weir_totals,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("totals_out", totals_out) }?;
        let now_ms = time(group, now_ms)?;
        out.set(weir_totals::of(&with_group(group, |group| Ok(group.totals(now_ms)))?));
        Ok(())
    })
}
