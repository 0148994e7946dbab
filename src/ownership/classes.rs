//! Classes, and each topic's list of them.
//!
//! The lists run through the classes themselves. So a class of many topics comes and goes in one
//! step for each, and no topic has a table that must grow when memory is short.

use std::collections::BTreeMap;
use std::iter::successors;
use std::sync::Arc;

use super::{MaybeSlot, Ownership};
use crate::collections::{List, Slot};

#[derive(Debug, Default)]
pub(super) struct Class {
    pub topics: Arc<[Slot]>,
    /// For each topic, the class before this one in its list and the class after.
    links: Box<[(Link, Link)]>,
    pub size: u32,
    /// Its size as its topics know it.
    pub counted: u32,
    pub by_total: BTreeMap<u32, List>,
}

/// A class, and where the list's topic is among its own.
#[derive(Debug, Default, Clone, Copy)]
struct Link {
    class: MaybeSlot,
    index: u32,
}

/// One topic's classes, the oldest first.
#[derive(Debug, Default)]
pub(super) struct ClassList {
    first: Link,
    last: Link,
    pub len: usize,
}

impl Ownership {
    pub(super) fn classes_of(&self, topic: Slot) -> impl Iterator<Item = Slot> {
        let next = |link: &Link| Some(self.classes[link.class.get()?].links[link.index as usize].1);
        successors(Some(self.topics[topic].classes.first), next).map_while(|link| link.class.get())
    }

    pub(super) fn class_for(&mut self, topics: &[Slot]) -> Slot {
        if let Some(&class) = self.class_by_topics.get(topics) {
            return class;
        }
        let class = MaybeSlot::of(Some(self.classes.next_slot()));
        let links = topics.iter().enumerate().map(|(index, &topic)| {
            let link = Link { class, index: index as u32 };
            let list = &mut self.topics[topic].classes;
            let before = std::mem::replace(&mut list.last, link);
            list.len += 1;
            *self.link_after(before, topic) = link;
            (before, Link::default())
        });
        let (links, topics) = (links.collect(), Arc::<[Slot]>::from(topics));
        let by_total = BTreeMap::new();
        let class = Class { topics: topics.clone(), links, size: 0, counted: 0, by_total };
        let class = self.classes.insert(class);
        self.class_by_topics.insert(topics, class);
        class
    }

    pub(super) fn drop_class(&mut self, class: Slot) {
        let Class { topics, links, .. } = self.classes.remove(class);
        for (&topic, &(before, after)) in topics.iter().zip(&links) {
            *self.link_after(before, topic) = after;
            let list = &mut self.topics[topic].classes;
            list.len -= 1;
            match after.class.get() {
                Some(class) => self.classes[class].links[after.index as usize].0 = before,
                None => list.last = before,
            }
        }
        self.class_by_topics.remove(&topics);
    }

    /// After no class comes the topic's first.
    fn link_after(&mut self, before: Link, topic: Slot) -> &mut Link {
        match before.class.get() {
            Some(class) => &mut self.classes[class].links[before.index as usize].1,
            None => &mut self.topics[topic].classes.first,
        }
    }
}
