package org.apache.iotdb.rpc.subscription.payload.poll;

/** Stand-in: which event of which Region. An error's has no writer. */
public record SubscriptionCommitContext(
    int node,
    int reboots,
    String getTopicName,
    String group,
    long getSeekGeneration,
    WriterId getWriterId,
    WriterProgress getWriterProgress)
    implements Comparable<SubscriptionCommitContext> {
  public SubscriptionCommitContext(int node, int reboots, String topic, String group, long id) {
    this(node, reboots, topic, group, 0, null, null);
  }

  public boolean hasWriterProgress() {
    return getWriterProgress != null;
  }

  public boolean isCommittable() {
    return hasWriterProgress();
  }

  public String getRegionId() {
    return hasWriterProgress() ? getWriterId.region() : "";
  }

  public long getCommitId() {
    return hasWriterProgress() ? getWriterProgress.sequence() : -1;
  }

  @Override
  public int compareTo(SubscriptionCommitContext other) {
    return Long.compare(getCommitId(), other.getCommitId());
  }
}
