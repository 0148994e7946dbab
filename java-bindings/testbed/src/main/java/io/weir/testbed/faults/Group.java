package io.weir.testbed.faults;

import java.util.List;

/** A consumer group, with how many consumers it has and what has reached them. */
record Group(String name, boolean tableModel, List<Topic> topics, int size, Deliveries deliveries) {
  Group(String name, boolean tableModel, List<Topic> topics, int size) {
    this(name, tableModel, topics, size, new Deliveries());
  }
}
