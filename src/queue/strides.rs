//! Finding the leases in a list of tokens. A response takes its queues in turn, so the tokens of
//! one lease, which count up, stand a round apart.

use crate::Token;

/// How far to look for the second token of a lease.
const WIDEST_ROUND: usize = 256;

/// The list begins with `.1` rounds of `.0` tokens, each one more than the token a round before.
pub(crate) fn leading_rounds(tokens: &[Token]) -> (usize, usize) {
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
