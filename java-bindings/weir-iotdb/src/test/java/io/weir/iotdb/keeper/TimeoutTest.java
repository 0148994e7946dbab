package io.weir.iotdb.keeper;

import static io.weir.iotdb.keeper.ModelCluster.EXPIRY_MS;
import static io.weir.iotdb.keeper.ModelCluster.GROUP;
import static io.weir.iotdb.keeper.ModelCluster.TIMEOUT_MS;
import static io.weir.iotdb.keeper.ModelCluster.caller;
import static io.weir.iotdb.keeper.ModelCluster.set;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.keeper.ModelCluster.Node;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import org.junit.jupiter.api.Test;

class TimeoutTest {
  private static final long PAST_MS = TIMEOUT_MS + 5000;

  private final ModelCluster cluster = new ModelCluster();
  private final Node node = cluster.start(1);
  private final Node other = cluster.start(2);

  @Test
  void aConsumerThatAnyNodeHearsStaysUntilNoneDoes() throws IOException {
    node.open("a", "wal");
    cluster.pass(3 * PAST_MS, () -> other.known.heard(caller("a", "1")));
    cluster.pass(TIMEOUT_MS - 1000);
    assertEquals(set("wal"), cluster.topicsOf("a"));
    cluster.pass(5000);
    assertFalse(cluster.consumers.containsKey("a"));
    assertEquals(set("wal"), cluster.subscribed());
  }

  @Test
  void theTimeForWhichTheNodesWereFrozenDoesNotCount() throws IOException {
    node.open("a", "wal");
    cluster.clock.advanceMs(10 * TIMEOUT_MS);
    cluster.pass(TIMEOUT_MS / 2);
    assertEquals(set("wal"), cluster.topicsOf("a"));
  }

  @Test
  void norDoesTheTimeThatANodeTakesToStart() throws IOException {
    node.open("a", "wal");
    Node restarted = cluster.start(2);
    restarted.starting = true;
    cluster.pass(3 * PAST_MS);
    restarted.starting = false;
    cluster.pass(TIMEOUT_MS - 1000);
    assertEquals(set("wal"), cluster.topicsOf("a"));
    cluster.pass(5000);
    assertEquals(set(), cluster.topicsOf("a"));
  }

  @Test
  void nobodyGoesWhileANodeIsDown() throws IOException {
    node.open("a", "wal");
    other.frozen = true;
    cluster.pass(3 * PAST_MS);
    assertEquals(set("wal"), cluster.topicsOf("a"));
  }

  @Test
  void aConsumerThatNoNodeHasEverHeardGoes() throws IOException {
    node.open("a", "wal");
    cluster.start(1);
    cluster.start(2);
    cluster.pass(PAST_MS);
    assertTrue(cluster.record().isUnattended("wal"));
  }

  @Test
  void oneThatReturnsAfterRestartsHasAllItsTopicsAgain() throws IOException {
    node.open("a", "wal", "pipe", "snapshot");
    cluster.pass(PAST_MS);
    assertEquals(set("wal", "pipe"), cluster.subscribed());
    cluster.start(1);
    cluster.start(2).request("a", "1");
    assertEquals(set("wal", "pipe", "snapshot"), cluster.topicsOf("a"));
    assertEquals(Collections.emptyList(), cluster.record().notes());
  }

  @Test
  void soHasOneThatWasHeardInTheMiddleOfItsTimeout() throws IOException {
    node.open("a", "wal", "pipe");
    cluster.meanwhile =
        () -> cluster.meanwhile = () -> assertDoesNotThrow(() -> other.request("a", "1"));
    cluster.pass(PAST_MS);
    assertEquals(set(), cluster.topicsOf("a"));
    cluster.start(2).request("a", "1");
    assertEquals(set("wal", "pipe"), cluster.topicsOf("a"));
  }

  @Test
  void aTimeoutThatBreaksOffLeavesNothingBehind() throws IOException {
    node.open("a", "wal");
    cluster.failFrom = cluster.changes + 1;
    cluster.pass(PAST_MS);
    assertEquals(1, cluster.record().notes().size());
    cluster.failFrom = Integer.MAX_VALUE;
    cluster.pass(5000, () -> assertDoesNotThrow(() -> other.request("a", "1")));
    assertEquals(Collections.emptyList(), cluster.record().notes());
    assertEquals(set("wal"), cluster.topicsOf("a"));
  }

  @Test
  void aNewProgramUnderItsIdDoesNot() throws IOException {
    node.open("a", "wal");
    cluster.pass(PAST_MS);
    node.request("a", "2");
    assertEquals(set(), cluster.topicsOf("a"));
  }

  @Test
  void itIsSubscribedAnewAfterAnExpiryAndNotAfterAUsersEnd() throws IOException {
    node.open("a", "wal", "pipe");
    cluster.pass(PAST_MS);
    node.keeper.end(GROUP, "pipe");
    cluster.pass(2 * EXPIRY_MS);
    assertEquals(set(), cluster.subscribed());
    node.request("a", "1");
    assertEquals(set("wal"), cluster.topicsOf("a"));
  }

  @Test
  void aTimeoutByANodeWithoutTheAgentIsUndoneOnce() throws IOException {
    node.open("b", "wal");
    node.open("a", "wal", "pipe");
    other.request("a", "1");
    cluster.unsubscribe("a", set("wal", "pipe"));
    cluster.remove("a");
    node.request("a", "1");
    assertEquals(set("wal", "pipe"), cluster.topicsOf("a"));

    node.leave("a", "wal");
    other.request("a", "1");
    assertEquals(set("pipe"), cluster.topicsOf("a"));
  }

  @Test
  void soIsOneThatCameBeforeTheKeeper() throws IOException {
    cluster.join("a", new HashMap<>());
    cluster.subscribe("a", set("wal"));
    node.request("a", "1");
    cluster.remove("a");
    assertEquals(set(), cluster.subscribed());
    node.request("a", "1");
    assertEquals(set("wal"), cluster.topicsOf("a"));
  }

  @Test
  void whatIsRememberedOfTheDeadIsBoundedAndEndsWithTheTopic() throws IOException {
    for (int number = 0; number < 150; number++) {
      node.open("c" + number, "wal");
    }
    cluster.pass(PAST_MS);
    assertEquals(100, cluster.record().notes(note -> note.kind == Note.Kind.TIMED_OUT).size());
    cluster.pass(2 * EXPIRY_MS);
    cluster.topics.remove("wal");
    cluster.pass(5000);
    assertEquals(set(), cluster.consumers.keySet());
  }
}
