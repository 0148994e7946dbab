//! Settings by name, for a group and for a topic, while the group runs.

use weir::{Config, ErrorCode, Group, Health, Mode, Reason, Scope, Setting, Storage};

use crate::broker::{AMPLE, Broker};

fn value(group: &Group, name: &str) -> String {
    group.settings().into_iter().find(|one| one.setting.name == name).unwrap().value
}

#[test]
fn values_work_as_people_type_them() {
    let mut group = Group::new(Config::default()).unwrap();
    for (name, typed, shown) in [
        ("lease-ms", "30s", "30000"),
        ("lease-ms", " 10 min\t", "600000"),
        ("lease-ms", "1h 30M", "5400000"),
        ("lease-ms", "1.5 Seconds", "1500"),
        ("lease-ms", "250", "250"),
        ("backoff-ms", "0", "0"),
        ("queue-capacity", "1,000,000", "1000000"),
        ("max-attempts", "Unlimited", "unlimited"),
        ("order", "ROUND_ROBIN", "round-robin"),
        ("report-moves", "TRUE", "true"),
        ("report-moves", " off ", "false"),
    ] {
        group
            .configure(&format!(" {} ", name.to_uppercase().replace('-', "_")), Some(typed))
            .unwrap();
        assert_eq!(value(&group, name), shown, "{typed:?}");
    }
    for setting in Setting::ALL {
        group.configure(setting.name, Some(&value(&group, setting.name))).unwrap();
        group.configure(setting.name, None).unwrap();
    }
    assert_eq!(group.config(), &Config::default());
}

#[test]
fn a_bad_name_or_value_is_refused_with_the_nearest_name_or_the_range() {
    let mut group = Group::new(Config::default()).unwrap();
    let topic = group.add_topic("t", Mode::Shared, Storage::BuiltIn).unwrap();
    let before = format!("{group:?}");
    for (name, typed, help) in [
        ("lease", "1s", "the nearest is lease-ms"),
        ("max-atempts", "3", "the nearest is max-attempts"),
        ("lease-ms", "0", "at least 1 ms"),
        ("lease-ms", "-5", "at least 1 ms"),
        ("lease-ms", "", "at least 1 ms"),
        ("lease-ms", "1,5", "at least 1 ms"),
        ("backoff-ms", "500us", "at least 0 ms"),
        ("lease-ms", "99999999999999999999h", "at least 1 ms"),
        ("max-attempts", "5s", "from 1 to 4294967295, or unlimited"),
        ("max-attempts", "18446744073709551615", "or unlimited"),
        ("queue-capacity", "50000001", "from 1 to 50000000"),
        ("exhausted", "drop", "park or discard"),
    ] {
        for result in
            [group.configure(name, Some(typed)), group.configure_topic(topic, name, Some(typed))]
        {
            let error = result.unwrap_err();
            assert!(
                error.code() == ErrorCode::InvalidArgument && error.to_string().contains(help),
                "{error}"
            );
        }
    }
    for setting in Setting::ALL.iter().filter(|setting| setting.scope == Scope::Group) {
        let error = group.configure_topic(topic, setting.name, None).unwrap_err();
        assert!(error.to_string().contains("whole group"), "{error}");
    }
    assert_eq!(format!("{group:?}"), before);
}

#[test]
fn a_topic_follows_the_group_unless_it_has_its_own_value() {
    let mut group = Group::new(Config::default()).unwrap();
    let shown = |group: &Group, topic| {
        let all = group.topic_settings(topic).unwrap();
        [0, 3].map(|row| (all[row].value.parse::<u64>().unwrap(), all[row].set_for_topic))
    };
    let topic = group.add_topic("t", Mode::Shared, Storage::BuiltIn).unwrap();
    group.configure_topic(topic, "lease-ms", Some("5")).unwrap();
    group.configure("lease-ms", Some("7")).unwrap();
    group.configure("backoff-ms", Some("9")).unwrap();
    assert_eq!(shown(&group, topic), [(5, true), (9, false)]);
    group.configure_topic(topic, "lease-ms", None).unwrap();
    group.configure_topic(topic, "backoff-ms", Some("1")).unwrap();
    assert_eq!(shown(&group, topic), [(7, false), (1, true)]);

    group.remove_topic(topic).unwrap();
    let successor = group.add_topic("t", Mode::Shared, Storage::BuiltIn).unwrap();
    assert_eq!(shown(&group, successor), [(7, false), (9, false)]);
}

#[test]
fn a_new_lease_length_applies_to_the_leases_that_begin_after_it() {
    let mut broker =
        Broker::with(|config| (config.consumer_timeout_ms, config.follow_load) = (u64::MAX, false));
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1, 1]);
    broker.poll("c", AMPLE.with_max_events(1));
    let topic = broker.group.find_topic("t").unwrap();
    broker.group.configure_topic(topic, "lease-ms", Some("20s")).unwrap();
    broker.group.configure_topic(topic, "stall-timeout-ms", Some("10s")).unwrap();
    broker.poll("c", AMPLE);
    assert_eq!(broker.group.next_deadline_ms(), Some(21_000));
    broker.advance(20_000);
    assert_eq!(broker.status(queue).health, Health::Stalled);
    assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), [2]);
    assert_eq!(broker.group.next_deadline_ms(), Some(601_000));
}

#[test]
fn a_new_consumer_timeout_applies_from_each_consumers_next_poll() {
    let mut broker = Broker::with(|config| config.report_moves = false);
    let _: [_; 2] = broker.exclusive(Storage::BuiltIn);
    broker.poll("early", AMPLE);
    broker.group.configure("consumer-timeout-ms", Some("5s")).unwrap();
    broker.poll("late", AMPLE);
    broker.group.configure("report-moves", Some("true")).unwrap();
    broker.group.tick(6_001);
    let notices: Vec<String> = broker.notices().iter().map(ToString::to_string).collect();
    assert_eq!(notices[0], r#"consumer "late" stopped polling and was evicted"#);
    assert!(notices[1].ends_with(r#"to consumer "early""#), "{notices:?}");
    assert_eq!(broker.group.next_deadline_ms(), Some(61_001));
}

#[test]
fn only_an_empty_poll_whose_event_is_about_to_be_ready_should_wait() {
    let mut broker = Broker::new();
    let [waiting, other] = broker.exclusive(Storage::BuiltIn);
    assert_eq!(broker.poll("c", AMPLE).summary.wait_ms, 0);
    broker.group.set_unoffered(waiting, Some(5), 0).unwrap();
    let summary = broker.poll("c", AMPLE).summary;
    assert_eq!((summary.reason, summary.wait_ms), (Reason::NotReady, 100));
    broker.group.configure("max-wait-ms", Some("2s")).unwrap();
    assert_eq!(broker.poll("c", AMPLE).summary.wait_ms, 2_000);
    broker.offer(other, &[1]);
    assert_eq!(broker.poll("c", AMPLE).summary.wait_ms, 0);
}
