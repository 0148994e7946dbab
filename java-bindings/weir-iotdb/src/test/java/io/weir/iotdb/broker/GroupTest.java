package io.weir.iotdb.broker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Setting;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.settings.AgentOptions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupTest {
  private final SampleGroups groups =
      new SampleGroups(AgentOptions.parse("stall-timeout-ms=5s,lease-ms=2s"));
  private final Group group = groups.open("g", "first", TopicMode.SHARED, Storage.BUILT_IN);

  @AfterEach
  void close() {
    group.close();
  }

  @Test
  void optionsGoBeforeTheHostsSettingsAndThoseBeforeTheCoresDefaults() {
    Map<String, String> values =
        group.broker().settings().stream().collect(Collectors.toMap(Setting::name, Setting::value));
    assertEquals("5000", values.get("stall-timeout-ms"));
    assertEquals("2000", values.get("lease-ms"));
    assertEquals("3600000", values.get("consumer-timeout-ms"));
    assertEquals("unlimited", values.get("max-attempts"));
  }

  private void add(String name, Topic topic) {
    group.addTopic(name, TopicMode.SHARED, Storage.BUILT_IN, topic);
  }

  private List<Object> poll(String... topics) {
    return group.poll(new Poll("ann", 1000, 0, groups.clock), new HashSet<>(Arrays.asList(topics)));
  }

  @Test
  void aRefusedTopicStopsNoOther() {
    String tooLong = String.join("", Collections.nCopies(1025, "n"));
    add("orders", new Topic() {});
    group.broker().addQueue("orders", "r");
    group.broker().offer("orders", "r", "event", 1, 1);
    add(tooLong, new Topic() {});
    assertFalse(group.failed());
    assertEquals(Collections.singletonList("event"), poll("orders", tooLong));
    assertFalse(group.attempt(tooLong, () -> group.broker().addQueue(tooLong, "r")));
    assertTrue(fault().contains("bytes in a name"), fault());
    group.removeTopic(tooLong);
    assertNull(fault());
  }

  private String fault() {
    return groups.status().readGroups(Filter.ALL).groups().get(0).getFault();
  }

  @Test
  void aRefusalIsShownUntilTheCallGoesThrough() {
    Queue<String> events = new ArrayDeque<>(Arrays.asList("first", "second"));
    Runnable offer = () -> group.broker().offer("orders", "r", events.peek(), 1, 1);
    add(
        "orders",
        new Topic() {
          @Override
          public void refresh() {
            while (!events.isEmpty() && group.attempt("orders", offer)) {
              events.remove();
            }
          }
        });
    group.broker().addQueue("orders", "r");
    group.broker().configure("queue-capacity", "1");
    group.refresh();
    assertTrue(fault().contains("refused a call for topic \"orders\""), fault());
    assertEquals(Collections.singletonList("first"), poll("orders"));
    group.broker().configure("queue-capacity", "2");
    assertNull(fault());
    assertEquals(Collections.singletonList("second"), poll("orders"));
  }

  @Test
  void anyOtherFaultStopsTheGroup() {
    add("orders", new Topic() {});
    group.attempt("orders", group.broker()::forceFailure);
    assertEquals(StatusReport.STOPPED, fault());
  }

  @Test
  void aBacklogIsOfOneTopicsRegionsThatAreBehind() {
    for (String topic : Arrays.asList("orders", "audit")) {
      add(topic, new Topic() {});
      group.broker().addQueues(topic, Arrays.asList("idle", topic));
      group.broker().offer(topic, topic, "event", 1, 3);
    }
    assertEquals(Collections.singletonMap("audit", OptionalLong.of(3)), group.backlog("audit"));
    assertEquals(Collections.emptyMap(), group.backlog("gone"));
    assertFalse(group.failed());
  }
}
