// Rules Q5 and O10: what a Region can wait for.

numbered! {
    /// Why nobody is given the events of a Region for now.
    pub enum WaitCause {
        /// The Region's previous owner still holds events of it.
        Handover = 0, "handover";
        /// Its owner has gone, and may come back under its name.
        Rejoin = 1, "rejoin";
        /// Its topic is collecting joins.
        Start = 2, "start";
    }
}
