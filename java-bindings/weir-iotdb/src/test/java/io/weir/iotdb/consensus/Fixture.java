package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.weir.QueueStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/** A node with the topic "t", its Region "r1" and two consumers, which must end with no leak. */
abstract class Fixture {
  TestNode node;
  MemoryQueue queue;
  Client ann;
  Client bob;

  void start(String options) {
    start(new TestNode(1, options));
  }

  void start(TestNode started) {
    node = started;
    queue = node.bind("t", "r1");
    ann = new Client(node, "ann");
    bob = new Client(node, "bob");
  }

  @AfterEach
  void theGroupEndsWithItsLastTopicAndFreesAll() {
    assertFalse(node.group().failed());
    node.close();
    assertFalse(node.groups.find(TestNode.GROUP).isPresent());
    assertNothingIsKept();
  }

  void assertNothingIsKept() {
    assertEquals(0, node.room.used());
    assertEquals(0, node.store.memoryBytes());
    assertEquals(0, node.store.diskBytes());
  }

  void assertAllCommitted() {
    assertEquals(queue.writes(), queue.progress());
    assertNothingIsKept();
  }

  QueueStatus status() {
    return node.status("t", "r1");
  }

  @SafeVarargs
  static List<Row> all(List<Row>... parts) {
    List<Row> rows = new ArrayList<>();
    for (List<Row> part : parts) {
      rows.addAll(part);
    }
    return rows;
  }

  static List<Row> of(String device, List<Row> rows) {
    return rows.stream().filter(row -> row.device.equals(device)).collect(Collectors.toList());
  }

  static void assertRows(List<Row> expected, List<Delivery> response) {
    assertEquals(expected, Client.rowsOf(response));
  }

  static void assertNothingFor(Client client) {
    assertEquals(new ArrayList<>(), client.poll());
  }
}
