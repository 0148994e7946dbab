package io.weir.iotdb.broker;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The cluster's subscriptions, which outlive their consumers, and what an operator does to them.
 */
public interface Subscriptions {
  /**
   * Also those with no Region here. Each reading of the status asks, so this makes no remote call.
   */
  List<Subscription> all();

  /** The unit of the database's timestamps. */
  TimeUnit timestampPrecision();

  /**
   * Ends a subscription on all nodes, with its backlog, which is not counted as lost.
   *
   * @throws IOException with the cause in words for the operator
   */
  void end(String group, String topic) throws IOException;

  /**
   * Has all nodes send an incremental topic's stored rows again, and then go on with new ones.
   *
   * @param from the least timestamp of a row to send; {@link Long#MIN_VALUE} for all
   * @throws IOException with the cause in words for the operator
   */
  void replay(String group, String topic, long from) throws IOException;
}
