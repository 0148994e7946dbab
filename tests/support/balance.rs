//! Rules O1 and O6, stated by brute force.

/// For each topic and consumer, the Regions held; `None` where the consumer is not subscribed.
pub type Loads<const TOPICS: usize, const CONSUMERS: usize> = [[Option<u32>; CONSUMERS]; TOPICS];

pub fn spread(loads: impl Iterator<Item = u32> + Clone) -> u32 {
    loads.clone().max().unwrap_or(0) - loads.min().unwrap_or(0)
}

/// Within each topic, loads differ by at most one.
pub fn is_level<const T: usize, const C: usize>(loads: &Loads<T, C>) -> bool {
    loads.iter().all(|topic| spread(topic.iter().flatten().copied()) <= 1)
}

/// Level, and no single move that keeps it so narrows a gap of two in totals.
pub fn is_balanced<const T: usize, const C: usize>(loads: &Loads<T, C>) -> bool {
    let totals: [u32; C] = std::array::from_fn(|c| loads.iter().filter_map(|topic| topic[c]).sum());
    let can_give = |giver: usize, taker: usize| {
        loads.iter().any(|topic| topic[taker].is_some() && topic[giver] > topic[taker])
    };
    let narrows = |giver, taker| totals[giver] >= totals[taker] + 2 && can_give(giver, taker);
    is_level(loads) && !(0..C).any(|giver| (0..C).any(|taker| narrows(giver, taker)))
}
