package io.weir;

import java.nio.ByteBuffer;

/** The native methods. {@code src/jni/records.rs} gives the layout of each {@code long[]}. */
final class Native {
  static final int ABI_VERSION = 2;

  /** An absent count, size or time; as a time argument, "read your own clock". */
  static final long NONE = -1;

  // How to settle a delivery.
  static final int ACK = 0;
  static final int NACK = 1;
  static final int HAND_BACK = 2;
  static final int RENEW = 3;

  // What a step of a poll gives, if not the index of the queue to visit. Any other negative number
  // means that the event must go back.
  static final int FINISHED = -1;
  static final int NEEDS_ROOM = -2;
  static final int DISCARD = -5;

  private Native() {}

  static native int abiVersion();

  static native long nowMillis();

  static native String version();

  static native void declareRecords(int report, int summary, int delivery, int parked);

  static native void configure(long group, byte[] name, byte[] valueOrNull);

  static native void configureTopic(long group, long topic, byte[] name, byte[] valueOrNull);

  static native String settings(long group);

  static native String topicSettings(long group, long topic);

  static native long[] defaultOptions();

  static native long open(long[] options);

  static native void close(long group);

  static native void forcePanic(long group);

  static native void tick(long group, long now);

  static native long nextDeadline(long group);

  static native long addTopic(long group, byte[] name, boolean shared, boolean host);

  static native long findTopic(long group, byte[] name);

  static native void removeTopic(long group, long topic);

  static native long[] addQueues(long group, long topic, byte[] nulTerminatedRegions);

  static native long findQueue(long group, long topic, byte[] region);

  static native void removeQueue(long group, long queue);

  static native void setActive(long group, long queue, boolean active);

  static native void setLastOwner(long group, long now, long queue, byte[] name);

  static native void setLeaders(long group, long topic, int localNode, long[] nodesAndCounts);

  static native long topicSet(long group, long[] topics);

  static native void releaseTopicSet(long group, long topics);

  static native long addConsumer(long group, byte[] name);

  static native long findConsumer(long group, byte[] name);

  static native void join(long group, long now, long[] consumers, long topics);

  static native void keepAlive(long group, long now, long consumer, long topic);

  static native void leave(long group, long now, long consumer);

  static native void evict(long group, long now, long consumer);

  static native void release(long group, long now, long consumer, boolean failed);

  static native void unsubscribe(long group, long now, long consumer, long topic);

  static native String forgetIdleConsumer(long group);

  static native long nextWoken(long group, long now);

  static native long acknowledgeLosses(long group);

  static native void pollAtOnce(
      long group,
      long now,
      long consumer,
      long topics,
      long bytes,
      long hardLimit,
      int maxEvents,
      int maxBuiltIn,
      boolean onePerRegion,
      long scratch);

  static native void offer(long group, long now, long queue, long[] events, int count);

  static native void offerLast(
      long group, long now, long queue, long id, long size, long entries, long timestamp);

  static native void offerFirst(
      long group, long now, long queue, long id, long size, long entries, long timestamp);

  static native void offerNext(
      long group, long now, long queue, long id, long size, long entries, long timestamp);

  static native void setUnoffered(long group, long now, long queue, long entries);

  static native int settle(long group, long now, int how, long[] tokens, int count);

  static native long ackOne(long group, long now, long token, long scratch);

  /** No longer called from here. The library keeps it for the first release's jar. */
  static native boolean ack(long group, long now, long token, long[] queueAndEvent);

  static native boolean handBackResized(long group, long now, long token, long size);

  static native void seek(long group, long queue);

  static native long[] frontier(long group, long queue);

  static native long[] parked(long group, long queue);

  static native void retry(long group, long now, long queue, long event);

  static native void discard(long group, long now, long queue, long event);

  static native long nineTenthsOf(long limit);

  static native void poll(
      long group,
      long now,
      long consumer,
      long topics,
      long bytes,
      long hardLimit,
      int maxEvents,
      int maxBuiltIn,
      boolean onePerRegion,
      long[] out);

  static native long beginPoll(
      long group,
      long now,
      long consumer,
      long topics,
      long bytes,
      long hardLimit,
      int maxEvents,
      int maxBuiltIn,
      boolean onePerRegion,
      long scratch);

  static native long address(ByteBuffer direct);

  static native void pollQueues(long group, long poll, long scratch);

  static native int planPoll(long group, long poll, int reports, long scratch);

  static native int nextQueue(long group, long poll, long scratch);

  static native int admit(long group, long poll, long event, long size, int failed, long scratch);

  static native boolean trySend(long group, long poll);

  /** No longer called from here. The library keeps it for the first release's jar. */
  static native void sendAnyway(long group, long poll);

  static native void cancelPoll(long group, long poll);

  static native void report(long group, long now, long queue, long[] report);

  static native void committed(long group, long queue, long event);

  static native void handedBack(long group, long queue);

  static native long[] topics(long group);

  static native long[] queues(long group);

  static native long[] consumers(long group);

  static native long[] owned(long group, long consumer);

  static native long[] subscribed(long group, long consumer);

  static native long[] owners(long group, long[] queues);

  static native String topicName(long group, long topic);

  static native long[] queueStatus(long group, long now, long queue, String[] texts);

  static native long[] totals(long group, long now);

  static native long[] topicTotals(long group, long now, long topic);

  static native void reportLoss(long group, long queue, long cause, long entries);

  static native long[] consumerStatus(long group, long now, long consumer, String[] texts);

  static native String explain(long group, long now, long consumer);

  static native long[] counters(long group);

  static native long[] nextNotice(long group, String[] texts);
}
