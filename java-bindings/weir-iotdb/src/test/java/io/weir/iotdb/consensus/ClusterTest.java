package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.broker.Leaders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three nodes that never talk to each other share their leaders out evenly. */
class ClusterTest {
  private final List<TestNode> nodes =
      IntStream.rangeClosed(1, 3).mapToObj(id -> new TestNode(id, "")).collect(Collectors.toList());
  private final Random random = new Random(7);

  @AfterEach
  void close() {
    nodes.forEach(TestNode::close);
  }

  /** Creates a Region in the database that the topic of that name reads. */
  private void create(String database, String region, int leader, Integer... replicas) {
    for (TestNode node : nodes) {
      node.databases.put(region, database);
      if (Arrays.asList(replicas).contains(node.localNodeId())) {
        node.bind(database, region);
      }
      node.announce(region, leader);
    }
  }

  /** Each node sees the consumers join in another order. */
  private void join(int consumers) {
    List<String> names =
        IntStream.range(0, consumers).mapToObj(n -> "c" + n).collect(Collectors.toList());
    for (TestNode node : nodes) {
      Collections.shuffle(names, random);
      node.group().refresh();
      names.forEach(node::poll);
    }
  }

  private List<Integer> loads(String topic) {
    Map<String, Integer> loads = new HashMap<>();
    nodes.forEach(node -> node.addLoads(topic, loads));
    return new ArrayList<>(loads.values());
  }

  @Test
  void twelveConsumersGetOneLeaderEachBeforeAndAfterANodeDies() {
    for (int region = 0; region < 12; region++) {
      create("t", "r" + region, region % 3 + 1, 1, 2, 3);
    }
    join(12);
    assertEquals(Collections.nCopies(12, 1), loads("t"));

    nodes.remove(0).close();
    for (int region = 0; region < 12; region += 3) {
      for (TestNode node : nodes) {
        node.announce("r" + region, region % 2 + 2);
      }
    }
    nodes.forEach(node -> node.poll("c0"));
    assertEquals(Collections.nCopies(12, 1), loads("t"));
  }

  @Test
  void regionsWithoutAReplicaHereCountOnlyForTheTopicThatReadsThem() {
    nodes.forEach(node -> Arrays.asList("a", "b").forEach(node::subscribe));
    create("a", "a0", 1, 1);
    create("unread", "u0", 2);
    create("unread", "u1", 2);
    for (int region = 0; region < 6; region++) {
      create("b", "b" + region, region % 3 + 1, region % 3 + 1);
    }
    join(6);
    assertEquals(Collections.nCopies(6, 1), loads("b"));
  }

  @Test
  void aRegionThatIsDeletedElsewhereStopsCounting() {
    nodes.forEach(node -> node.subscribe("t"));
    create("t", "gone", 1, 1);
    create("t", "r1", 1, 1);
    create("t", "r2", 2, 2);
    join(2);
    nodes.forEach(node -> node.databases.remove("gone"));
    nodes.get(0).remove("gone");
    nodes.forEach(node -> node.clock.advanceMs(Leaders.CATALOG_LIFETIME_MS));
    join(2);
    assertEquals(Arrays.asList(1, 1), loads("t"));
  }

  @Test
  void fullReplicasNeedNoCatalog() {
    nodes.forEach(node -> node.catalogDown = true);
    for (int region = 0; region < 3; region++) {
      create("t", "r" + region, region + 1, 1, 2, 3);
    }
    join(3);
    assertEquals(Arrays.asList(1, 1, 1), loads("t"));
  }

  @Test
  void aNodeThatLeadsAloneNeverReadsTheCatalog() {
    nodes.forEach(node -> node.subscribe("t"));
    create("t", "r", 1, 1);
    join(1);
    assertEquals(0, nodes.get(0).catalogReads.get());
  }
}
