package io.weir.iotdb.cli;

import io.weir.iotdb.ops.report.Filter;
import picocli.CommandLine.Option;

/** The options that choose queues. */
final class QueueOptions {
  @Option(names = "--group", paramLabel = "GROUP", description = "Only this consumer group.")
  String group;

  @Option(names = "--topic", paramLabel = "TOPIC", description = "Only this topic.")
  String topic;

  @Option(
      names = "--region",
      paramLabel = "REGION",
      description = "Only this Region: its name, or just its number.")
  String region;

  Filter filter(String consumer) {
    return new Filter(group, topic, region, consumer);
  }
}
