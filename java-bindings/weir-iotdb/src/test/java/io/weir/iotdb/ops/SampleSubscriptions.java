package io.weir.iotdb.ops;

import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Stands in for a cluster's subscriptions, and prints each change that it is asked for. */
public final class SampleSubscriptions implements Subscriptions {
  private final List<Subscription> all = new CopyOnWriteArrayList<>();

  public static SampleSubscriptions of(SampleGroups groups) {
    SampleSubscriptions sample = new SampleSubscriptions();
    groups.all.keepIn(sample);
    return sample;
  }

  /** The group has the consumer "ann". Only the topic "orders" is incremental. */
  public void attended(String group, String topic) {
    put(group, topic, Collections.singletonList("ann"), OptionalLong.empty(), OptionalLong.empty());
  }

  /** Null stands for an expiry of never. */
  public void unattended(String group, long forMs, Long expiresInMs) {
    OptionalLong expiry = expiresInMs == null ? OptionalLong.empty() : OptionalLong.of(expiresInMs);
    put(group, "orders", Collections.emptyList(), OptionalLong.of(forMs), expiry);
  }

  private void put(
      String group, String topic, List<String> consumers, OptionalLong ms, OptionalLong expiry) {
    remove(group, topic);
    all.add(new Subscription(group, topic, topic.equals("orders"), consumers, ms, expiry));
  }

  private void remove(String group, String topic) {
    all.removeIf(one -> one.group().equals(group) && one.topic().equals(topic));
  }

  @Override
  public List<Subscription> all() {
    return new ArrayList<>(all);
  }

  @Override
  public TimeUnit timestampPrecision() {
    return TimeUnit.MICROSECONDS;
  }

  @Override
  public void end(String group, String topic) throws IOException {
    if (group.equals("cut-off")) {
      throw new IOException("no ConfigNode answers");
    }
    System.out.println("CHANGE: end " + group);
    remove(group, topic);
  }

  @Override
  public void replay(String group, String topic, long from) {
    System.out.println("CHANGE: replay " + group + " from " + from);
  }
}
