//! The cases of rule L6.

use weir::LossCause::{Migration, Retention, Unreadable};
use weir::{Losses, Storage};

use crate::broker::{BOTH_HOSTS, Broker};

#[test]
fn a_loss_is_counted_by_its_cause_and_announced() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue, other] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        for (cause, entries) in
            [(Retention, Some(24_154)), (Migration, None), (Unreadable, Some(1))]
        {
            broker.group.report_loss(queue, cause, entries).unwrap();
        }
        broker.group.report_loss(other, Retention, Some(0)).unwrap();

        let (status, losses) = (broker.status(queue), broker.status(queue).losses);
        assert_eq!((losses.reports, losses.uncounted, losses.last_cause), (3, 1, Some(Unreadable)));
        assert_eq!((losses.entries(), losses.entries_by(Retention)), (24_155, 24_154));
        assert_eq!((status.lag, broker.status(other).losses), (Some(1), Losses::default()));
        assert_eq!(
            broker.notices().iter().map(ToString::to_string).collect::<Vec<String>>(),
            [
                r#"Region "r0" of topic "t" lost 24154 entries (cause: retention)"#,
                r#"Region "r0" of topic "t" lost an unknown number of entries (cause: migration)"#,
                r#"Region "r0" of topic "t" lost 1 entry (cause: unreadable)"#,
            ]
        );
    }
}

#[test]
fn totals_of_losses_outlive_their_queue_and_topic() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    let group = &mut broker.group;
    let topic = group.find_topic("t").unwrap();
    group.set_active(queue, false).unwrap();
    group.report_loss(queue, Migration, Some(100)).unwrap();
    group.seek(queue).unwrap();
    assert_eq!(group.queue_status(queue, 0).unwrap().losses.entries(), 100);

    group.remove_queue(queue).unwrap();
    let successor = group.add_queue(topic, "r0").unwrap();
    assert_eq!(group.queue_status(successor, 0).unwrap().losses.reports, 0);
    assert_eq!(group.topic_totals(topic, 0).unwrap().losses.entries_by(Migration), 100);

    group.remove_topic(topic).unwrap();
    assert_eq!(group.totals(0).losses.entries_by(Migration), 100);
}

#[test]
fn losses_saturate() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    for cause in [Retention, Retention, Migration] {
        broker.group.report_loss(queue, cause, Some(u64::MAX)).unwrap();
    }
    assert_eq!(broker.group.totals(0).losses.entries(), u64::MAX);
}

#[test]
fn acknowledging_losses_keeps_their_count() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    broker.group.report_loss(queue, Retention, Some(7)).unwrap();
    broker.group.report_loss(queue, Retention, None).unwrap();
    assert_eq!([broker.group.acknowledge_losses(), broker.group.acknowledge_losses()], [2, 0]);
    broker.group.report_loss(queue, Migration, Some(1)).unwrap();
    let topic = broker.group.find_topic("t").unwrap();
    let of_topic = broker.group.topic_totals(topic, 0).unwrap().losses;
    for losses in [broker.status(queue).losses, of_topic, broker.group.totals(0).losses] {
        assert_eq!((losses.reports, losses.entries(), losses.unacknowledged), (3, 8, 1));
    }
}
