//! Rule O10: a Region remembers the name of the owner that went, and goes back to it.
//!
//! A consumer that returns is due some Regions anyway. It gets its own wherever that takes no more
//! moves than any others would, and the usual balancing does the rest.

use std::collections::{BTreeMap, HashMap};

use super::Ownership;
use crate::collections::{Links, List, Pool, Slot, Table};
use crate::name::Name;
use crate::{Result, memory};

#[derive(Debug, Default)]
pub(super) struct Claims {
    by_name: HashMap<Name, Slot>,
    claimants: Pool<(Name, List)>,
    /// It grows only when a Region is first claimed.
    of_regions: Table<Claim>,
}

#[derive(Debug, Default)]
struct Claim {
    claimant: Option<Slot>,
    /// Whether the host stated it.
    stated: bool,
    links: Links,
}

/// For each topic, the members that have come back, each with a Region that it claims.
pub(super) type Returns = BTreeMap<Slot, Vec<(Slot, Slot)>>;

impl Claims {
    /// Short of memory, Regions do not remember.
    pub fn add(&mut self, name: &Name, regions: impl Iterator<Item = Slot>, stated: bool) {
        if self.reserve_claimant().is_err() {
            return;
        }
        let mut known = None;
        for region in regions {
            if self.of_regions.reserve(region as usize + 1).is_err() {
                return;
            }
            self.remove(region);
            // Removing the name's only claim has removed the name.
            let kept = known.filter(|&claimant| self.claimants.get(claimant).is_some());
            let claimant = kept.unwrap_or_else(|| {
                let new = || self.claimants.insert((name.clone(), List::default()));
                *self.by_name.entry(name.clone()).or_insert_with(new)
            });
            known = Some(claimant);
            let claim = Claim { claimant: known, stated, links: Links::default() };
            self.of_regions.put(region, claim);
            self.claimants[claimant].1.push_back(&mut self.of_regions, region, |c| &mut c.links);
        }
    }

    pub fn remove(&mut self, region: Slot) {
        let Some(claimant) = self.of_regions.get(region).and_then(|c| c.claimant) else { return };
        self.of_regions[region].claimant = None;
        let regions = &mut self.claimants[claimant].1;
        regions.remove(&mut self.of_regions, region, |claim| &mut claim.links);
        if regions.len() == 0 {
            self.by_name.remove(&self.claimants.remove(claimant).0);
        }
    }

    fn reserve_claimant(&mut self) -> Result<()> {
        memory::check_for_backlog(0)?;
        self.claimants.reserve(1)?;
        Ok(self.by_name.try_reserve(1)?)
    }

    fn of(&self, name: &str) -> Vec<Slot> {
        let regions = self.by_name.get(name).map(|&claimant| self.claimants[claimant].1);
        regions.unwrap_or_default().iter(&self.of_regions, |claim| claim.links).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }
}

impl Ownership {
    pub fn reserve_claim(&mut self, region: Slot) -> Result<()> {
        self.claims.of_regions.reserve(region as usize + 1)?;
        self.claims.reserve_claimant()
    }

    /// The member of that name, if there is one, gets the Region at the next rebalance.
    pub fn state_last_owner(&mut self, region: Slot, name: &Name, member: Option<Slot>) {
        self.claims.add(name, [region].into_iter(), true);
        self.pending.topics.push(self.regions[region].topic);
        self.pending.returned.extend(member);
    }

    /// Uses up the claims that can now be met. A stated one is met at once, at any cost in moves.
    pub(super) fn take_returns(&mut self) -> Returns {
        let mut returns = Returns::new();
        for member in std::mem::take(&mut self.pending.returned) {
            for region in self.claims.of(&self.members[member].name) {
                let topic = self.regions[region].topic;
                if self.topics_of(member).binary_search(&topic).is_ok() {
                    self.claims.remove(region);
                    if self.claims.of_regions[region].stated {
                        self.hand_to(region, member);
                    } else {
                        returns.entry(topic).or_default().push((member, region));
                    }
                }
            }
        }
        returns
    }

    /// Gives each Region back if `fits` says so of its claimant and its present owner.
    pub(super) fn give_back(
        &mut self,
        returns: &[(Slot, Slot)],
        fits: impl Fn(&Self, Slot, Option<Slot>) -> bool,
    ) {
        for &(member, region) in returns {
            let owner = self.owner(region);
            if owner != Some(member) && fits(self, member, owner) {
                self.hand_to(region, member);
            }
        }
    }
}
