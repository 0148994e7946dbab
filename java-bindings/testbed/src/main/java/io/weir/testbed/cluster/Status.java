package io.weir.testbed.cluster;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Optional;

/** What the testbed reads of {@code status --json}. Whatever is unknown there is null here. */
public record Status(
    List<Queue> queues,
    List<Topic> topics,
    List<Member> consumers,
    List<Group> groups,
    List<Asked> nodes,
    Report host) {
  /** One Region of a topic. */
  public record Queue(
      String group,
      String topic,
      String region,
      String owner,
      Long lag,
      Long bytes,
      Long lost,
      String status,
      String node,
      @SerializedName("needed_frame_bytes") Long neededFrameBytes) {}

  /** A topic's totals. */
  public record Topic(
      String group,
      String topic,
      Long lag,
      Long lost,
      String status,
      @SerializedName("expires_in_ms") Long expiresInMs) {}

  public record Member(String consumer) {}

  /** A group's counters. */
  public record Group(
      String group,
      Long moves,
      Long failures,
      Long lost,
      @SerializedName("unacknowledged_losses") Long unacknowledgedLosses,
      @SerializedName("backfilled_rows") Long backfilledRows) {}

  /** A node of a view of the cluster, and why it gave no figures. */
  public record Asked(String fault) {}

  /** What the agent makes of its host; {@code check --json} prints the same. */
  public record Report(String release, List<Part> parts) {}

  /** One part of the agent. */
  public record Part(String name, String state, String reason, List<String> misfits) {}

  public static Status of(Node node) {
    return WeirCommand.on(node, "status", "--json").json(Status.class);
  }

  public List<Queue> queues(String topic) {
    return queues.stream().filter(queue -> queue.topic.equals(topic)).toList();
  }

  public Optional<Group> group(String name) {
    return groups.stream().filter(group -> group.group.equals(name)).findAny();
  }
}
