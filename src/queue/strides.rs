//! Finding the leases in a list of tokens. A response takes its queues in turn, so the tokens of
//! one lease, which count up, stand a round apart.

use crate::Token;

/// How far to look for the second token of a lease.
const WIDEST_ROUND: usize = 256;

/// Has the tokens acked lease by lease. `ack` gets a token and how many at most count up from it,
/// and says how many of those it acked, unless the first is stale. `stale` is told the indices of
/// such tokens, rising. Returns how many were acked.
pub(crate) fn ack_by_leases(
    tokens: &[Token],
    mut ack: impl FnMut(Token, usize) -> Option<usize>,
    mut stale: impl FnMut(usize),
) -> usize {
    let (mut start, mut accepted, mut missed) = (0, 0, Vec::new());
    while start < tokens.len() {
        let (width, rounds) = leading_rounds(&tokens[start..]);
        for first in start..start + width {
            let mut round = 0;
            while round < rounds {
                let index = first + round * width;
                let run = ack(tokens[index], rounds - round);
                if run.is_none() {
                    missed.push(index);
                }
                round += run.unwrap_or(1);
                accepted += run.unwrap_or(0);
            }
        }
        missed.sort_unstable();
        missed.drain(..).for_each(&mut stale);
        start += width * rounds;
    }
    accepted
}

/// The list begins with `.1` rounds of `.0` tokens, each one more than the token a round before.
fn leading_rounds(tokens: &[Token]) -> (usize, usize) {
    let follows = |before: &Token, after: &Token| before.raw().wrapping_add(1) == after.raw();
    let window = &tokens[..tokens.len().min(WIDEST_ROUND + 1)];
    for (width, pair) in (1..).zip(window.windows(2)) {
        if follows(&tokens[0], &pair[1]) {
            let pairs = tokens.iter().zip(&tokens[width..]);
            return (width, 1 + pairs.take_while(|(a, b)| follows(a, b)).count() / width);
        } else if follows(&pair[0], &pair[1]) {
            return (width - 1, 1);
        }
    }
    (window.len(), 1)
}
