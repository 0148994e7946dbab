package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.Group;
import io.weir.iotdb.support.Log;

/** One Region of one subscription, and what its parts work with. */
final class Place {
  final Group group;
  final String topic;
  final String region;
  final RegionQueue queue;
  final Room room;

  /** For the log. */
  final String label;

  Place(Group group, String topic, RegionQueue queue, Room room) {
    this.group = group;
    this.topic = topic;
    this.region = queue.region();
    this.queue = queue;
    this.room = room;
    this.label = "group " + Log.quote(group.name()) + ": " + region + " of " + Log.quote(topic);
  }
}
