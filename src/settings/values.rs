//! The values in force: the group's, and those of the topics that differ.

use std::collections::BTreeSet;

use super::{Config, Scope, Setting};
use crate::collections::{Slot, Table};
use crate::{Error, Result};

/// A setting and its value in a group or topic.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SettingValue {
    /// The setting.
    pub setting: &'static Setting,
    /// Its value, as [`configure`](crate::Group::configure) takes it. A time is in milliseconds.
    pub value: String,
    /// Whether the value is a topic's own, and so does not follow the group's.
    pub set_for_topic: bool,
}

#[derive(Debug)]
pub(crate) struct Settings {
    pub of_group: Config,
    of_topics: Table<Option<Box<TopicSettings>>>,
    /// The leases that topics have of their own, each with its topic.
    own_leases: BTreeSet<(u64, Slot)>,
}

/// A whole copy, so that reading a value is the same for every topic.
#[derive(Debug)]
struct TopicSettings {
    config: Config,
    is_own: [bool; Setting::ALL.len()],
}

impl Settings {
    pub fn new(config: Config) -> Result<Self> {
        config.validate()?;
        Ok(Self { of_group: config, of_topics: Table::default(), own_leases: BTreeSet::new() })
    }

    pub fn of(&self, topic: Slot) -> &Config {
        self.own(topic).map_or(&self.of_group, |own| &own.config)
    }

    /// Of the group and all its topics.
    pub fn shortest_lease_ms(&self) -> u64 {
        let own = self.own_leases.first().map_or(u64::MAX, |&(lease_ms, _)| lease_ms);
        own.min(self.of_group.lease_ms)
    }

    /// With no value, the setting goes back to its default.
    pub fn set_for_group(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let row = Setting::find(name)?;
        let setting = &Setting::ALL[row];
        let number = value.map_or(Ok((setting.get)(&Config::default())), |v| setting.parse(v))?;
        (setting.set)(&mut self.of_group, number);
        for topic in self.of_topics.values_mut().flatten().filter(|topic| !topic.is_own[row]) {
            (setting.set)(&mut topic.config, number);
        }
        Ok(())
    }

    /// With no value, the topic follows the group again.
    pub fn set_for_topic(&mut self, topic: Slot, name: &str, value: Option<&str>) -> Result<()> {
        let row = Setting::find(name)?;
        let setting = &Setting::ALL[row];
        if setting.scope == Scope::Group {
            let name = setting.name;
            return Err(Error::invalid(format!(
                "{name} is set for a whole group, not for a topic"
            )));
        }
        let number = value.map_or(Ok((setting.get)(&self.of_group)), |v| setting.parse(v))?;
        if self.own(topic).is_none() {
            self.of_topics.reserve(topic as usize + 1)?;
            self.of_topics.put(topic, None);
        }
        let own = self.of_topics[topic].get_or_insert_with(|| {
            Box::new(TopicSettings {
                config: self.of_group.clone(),
                is_own: [false; Setting::ALL.len()],
            })
        });
        let is_lease = setting.name == "lease-ms";
        if is_lease {
            self.own_leases.remove(&(own.config.lease_ms, topic));
        }
        own.is_own[row] = value.is_some();
        (setting.set)(&mut own.config, number);
        if is_lease && value.is_some() {
            self.own_leases.insert((number, topic));
        }
        Ok(())
    }

    pub fn remove_topic(&mut self, topic: Slot) {
        if let Some(own) = self.own(topic) {
            self.own_leases.remove(&(own.config.lease_ms, topic));
            self.of_topics[topic] = None;
        }
    }

    pub fn list(&self, topic: Option<Slot>) -> Vec<SettingValue> {
        let own = topic.and_then(|topic| self.own(topic));
        let value = |(row, setting): (usize, &'static Setting)| SettingValue {
            setting,
            value: setting.value_in(own.map_or(&self.of_group, |own| &own.config)),
            set_for_topic: own.is_some_and(|own| own.is_own[row]),
        };
        Setting::ALL.iter().enumerate().map(value).collect()
    }

    fn own(&self, topic: Slot) -> Option<&TopicSettings> {
        self.of_topics.get(topic)?.as_deref()
    }
}
