//! Rule P7: why a response holds no more than it does.

/// Why a response is empty, or holds no more. Where several apply, the last in this list is given.
/// The numbers are fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub enum Reason {
    /// The consumer owns no Region of these topics, and none of them is shared.
    #[default]
    OwnsNothing = 0,
    /// Its queues have nothing more.
    CaughtUp = 1,
    /// A queue's remaining events are delivered and not yet settled.
    InFlight = 2,
    /// A queue's remaining events are parked.
    Parked = 3,
    /// A queue has lag, but the host has not made its next event ready.
    NotReady = 4,
    /// A queue's next event failed, and its backoff has not passed.
    BackingOff = 5,
    /// A Region's previous owner still holds events of it.
    Handover = 6,
    /// A queue's next event is over this consumer's hard limit.
    Blocked = 7,
    /// The next event does not fit what is left of the budget.
    BudgetFull = 8,
    /// The response has as many events as were asked for, in all or from one Region.
    CountLimit = 9,
    /// The event is larger than the budget, or on its last attempt, so it travels alone.
    Alone = 10,
}
