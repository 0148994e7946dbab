// In C, 0 stands for no notice.

numbered! {
    /// What a notice is about.
    pub enum NoticeKind {
        /// A Region's owner changed. Given only with the setting report-moves.
        Moved = 1, "moved";
        /// A consumer lost topics without leaving in good order.
        Evicted = 2, "evicted";
        /// An event is over the hard limit of all who may take it.
        Blocked = 3, "blocked";
        /// An event failed its last attempt, and is kept.
        Parked = 4, "parked";
        /// An event was given up. The host may free it.
        Discarded = 5, "discarded";
        /// The host reported entries that will never be delivered.
        Lost = 6, "lost";
    }
}
