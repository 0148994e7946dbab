// Why Regions move.

numbered! {
    /// What set off a change of a Region's owner.
    pub enum MoveCause {
        /// A consumer became live for topics.
        Joined = 0, "joined";
        /// A consumer left, or gave up a topic.
        Left = 1, "left";
        /// A consumer was evicted.
        Evicted = 2, "evicted";
        /// Topics, Regions or their leaders changed.
        Layout = 3, "layout";
        /// A wait ran out, such as a start delay or the wait for a consumer to come back.
        WaitEnded = 4, "wait_ended";
        /// The host stated a Region's last owner.
        Restored = 5, "restored";
        /// An idle consumer traded one of its Regions for a backlogged one.
        Load = 6, "load";
        /// An owner let a lease end with nothing settled.
        Suspended = 7, "suspended";
    }
}
