//! Settings by name.

use super::env::{Bytes, Jvm, Records};
use crate::boundary::with_group;
use crate::{Result, TopicId};

fn read(jvm: Jvm, name: Bytes, value: Bytes) -> Result<(String, Option<String>)> {
    Ok((jvm.read_text(name)?, (!value.is_null()).then(|| jvm.read_text(value)).transpose()?))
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

    fn settings(jvm, group: u64) -> Records {
        jvm.new_records(&with_group(group, |group| Ok(group.settings()))?)
    }

    fn topicSettings(jvm, group: u64, topic: TopicId) -> Records {
        jvm.new_records(&with_group(group, |group| group.topic_settings(topic))?)
    }
}
