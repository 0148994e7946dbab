package io.weir.iotdb.broker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Setting;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.settings.AgentOptions;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A group that no periodic check touches. */
class GroupTest {
  private final Group group =
      new Group("g", AgentOptions.parse("stall-timeout-ms=5s,lease-ms=2s"), new SampleGroups());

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
}
