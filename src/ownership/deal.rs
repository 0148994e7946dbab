//! Rule O7: who gets the Regions that do not divide evenly, decided alike on every node.
//!
//! Each node's Regions of a topic are a *stretch*. Every consumer gets an equal share of it, and
//! the rest are its *spares*, of which a consumer gets one at most. Consumers stand on rings by
//! hashes of their names, and each stretch probes the rings a few times for each spare. The
//! nearest hits win while the consumer has room, so a join or leave disturbs little else.

use std::hash::Hasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

const PROBES_PER_SPARE: usize = 6;
/// On one ring alone, a consumer close behind another would seldom be hit.
const RINGS: u64 = 16;

/// One node's Regions of one topic. Those of a topic stand together, and topics are numbered from 0.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stretch {
    pub topic: usize,
    pub seed: u64,
    pub spares: usize,
}

/// The same on every machine and in every release, which the standard hashers are not.
pub(super) fn hash(name: &str, number: u64) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    scramble(scramble(hasher.finish()) ^ number)
}

/// FNV leaves similar names close together.
fn scramble(value: u64) -> u64 {
    let wide = u128::from(value.wrapping_add(0x9e37_79b9_7f4a_7c15)) * 0xd1b5_4a32_d192_ed03;
    let wide = u128::from((wide >> 64) as u64 ^ wide as u64) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}

/// An even split: each gets `each`, and so many get one more.
#[derive(Debug, Clone, Copy)]
struct Split {
    each: usize,
    with_more: usize,
}

impl Split {
    fn new(items: usize, takers: usize) -> Self {
        Self { each: items / takers, with_more: items % takers }
    }

    fn has_room(self, held: usize) -> bool {
        held < self.each + usize::from(self.with_more > 0)
    }

    fn give(&mut self, held: &mut usize) {
        self.with_more = self.with_more.saturating_sub(usize::from(*held >= self.each));
        *held += 1;
    }
}

/// Consumers are known by their places among the sorted hashes of their names.
pub(super) struct Deal<'a> {
    names: &'a [u64],
    stretches: &'a [Stretch],
    /// For each stretch, who has its spares.
    pub takers: Vec<Vec<usize>>,
    taken: FxHashSet<(usize, usize)>,
    split_of_all: Split,
    totals: Vec<usize>,
    split_by_topic: Vec<Split>,
    held_by_topic: FxHashMap<(usize, usize), usize>,
}

impl<'a> Deal<'a> {
    /// The hashes are sorted and not empty, and each stretch has fewer spares than there are hashes.
    pub fn new(names: &'a [u64], stretches: &'a [Stretch]) -> Self {
        let split =
            |part: &[Stretch]| Split::new(part.iter().map(|one| one.spares).sum(), names.len());
        let mut deal = Self {
            names,
            stretches,
            takers: vec![Vec::new(); stretches.len()],
            taken: FxHashSet::default(),
            split_of_all: split(stretches),
            totals: vec![0; names.len()],
            split_by_topic: stretches.chunk_by(|a, b| a.topic == b.topic).map(split).collect(),
            held_by_topic: FxHashMap::default(),
        };
        deal.take_hits();
        for topic in deal.place_the_rest() {
            let start = stretches.partition_point(|stretch| stretch.topic < topic);
            let end = stretches.partition_point(|stretch| stretch.topic <= topic);
            deal.level(start..end, |deal, place| deal.held(topic, place));
        }
        deal.level(0..stretches.len(), |deal, place| deal.totals[place]);
        deal
    }

    fn take_hits(&mut self) {
        let ring = |number: u64| {
            let points = self.names.iter().map(|&name| scramble(name ^ number));
            points.zip(0u32..).sorted_unstable().collect_vec()
        };
        let rings = (0..RINGS).map(ring).collect_vec();
        let mut hits = Vec::new();
        for (index, stretch) in (0u32..).zip(self.stretches) {
            for (probe, ring) in
                (0..(stretch.spares * PROBES_PER_SPARE) as u64).zip(rings.iter().cycle())
            {
                let point = scramble(stretch.seed.wrapping_add(probe));
                let (found, place) = ring[ring.partition_point(|&(at, _)| at < point) % ring.len()];
                hits.push((found.wrapping_sub(point), index, place));
            }
        }
        hits.sort_unstable();
        for (_, index, place) in hits {
            let (index, place) = (index as usize, place as usize);
            if self.is_short(index) && self.has_room(place) && self.fits_topic(index, place) {
                self.give(index, place);
            }
        }
    }

    /// Returns the topics that this has left uneven.
    fn place_the_rest(&mut self) -> Vec<usize> {
        let mut uneven = Vec::new();
        for (index, stretch) in self.stretches.iter().enumerate() {
            let start = self.place_after(stretch.seed);
            for strictness in (0..3).rev() {
                for place in (start..self.names.len()).chain(0..start) {
                    if !self.is_short(index) {
                        break;
                    }
                    let fits = match strictness {
                        2 => self.has_room(place) && self.fits_topic(index, place),
                        1 => self.fits_topic(index, place),
                        _ => !self.taken.contains(&(index, place)),
                    };
                    if fits {
                        uneven.extend((strictness == 0).then_some(stretch.topic));
                        self.give(index, place);
                    }
                }
            }
        }
        uneven.dedup();
        uneven
    }

    /// Passes spares of these stretches from who has most to who has fewest. The giver has more
    /// of some topic, and so a spare in a stretch of it where the taker has none.
    fn level(&mut self, stretches: Range<usize>, count: impl Fn(&Self, usize) -> usize) {
        while let Some((taker, giver)) = (0..self.names.len())
            .minmax_by_key(|&place| count(self, place))
            .into_option()
            .filter(|&(taker, giver)| count(self, giver) >= count(self, taker) + 2)
        {
            let passes = |&index: &usize| {
                let topic = self.stretches[index].topic;
                self.takers[index].contains(&giver)
                    && !self.taken.contains(&(index, taker))
                    && self.held(topic, giver) > self.held(topic, taker)
            };
            let index = stretches.clone().find(passes).expect("the giver has more of a stretch");
            self.takers[index].retain(|&place| place != giver);
            self.taken.remove(&(index, giver));
            self.totals[giver] -= 1;
            self.held_by_topic
                .entry((self.stretches[index].topic, giver))
                .and_modify(|held| *held -= 1);
            self.give(index, taker);
        }
    }

    fn place_after(&self, point: u64) -> usize {
        self.names.partition_point(|&place| place < point) % self.names.len()
    }

    fn is_short(&self, index: usize) -> bool {
        self.takers[index].len() < self.stretches[index].spares
    }

    fn has_room(&self, place: usize) -> bool {
        self.split_of_all.has_room(self.totals[place])
    }

    fn fits_topic(&self, index: usize, place: usize) -> bool {
        let topic = self.stretches[index].topic;
        self.split_by_topic[topic].has_room(self.held(topic, place))
            && !self.taken.contains(&(index, place))
    }

    fn held(&self, topic: usize, place: usize) -> usize {
        self.held_by_topic.get(&(topic, place)).map_or(0, |&held| held)
    }

    fn give(&mut self, index: usize, place: usize) {
        let topic = self.stretches[index].topic;
        self.takers[index].push(place);
        self.taken.insert((index, place));
        self.split_of_all.give(&mut self.totals[place]);
        self.split_by_topic[topic].give(self.held_by_topic.entry((topic, place)).or_default());
    }
}
