//! Settings by name.

use itertools::Itertools;

use super::env::{Bytes, Jvm, Text};
use crate::boundary::with_group;
use crate::{Result, Scope, SettingValue, TopicId};

fn read(jvm: Jvm, name: Bytes, value: Bytes) -> Result<(String, Option<String>)> {
    Ok((jvm.read_text(name)?, (!value.is_null()).then(|| jvm.read_text(value)).transpose()?))
}

/// One line for each setting, with tabs between its fields. No field can hold either.
fn write(jvm: Jvm, settings: &[SettingValue]) -> Result<Text> {
    let line = |SettingValue { setting, value, set_for_topic }: &SettingValue| {
        let (default, range) = (setting.default_value(), setting.range());
        let (name, doc, per_topic) = (setting.name, setting.doc, setting.scope == Scope::Topic);
        format!("{name}\t{value}\t{default}\t{range}\t{doc}\t{per_topic}\t{set_for_topic}")
    };
    jvm.new_text(&settings.iter().map(line).join("\n"))
}

natives! {
    fn configure(jvm, group: u64, name: Bytes, value: Bytes) -> () {
        let (name, value) = read(jvm, name, value)?;
        with_group(group, |group| group.configure(&name, value.as_deref()))
    }

    fn configureTopic(jvm, group: u64, topic: TopicId, name: Bytes, value: Bytes) -> () {
        let (name, value) = read(jvm, name, value)?;
        with_group(group, |group| group.configure_topic(topic, &name, value.as_deref()))
    }

    fn settings(jvm, group: u64) -> Text {
        write(jvm, &with_group(group, |group| Ok(group.settings()))?)
    }

    fn topicSettings(jvm, group: u64, topic: TopicId) -> Text {
        write(jvm, &with_group(group, |group| group.topic_settings(topic))?)
    }
}
