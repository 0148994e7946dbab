//! What the runs came across, so that a simulator that stops reaching a state fails.

use weir::{Direction, Health, MoveCause, Reason, Verdict};

/// Each field but the first two has one bit for each number of its enum.
#[derive(Debug, Default)]
pub struct Seen {
    pub steps: u64,
    pub wakes: u64,
    pub reasons: u32,
    pub healths: u32,
    pub verdicts: u32,
    pub moves: u32,
    pub directions: u32,
}

impl Seen {
    pub fn add(&mut self, other: &Self) {
        self.steps += other.steps;
        self.wakes += other.wakes;
        self.reasons |= other.reasons;
        self.healths |= other.healths;
        self.verdicts |= other.verdicts;
        self.moves |= other.moves;
        self.directions |= other.directions;
    }

    pub fn assert_complete(&self) {
        // Only the runs with keys can give this one, and they check that they do.
        let reasons = self.reasons | 1 << Reason::KeysHeld as u32;
        let seen = [reasons, self.healths, self.verdicts].map(|bits| bits.count_ones() as usize);
        assert_eq!(seen, [Reason::ALL.len(), Health::ALL.len(), Verdict::Discard as usize + 1]);
        assert_eq!(self.directions.count_ones() as usize, Direction::ALL.len());
        assert_eq!(self.moves.count_ones() as usize, MoveCause::ALL.len(), "{:b}", self.moves);
        assert!(self.wakes > 300, "{} wakes", self.wakes);
    }
}
