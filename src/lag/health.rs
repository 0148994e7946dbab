// Rule L3: the verdicts on a queue.

numbered! {
    /// The verdict on a queue. The worse of two is the greater.
    pub enum Health {
        /// This node does not lead the Region.
        Inactive = 0, "inactive";
        /// Nothing is unsettled.
        CaughtUp = 1, "caught_up";
        /// Work is waiting, or may be, and the stall timeout has not passed.
        CatchingUp = 2, "catching_up";
        /// Work has waited without progress, or one event has failed, for longer than the stall timeout;
        /// or the events of one key leave no room in the queue.
        Stalled = 3, "stalled";
        /// The next event is larger than anyone who may take it can accept.
        Blocked = 4, "blocked";
    }
}
