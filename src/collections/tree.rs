//! A sorted set whose links live in its items, so that adding one needs no memory. It is a treap:
//! a search tree by key, and a heap by a hash of the slot, which keeps it shallow.

use std::iter::successors;

use super::list::{NONE, some};
use super::{Links, Slot, Table};

/// An item of a [`Tree`]. While it is in none, its links are free for a [`List`](super::List).
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    /// It must not change while the node is in a tree. Slots break ties.
    pub key: u64,
    pub links: Links,
}

impl Node {
    pub const NO_KEY: u64 = u64::MAX;
}

impl Default for Node {
    fn default() -> Self {
        Self { key: Self::NO_KEY, links: Links::default() }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tree {
    root: Slot,
}

impl Default for Tree {
    fn default() -> Self {
        Self { root: NONE }
    }
}

impl Tree {
    pub fn is_empty(self) -> bool {
        self.root == NONE
    }

    pub fn insert(&mut self, nodes: &mut Table<Node>, slot: Slot) {
        let (parent, below) = self.descend(nodes, slot, |at| priority(at) > priority(slot));
        nodes[slot].links = split(nodes, below, slot);
        *self.link_towards(nodes, parent, slot) = slot;
    }

    pub fn remove(&mut self, nodes: &mut Table<Node>, slot: Slot) {
        let (parent, _) = self.descend(nodes, slot, |at| at != slot);
        let Links { previous, next } = nodes[slot].links;
        let joined = join(nodes, previous, next);
        *self.link_towards(nodes, parent, slot) = joined;
    }

    pub fn first(self, nodes: &Table<Node>) -> Option<Slot> {
        successors(some(self.root), |&at| nodes[at].links.previous()).last()
    }

    pub fn after(self, nodes: &Table<Node>, slot: Slot) -> Option<Slot> {
        Self { root: nodes[slot].links.next }.first(nodes).or_else(|| {
            let (mut at, mut nearest) = (self.root, None);
            while at != slot {
                let Links { previous, next } = nodes[at].links;
                (at, nearest) =
                    if is_before(nodes, slot, at) { (previous, Some(at)) } else { (next, nearest) };
            }
            nearest
        })
    }

    pub fn iter(self, nodes: &Table<Node>) -> impl Iterator<Item = Slot> {
        successors(self.first(nodes), move |&slot| self.after(nodes, slot))
    }

    /// Goes down towards the slot while `passes`. Returns the last node passed, and the next.
    fn descend(
        self,
        nodes: &Table<Node>,
        slot: Slot,
        passes: impl Fn(Slot) -> bool,
    ) -> (Option<Slot>, Slot) {
        let (mut parent, mut at) = (None, self.root);
        while at != NONE && passes(at) {
            let Links { previous, next } = nodes[at].links;
            (parent, at) = (Some(at), if is_before(nodes, slot, at) { previous } else { next });
        }
        (parent, at)
    }

    fn link_towards<'a>(
        &'a mut self,
        nodes: &'a mut Table<Node>,
        parent: Option<Slot>,
        slot: Slot,
    ) -> &'a mut Slot {
        match parent {
            None => &mut self.root,
            Some(parent) if is_before(nodes, slot, parent) => &mut nodes[parent].links.previous,
            Some(parent) => &mut nodes[parent].links.next,
        }
    }
}

fn is_before(nodes: &Table<Node>, one: Slot, other: Slot) -> bool {
    (nodes[one].key, one) < (nodes[other].key, other)
}

fn priority(slot: Slot) -> u32 {
    let mixed = slot.wrapping_mul(0x9E37_79B9);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85EB_CA6B)
}

/// The roots of what goes before the slot, and of what goes after it.
fn split(nodes: &mut Table<Node>, root: Slot, slot: Slot) -> Links {
    if root == NONE {
        Links::default()
    } else if is_before(nodes, root, slot) {
        let parts = split(nodes, nodes[root].links.next, slot);
        nodes[root].links.next = parts.previous;
        Links { previous: root, ..parts }
    } else {
        let parts = split(nodes, nodes[root].links.previous, slot);
        nodes[root].links.previous = parts.next;
        Links { next: root, ..parts }
    }
}

fn join(nodes: &mut Table<Node>, before: Slot, after: Slot) -> Slot {
    if before == NONE || after == NONE {
        before.min(after)
    } else if priority(before) > priority(after) {
        nodes[before].links.next = join(nodes, nodes[before].links.next, after);
        before
    } else {
        nodes[after].links.previous = join(nodes, before, nodes[after].links.previous);
        after
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Node, Slot, Table, Tree, some};

    fn depth(nodes: &Table<Node>, root: Option<Slot>) -> u32 {
        root.map_or(0, |root| {
            let links = nodes[root].links;
            1 + depth(nodes, links.previous()).max(depth(nodes, links.next()))
        })
    }

    #[test]
    fn a_tree_lists_what_a_sorted_set_does() {
        let (mut tree, mut nodes, mut set) = (Tree::default(), Table::default(), BTreeSet::new());
        nodes.put(199, Node::default());
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let slot = rng.u32(..200);
            if set.remove(&(nodes[slot].key, slot)) {
                tree.remove(&mut nodes, slot);
            } else {
                nodes[slot].key = rng.u64(..50);
                set.insert((nodes[slot].key, slot));
                tree.insert(&mut nodes, slot);
            }
            assert!(tree.iter(&nodes).eq(set.iter().map(|&(_, slot)| slot)));
        }
    }

    #[test]
    fn slots_that_come_in_their_order_make_a_shallow_tree() {
        for stride in [1, 2, 7, 64] {
            let (mut tree, mut nodes) = (Tree::default(), Table::default());
            for slot in (0..10_000).map(|number| number * stride) {
                nodes.put(slot, Node { key: slot.into(), ..Node::default() });
                tree.insert(&mut nodes, slot);
            }
            assert!(depth(&nodes, some(tree.root)) < 45, "a stride of {stride}");
        }
    }
}
