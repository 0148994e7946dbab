//! A set of slots, with one bit for each.

use super::Slot;
use crate::Result;

const WORD_BITS: Slot = u64::BITS;

#[derive(Debug, Default)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub fn contains(&self, slot: Slot) -> bool {
        self.word(slot) & bit(slot) != 0
    }

    pub fn insert(&mut self, slot: Slot) -> Result<()> {
        let word = (slot / WORD_BITS) as usize;
        if word >= self.0.len() {
            self.0.try_reserve(word + 1 - self.0.len())?;
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= bit(slot);
        Ok(())
    }

    pub fn remove(&mut self, slot: Slot) {
        if let Some(word) = self.0.get_mut((slot / WORD_BITS) as usize) {
            *word &= !bit(slot);
        }
    }

    /// Short of memory, it becomes empty.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        if self.0.try_reserve(other.0.len()).is_ok() {
            self.0.extend(&other.0);
        }
    }

    /// Those of the first `slots` slots that are not in the set. Full words cost one step each.
    pub fn absent(&self, slots: Slot) -> impl Iterator<Item = Slot> {
        (0..slots)
            .step_by(WORD_BITS as usize)
            .filter(|&first| self.word(first) != u64::MAX)
            .flat_map(move |first| first..slots.min(first + WORD_BITS))
            .filter(|&slot| !self.contains(slot))
    }

    fn word(&self, slot: Slot) -> u64 {
        self.0.get((slot / WORD_BITS) as usize).copied().unwrap_or(0)
    }
}

fn bit(slot: Slot) -> u64 {
    1 << (slot % WORD_BITS)
}
