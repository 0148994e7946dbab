package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A consumer of the topic "t". */
final class Client {
  final String name;

  private final TestNode node;
  private final long frameBytes;

  Client(TestNode node, String name) {
    this(node, name, TestNode.FRAME);
  }

  Client(TestNode node, String name, long frameBytes) {
    this.node = node;
    this.name = name;
    this.frameBytes = frameBytes;
  }

  static List<Row> rowsOf(List<Delivery> messages) {
    return messages.stream().flatMap(one -> one.rows.stream()).collect(Collectors.toList());
  }

  List<Delivery> poll() {
    List<Delivery> response =
        node.poll(name, frameBytes).stream().map(Delivery.class::cast).collect(Collectors.toList());
    long bytes = response.stream().mapToLong(Delivery::bytes).sum();
    assertTrue(bytes < frameBytes, () -> bytes + " bytes for a frame of " + frameBytes);
    return response;
  }

  void answer(List<Delivery> messages, Answer answer) {
    List<Receipt> receipts =
        messages.stream()
            .filter(message -> !message.isWatermark())
            .map(message -> new Receipt(message.queue.region(), message.id))
            .collect(Collectors.toList());
    node.topic("t").answered(name, receipts, answer);
  }

  void commit(List<Delivery> messages) {
    answer(messages, Answer.COMMIT);
  }

  void nack(List<Delivery> messages) {
    answer(messages, Answer.NACK);
  }

  /** Polls once, and commits. */
  List<Row> consume() {
    return push(row -> false);
  }

  /**
   * One round of a push consumer, whose listener fails each message that has such a row. It commits
   * the others first. Returns their rows.
   */
  List<Row> push(Predicate<Row> isBad) {
    List<Delivery> good = new ArrayList<>();
    List<Delivery> bad = new ArrayList<>();
    poll().forEach(message -> (message.rows.stream().anyMatch(isBad) ? bad : good).add(message));
    commit(good);
    nack(bad);
    return rowsOf(good);
  }

  /** Ten such rounds, with more than the longest backoff between them. */
  List<Row> pushAWhile(Predicate<Row> isBad) {
    List<Row> rows = new ArrayList<>();
    for (int round = 0; round < 10; round++) {
      rows.addAll(push(isBad));
      node.pass(40_000);
    }
    return rows;
  }

  /** Consumes until a poll is empty. */
  List<Row> drain() {
    List<Row> rows = new ArrayList<>();
    for (List<Row> more = consume(); !more.isEmpty(); more = consume()) {
      rows.addAll(more);
    }
    return rows;
  }
}
