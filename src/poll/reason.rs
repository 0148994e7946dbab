// Rule P7: why a response holds no more than it does.

numbered! {
    /// Why a response is empty, or holds no more. Where several apply, the greatest is given.
    pub enum Reason {
        /// The consumer owns no Region of these topics, and none of them is shared.
        OwnsNothing = 0, "owns_nothing";
        /// Its queues have nothing more.
        CaughtUp = 1, "caught_up";
        /// A queue's remaining events are delivered and not yet settled.
        InFlight = 2, "in_flight";
        /// A queue's waiting events are of keys that other consumers have, or take first.
        KeysHeld = 16, "keys_held";
        /// A queue's remaining events are parked.
        Parked = 3, "parked";
        /// A queue's topic is paused.
        Paused = 11, "paused";
        /// A topic is collecting joins, and has not assigned its Regions yet.
        Starting = 14, "starting";
        /// The consumer let a lease end with nothing settled, so its peers have a topic for now.
        Suspended = 15, "suspended";
        /// A queue has lag, but the host has not made its next event ready.
        NotReady = 4, "not_ready";
        /// A queue's next event failed, and waits out its backoff or is left to another consumer.
        BackingOff = 5, "backing_off";
        /// A queue has as many events in flight as it may.
        InFlightLimit = 12, "in_flight_limit";
        /// A Region's previous owner still holds events of it.
        Handover = 6, "handover";
        /// A queue's next event is over this consumer's hard limit.
        Blocked = 7, "blocked";
        /// The response holds as much as its consumer can work through in the target time.
        Paced = 13, "paced";
        /// The next event does not fit what is left of the budget.
        BudgetFull = 8, "budget_full";
        /// The response has as many events as were asked for, in all or from one Region.
        CountLimit = 9, "count_limit";
        /// The event is larger than the budget, or on its last attempt, so it travels alone.
        Alone = 10, "alone";
    }
}
