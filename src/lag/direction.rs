// Rule L5: which way a lag goes.

numbered! {
    /// Which way a lag has gone over the last minute or so. The worse of two is the greater.
    pub enum Direction {
        /// It has shrunk.
        CatchingUp = 1, "catching_up";
        /// It is as it was, or goes up and down.
        Steady = 0, "steady";
        /// It has kept growing.
        FallingBehind = 2, "falling_behind";
    }
}
