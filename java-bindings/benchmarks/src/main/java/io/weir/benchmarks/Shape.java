package io.weir.benchmarks;

import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Topics of equal size. An assignment is a list of owners: the first topic's Regions in order, then
 * the second's.
 */
record Shape(int topics, int regionsPerTopic) {
  int regions() {
    return topics * regionsPerTopic;
  }

  static List<String> consumers(int count) {
    return IntStream.range(0, count).mapToObj(n -> "consumer-" + n).toList();
  }

  static String topicName(int topic) {
    return "topic-" + topic;
  }

  static String regionName(int region) {
    return "DataRegion[" + region + "]";
  }

  /** The greatest load less the smallest. Fails if a Region has no owner among the members. */
  static int spread(List<String> owners, List<String> members) {
    check(new HashSet<>(members).containsAll(owners), "a Region has no live owner");
    Map<String, Integer> loads =
        owners.stream().collect(Collectors.toMap(owner -> owner, owner -> 1, Integer::sum));
    IntSummaryStatistics range =
        members.stream().mapToInt(member -> loads.getOrDefault(member, 0)).summaryStatistics();
    return range.getMax() - range.getMin();
  }

  int worstTopicSpread(List<String> owners, List<String> members) {
    return IntStream.range(0, topics)
        .map(
            topic ->
                spread(
                    owners.subList(topic * regionsPerTopic, (topic + 1) * regionsPerTopic),
                    members))
        .max()
        .orElseThrow();
  }

  static long moves(List<String> before, List<String> after) {
    return IntStream.range(0, before.size())
        .filter(n -> !before.get(n).equals(after.get(n)))
        .count();
  }

  static void check(boolean right, String otherwise) {
    if (!right) {
      throw new IllegalStateException("wrong result: " + otherwise);
    }
  }
}
