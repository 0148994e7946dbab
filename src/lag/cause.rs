// Rule L6: why entries are lost.

numbered! {
    /// Why entries will never be delivered.
    pub enum LossCause {
        /// None of the other causes fits.
        Other = 0, "other";
        /// The host deleted the entries before they were read, to bound its log.
        Retention = 1, "retention";
        /// The Region moved to another node, and its backlog did not move with it.
        Migration = 2, "migration";
        /// The subscription ended while it had a backlog.
        SubscriptionDropped = 3, "subscription_dropped";
        /// The host could not read the entries.
        Unreadable = 4, "unreadable";
        /// An operator or a policy gave the entries up.
        Discarded = 5, "discarded";
    }
}
