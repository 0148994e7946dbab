//! Changing and reading settings while the group runs.

use super::Group;
use crate::collections::Slot;
use crate::settings::Settings;
use crate::{Config, Result, SettingValue, TopicId, memory};

impl Group {
    /// Sets one of [`Setting::ALL`](crate::Setting::ALL) by its name, for every topic that has no
    /// value of its own. With `None` it goes back to the library's default. A lease, backoff or
    /// timeout that is running keeps its length.
    ///
    /// ```
    /// let mut group = weir::Group::new(weir::Config::default())?;
    /// group.configure("lease-ms", Some("10 min"))?;
    /// assert_eq!(group.config().lease_ms, 600_000);
    /// # Ok::<(), weir::Error>(())
    /// ```
    ///
    /// # Errors
    /// The name is unknown or the value is bad. The message gives the nearest name, or the range.
    pub fn configure(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        self.change_settings(self.topics.slots().collect(), |all| all.set_for_group(name, value))
    }

    /// As [`configure`](Self::configure), for one topic. With `None` it follows the group again.
    ///
    /// # Errors
    /// Likewise; or the topic is unknown, or the setting is one for a whole group.
    pub fn configure_topic(
        &mut self,
        topic: TopicId,
        name: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let topic = self.topics.resolve(topic)?;
        self.change_settings(vec![topic], |all| all.set_for_topic(topic, name, value))
    }

    /// The group's values.
    pub fn config(&self) -> &Config {
        &self.settings.of_group
    }

    /// Every setting, with the group's value.
    pub fn settings(&self) -> Vec<SettingValue> {
        self.settings.list(None)
    }

    /// Every setting, with the value that holds for this topic.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn topic_settings(&self, topic: TopicId) -> Result<Vec<SettingValue>> {
        Ok(self.settings.list(Some(self.topics.resolve(topic)?)))
    }

    /// Makes a change that may concern these topics, and brings their queues in line with it.
    fn change_settings(
        &mut self,
        topics: Vec<Slot>,
        change: impl FnOnce(&mut Settings) -> Result<()>,
    ) -> Result<()> {
        memory::check_for_consumers(0)?;
        let before = topics.iter().map(|&topic| self.settings.of(topic));
        let before = memory::collect(before.map(|config| Ok(config.clone())))?;
        change(&mut self.settings)?;
        self.rights_version += 1;
        for (topic, before) in topics.into_iter().zip(before) {
            if before != *self.settings.of(topic) {
                for queue in self.topics[topic].queues.values().copied().collect::<Vec<Slot>>() {
                    self.note_changed(queue);
                    if before.paused {
                        self.queues[queue].vitals.excuse(self.time.now_ms());
                    }
                }
            }
        }
        Ok(())
    }
}
