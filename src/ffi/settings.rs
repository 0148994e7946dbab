//! Settings by name.

use std::ffi::c_char;

use super::errors::entry;
use super::pointers::{self, ListOut, text_array};
use super::{weir_group, weir_result, weir_topic_id};
use crate::boundary::with_group;
use crate::{Scope, SettingValue, TopicId};

/// Room for each text of a weir_setting, and its NUL.
pub const WEIR_SETTING_CAPACITY: usize = 256;

/// A setting and its value in a group or topic.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct weir_setting {
    /// Such as "lease-ms".
    pub name: [c_char; WEIR_SETTING_CAPACITY],
    /// As weir_group_configure() takes it. A time is in milliseconds.
    pub value: [c_char; WEIR_SETTING_CAPACITY],
    /// The value in a group that does not set it.
    pub default_value: [c_char; WEIR_SETTING_CAPACITY],
    /// The values that it takes, in words.
    pub range: [c_char; WEIR_SETTING_CAPACITY],
    /// One sentence on what it does.
    pub doc: [c_char; WEIR_SETTING_CAPACITY],
    /// 1 if a topic may have a value of its own.
    pub per_topic: i64,
    /// 1 if this value is a topic's own, and so does not follow the group's.
    pub set_for_topic: i64,
}

impl weir_setting {
    fn of(SettingValue { setting, value, set_for_topic }: SettingValue) -> Self {
        Self {
            name: text_array(setting.name),
            value: text_array(&value),
            default_value: text_array(&setting.default_value()),
            range: text_array(&setting.range()),
            doc: text_array(setting.doc),
            per_topic: (setting.scope == Scope::Topic).into(),
            set_for_topic: set_for_topic.into(),
        }
    }
}

/// Sets a setting by its name while the group runs, for every topic that has no value of its own.
/// The value is text as people type it, such as "30s", "10 min" or "TRUE"; NULL goes back to the
/// library's default. A lease, backoff or timeout that is running keeps its length. An unknown name
/// or a bad value is WEIR_ERROR_INVALID_ARGUMENT, and the message gives the nearest name or the range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_configure(
    group: weir_group,
    name: *const c_char,
    value: *const c_char,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, value) =
            unsafe { (pointers::name("name", name)?, pointers::optional_name("value", value)?) };
        with_group(group, |group| group.configure(name, value))
    })
}

/// As weir_group_configure(), for one topic. With NULL the topic follows the group again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_configure(
    group: weir_group,
    topic: weir_topic_id,
    name: *const c_char,
    value: *const c_char,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, value) =
            unsafe { (pointers::name("name", name)?, pointers::optional_name("value", value)?) };
        with_group(group, |group| group.configure_topic(TopicId::from_raw(topic), name, value))
    })
}

/// Lists every setting, with the group's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_list_settings(
    group: weir_group,
    settings_out: *mut weir_setting,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(settings_out, capacity, count_out) }?;
        out.set(with_group(group, |group| Ok(group.settings()))?.into_iter().map(weir_setting::of));
        Ok(())
    })
}

/// Lists every setting, with the value that holds for this topic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_list_settings(
    group: weir_group,
    topic: weir_topic_id,
    settings_out: *mut weir_setting,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(settings_out, capacity, count_out) }?;
        let settings = with_group(group, |group| group.topic_settings(TopicId::from_raw(topic)))?;
        out.set(settings.into_iter().map(weir_setting::of));
        Ok(())
    })
}
