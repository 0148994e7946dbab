//! The group's time, and everything that falls due.
//!
//! Time never runs back, so timers of one length end in the order in which they began. Each length
//! has one list, and a step costs in proportion to the number of lengths, not of timers.

use crate::Result;
use crate::collections::{Links, List, Pool, Slot};
use crate::ownership::Waiting;

const NEVER: u64 = u64::MAX;

/// What a timer is for. Whoever handles it stops or restarts the timer.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) enum Due {
    /// A lease or backoff of a built-in queue ends.
    #[default]
    Hold,
    /// A consumer has not polled a topic set for too long.
    Subscription(Slot),
    /// A wait in the ownership of a topic ends.
    Wait(Waiting),
    /// The load is to be reviewed.
    Review,
    /// A queue may have waited long enough for its old owner to poll again.
    Grace(Slot),
    /// A consumer that was named to be woken has not polled.
    Named(Slot),
    /// Keys of a queue may now have waited long enough to be borrowed.
    Keys(Slot),
}

#[derive(Debug, Default)]
struct Timer {
    due: Due,
    at_ms: u64,
    line: u32,
    links: Links,
}

/// An empty one is free for any length.
#[derive(Debug, Default)]
struct Line {
    length_ms: u64,
    timers: List,
}

#[derive(Debug, Default)]
pub(crate) struct Deadlines {
    now_ms: u64,
    timers: Pool<Timer>,
    lines: Vec<Line>,
}

impl Deadlines {
    pub fn now_ms(&self) -> u64 {
        self.now_ms
    }

    /// Returns whether anything is due at this later time.
    pub fn advance(&mut self, now_ms: u64) -> bool {
        self.now_ms = now_ms;
        self.next_ms().is_some_and(|at_ms| at_ms <= now_ms)
    }

    pub fn next_ms(&self) -> Option<u64> {
        self.first().map(|(at_ms, _)| at_ms)
    }

    /// The timer that ended first, if any has.
    pub fn first_due(&self) -> Option<(Slot, Due)> {
        let (at_ms, timer) = self.first()?;
        (at_ms <= self.now_ms).then(|| (timer, self.timers[timer].due))
    }

    pub fn left_ms(&self, timer: Slot) -> u64 {
        self.timers[timer].at_ms.saturating_sub(self.now_ms)
    }

    /// Returns a bound on the slots that they get. For one it is exact, so that a lease needs no
    /// new memory where another has just ended.
    pub fn reserve(&mut self, timers: usize) -> Result<usize> {
        self.lines.try_reserve(1)?;
        let slots = self.timers.reserve(timers)?;
        Ok(if timers == 1 { self.timers.next_slot() as usize + 1 } else { slots })
    }

    pub fn start(&mut self, due: Due, length_ms: u64) -> Slot {
        let timer = self.timers.insert(Timer { due, ..Timer::default() });
        self.line_up(timer, length_ms);
        timer
    }

    pub fn restart(&mut self, timer: Slot, length_ms: u64) {
        if self.timers[timer].at_ms != self.now_ms.saturating_add(length_ms) {
            self.move_to_end(timer, length_ms);
        }
    }

    pub fn stop(&mut self, timer: Slot) {
        self.leave_line(timer);
        self.timers.remove(timer);
    }

    #[inline(never)]
    fn move_to_end(&mut self, timer: Slot, length_ms: u64) {
        self.leave_line(timer);
        self.line_up(timer, length_ms);
    }

    fn first(&self) -> Option<(u64, Slot)> {
        let firsts = self.lines.iter().filter_map(|line| line.timers.first());
        firsts.map(|timer| (self.timers[timer].at_ms, timer)).min().filter(|first| first.0 != NEVER)
    }

    fn line_up(&mut self, timer: Slot, length_ms: u64) {
        let line = self.lines.iter().position(|line| line.length_ms == length_ms);
        let line = line.unwrap_or_else(|| self.open_line(length_ms));
        let entry = &mut self.timers[timer];
        (entry.at_ms, entry.line) = (self.now_ms.saturating_add(length_ms), line as u32);
        self.lines[line].timers.push_back(&mut self.timers, timer, |timer| &mut timer.links);
    }

    fn leave_line(&mut self, timer: Slot) {
        let line = &mut self.lines[self.timers[timer].line as usize];
        line.timers.remove(&mut self.timers, timer, |timer| &mut timer.links);
    }

    #[cold]
    fn open_line(&mut self, length_ms: u64) -> usize {
        let free = self.lines.iter().position(|line| line.timers.len() == 0);
        let line = free.unwrap_or_else(|| {
            self.lines.push(Line::default());
            self.lines.len() - 1
        });
        self.lines[line].length_ms = length_ms;
        line
    }
}
