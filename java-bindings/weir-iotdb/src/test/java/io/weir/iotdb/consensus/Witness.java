package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Checks what all consumers together do with one Region's rows, from a seek or a change of leader
 * until the next.
 */
final class Witness {
  private final MemoryQueue queue;
  private final long generation;
  private final int firstWrite;
  private final Set<Row> sent = new HashSet<>();
  private final Set<Row> seen = new HashSet<>();
  private final Set<Row> committed = new HashSet<>();
  private final Map<String, Row> newest = new HashMap<>();
  private final Map<String, Row> lastWorked = new HashMap<>();
  private final Queue<Row> unsent = new ArrayDeque<>();

  /** For each device, the rows that no listener has been given. */
  private final Map<String, Queue<Row>> unseen = new HashMap<>();

  /** For each device, the rows that have yet to succeed in their turn. */
  private final Map<String, Queue<Row>> owed = new HashMap<>();

  Witness(MemoryQueue queue) {
    this.queue = queue;
    this.generation = queue.generation();
    this.firstWrite = queue.progress();
    written(queue.rows);
    queue.onCommit =
        event -> assertTrue(committed.containsAll(event.rows), () -> "early: " + event.rows);
  }

  void written(List<Row> rows) {
    for (Row row : rows) {
      if (row.write >= firstWrite) {
        unsent.add(row);
        newest.put(row.device, row);
        unseen.computeIfAbsent(row.device, any -> new ArrayDeque<>()).add(row);
        owed.computeIfAbsent(row.device, any -> new ArrayDeque<>()).add(row);
      }
    }
  }

  boolean concerns(Delivery message) {
    return message.queue.equals(queue) && message.generation == generation;
  }

  void received(List<Delivery> response) {
    response.stream().filter(this::concerns).forEach(message -> sent.addAll(message.rows));
    while (sent.contains(unsent.peek())) {
      unsent.remove();
    }
    for (Delivery message : response) {
      assertTrue(
          !concerns(message) || unsent.isEmpty() || message.writesSent <= unsent.peek().write,
          () -> message + " tells of write " + message.writesSent + " before " + unsent.peek());
    }
  }

  void worked(Delivery message, boolean succeeded) {
    for (Row row : message.rows) {
      if (seen.add(row)) {
        assertEquals(unseen.get(row.device).remove(), row, "a row came before its turn");
      }
      if (succeeded) {
        lastWorked.put(row.device, row);
        if (row.equals(owed.get(row.device).peek())) {
          owed.get(row.device).remove();
        }
      }
    }
  }

  void committed(Delivery message) {
    committed.addAll(message.rows);
  }

  boolean isThrough() {
    return queue.progress() == queue.writes();
  }

  void assertEachDevicePassedInOrder() {
    owed.values().forEach(rows -> assertTrue(rows.isEmpty(), () -> "never in turn: " + rows));
    assertEquals(newest, lastWorked);
  }
}
