//! A node catching up with the cluster's topics, Regions and leaders, one call at a time.

use weir::{Leader, Mode, Scope, Setting, Storage};

use super::Node;
use crate::action::SETTINGS;
use crate::model::{Queue, Topic};
use crate::{CONSUMERS, NODES, REGIONS, TOPICS};

/// A topic as the cluster has it.
#[derive(Debug, Clone, Copy)]
pub struct Spec {
    pub mode: Mode,
    pub storage: Storage,
    /// The leader of each Region that exists.
    pub leaders: [Option<usize>; REGIONS],
}

impl Node {
    pub fn learn(&mut self, specs: &[Option<Spec>; TOPICS]) {
        for (number, spec) in specs.iter().enumerate() {
            let known = self.model.topics[number].map(|topic| (topic.mode, topic.storage));
            if known.is_some() && known != spec.map(|spec| (spec.mode, spec.storage)) {
                self.remove_topic(number);
            }
            let Some(spec) = spec else { continue };
            if self.model.topics[number].is_none() {
                let Spec { mode, storage, .. } = *spec;
                let id = self.group.add_topic(&format!("t{number}"), mode, storage).unwrap();
                self.model.topics[number] = Some(Topic {
                    id,
                    mode,
                    storage,
                    led_by: None,
                    own: Default::default(),
                    starts_ms: None,
                    awaits_until_ms: [None; CONSUMERS],
                    suspended: [false; CONSUMERS],
                });
            }
            (0..REGIONS).for_each(|region| self.learn_region(number, region, spec.leaders[region]));
            self.learn_leaders(number, spec);
        }
    }

    pub(super) fn configure(&mut self, topic: Option<usize>, setting: usize, value: Option<u64>) {
        let (name, _, set) = SETTINGS[setting];
        let (topic, value) = match Setting::ALL.iter().find(|row| row.name == name).unwrap().scope {
            Scope::Group => (None, value.or(Some(0))),
            _ => (topic, value),
        };
        for at in 0..self.model.queues.len() {
            let paused = self.model.config_at(at).paused;
            let queue = &mut self.model.queues[at];
            if paused && topic.is_none_or(|topic| topic == queue.topic) {
                queue.work_since_ms = queue.work_since_ms.and(Some(self.model.now_ms));
                queue.failing.iter_mut().for_each(|(_, since_ms)| *since_ms = self.model.now_ms);
            }
        }
        let text = value.map(|value| match name {
            "exhausted" => ["park", "discard"][value as usize].into(),
            "ordering" => ["none", "owner", "strict"][value as usize].into(),
            "handover" => ["commit", "poll"][value as usize].into(),
            "response-target-ms" if value == 0 => "off".into(),
            "response-target-ms" if value >= 60 => "auto".into(),
            _ => value.to_string(),
        });
        let Some(topic) = topic else {
            self.group.configure(name, text.as_deref()).unwrap();
            return set(&mut self.model.config, value.unwrap());
        };
        if let Some(topic) = &mut self.model.topics[topic] {
            self.group.configure_topic(topic.id, name, text.as_deref()).unwrap();
            topic.own[setting] = value;
        }
    }

    fn remove_topic(&mut self, number: usize) {
        self.group.remove_topic(self.model.topics[number].take().unwrap().id).unwrap();
        self.model.queues.retain(|queue| queue.topic != number);
        for consumer in 0..CONSUMERS {
            self.model.drop_topics(consumer, |topic| topic == number);
        }
        self.changed();
    }

    fn learn_region(&mut self, number: usize, region: usize, leader: Option<usize>) {
        let queues = &mut self.model.queues;
        let known = queues.iter().position(|queue| (queue.topic, queue.region) == (number, region));
        let (at, leader) = match (known, leader) {
            (None, None) => return,
            (Some(at), None) => {
                self.group.remove_queue(queues.remove(at).id).unwrap();
                return self.changed();
            }
            (Some(at), Some(leader)) => (at, leader),
            (None, Some(leader)) => {
                let topic = self.model.topics[number].unwrap();
                let id = self.group.add_queue(topic.id, &format!("r{region}")).unwrap();
                queues.push(Queue::new(id, number, &topic, region));
                self.changed();
                (self.model.queues.len() - 1, leader)
            }
        };
        let (queue, leads) = (&mut self.model.queues[at], leader == self.model.node);
        self.group.set_active(queue.id, leads).unwrap();
        if std::mem::replace(&mut queue.active, leads) != leads {
            if !leads {
                queue.empty();
                (queue.owner, queue.announced_owner, queue.grace) = (None, None, None);
            }
            self.changed();
        }
    }

    fn learn_leaders(&mut self, number: usize, spec: &Spec) {
        let topic = self.model.topics[number].as_mut().unwrap();
        if topic.mode == Mode::Shared {
            return;
        }
        let led = |node| spec.leaders.iter().filter(|&&leader| leader == Some(node)).count() as u32;
        let led_by: [u32; NODES] = std::array::from_fn(led);
        let leaders: [Leader; NODES] =
            std::array::from_fn(|node| Leader { node: node as u32, regions: led_by[node] });
        self.group.set_leaders(topic.id, self.model.node as u32, &leaders).unwrap();
        if topic.led_by.replace(led_by) != Some(led_by) {
            self.changed();
        }
    }

    fn changed(&mut self) {
        self.model.upheavals = 1;
        self.check();
    }
}
