//! Three events of 400 bytes and a budget of 1,000: two are delivered, and one waits at no cost.

use weir::{Budget, Config, Event, Group, Mode, Request, Storage};

fn main() -> weir::Result<()> {
    // snippet: poll
    let mut group = Group::new(Config::default())?;
    let topic = group.add_topic("metrics", Mode::Exclusive, Storage::BuiltIn)?;
    let queue = group.add_queue(topic, "region-1")?;
    let consumer = group.add_consumer("worker-1")?;
    let topics = group.topic_set(&[topic])?;

    let now_ms = 0; // the core has no clock of its own
    group.offer(queue, &[1, 2, 3].map(|id| Event::new(id, 400)), now_ms)?;

    let request = Request { consumer, topics, budget: Budget::new(1_000) };
    for delivery in group.poll(&request, now_ms)?.deliveries.to_vec() {
        println!("event {}", delivery.event_id);
        group.ack(delivery.token, now_ms);
    }
    // end snippet

    if let Some(lag) = group.queue_status(queue, now_ms)?.lag {
        println!("lag {lag}");
    }
    Ok(())
}
