//! What a group allocates, by a counting allocator, and what happens at its limits. The tests that
//! need gigabytes or minutes are ignored here and run by `make soak`.

#[path = "../support/backlog.rs"]
mod backlog;
#[cfg(target_os = "linux")]
mod cap;
mod churn;
mod footprint;
mod growth;
mod keys;
mod limits;
mod steady;

use weir::{
    Budget, Config, ConsumerId, Group, Mode, QueueId, Request, Storage, TopicId, TopicSetId,
};

/// The bytes that the work leaves allocated.
fn retained(work: impl FnOnce()) -> i64 {
    allocation_counter::measure(work).bytes_current
}

fn new_group() -> Group {
    Group::new(Config::default()).unwrap()
}

/// Adds a topic whose Regions are named as IoTDB's are.
fn add_topic(group: &mut Group, name: &str, kind: (Mode, Storage), regions: usize) -> TopicId {
    let topic = group.add_topic(name, kind.0, kind.1).unwrap();
    let names: Vec<String> = (0..regions).map(|number| format!("DataRegion[{number}]")).collect();
    group.add_queues(topic, &names.iter().map(String::as_str).collect::<Vec<&str>>()).unwrap();
    topic
}

fn add_consumers(group: &mut Group, count: usize) -> Vec<ConsumerId> {
    (0..count).map(|number| group.add_consumer(&format!("consumer-{number}")).unwrap()).collect()
}

fn request(consumer: ConsumerId, topics: TopicSetId) -> Request {
    Request { consumer, topics, budget: Budget::new(u64::MAX) }
}

/// A group with one topic of built-in queues, and a request for it.
fn built_in(mode: Mode, regions: usize) -> (Group, Vec<QueueId>, Request) {
    let mut group = new_group();
    let topic = add_topic(&mut group, "t", (mode, Storage::BuiltIn), regions);
    let request = request(group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    let queues = group.queues().collect();
    (group, queues, request)
}

/// Returns how many events there were.
fn poll_and_ack(group: &mut Group, request: &Request, now_ms: u64) -> usize {
    let deliveries = group.poll(request, now_ms).unwrap().deliveries.to_vec();
    deliveries.iter().filter(|delivery| group.ack(delivery.token, now_ms).is_accepted()).count()
}
