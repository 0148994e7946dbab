package io.weir.iotdb.settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.ops.SampleGroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentSettingTest {
  private static final long WEEK_MS = 604_800_000;

  @TempDir Path folder;

  private AgentOptions with(String... lines) throws IOException {
    return AgentOptions.parse("settings=" + Files.write(folder.resolve("f"), Arrays.asList(lines)));
  }

  private static GivenSettings settings(String options) {
    return AgentOptions.parse(options).settings().current();
  }

  @Test
  void byDefaultAGroupStartsNowAndIsKeptForAWeek() {
    assertFalse(settings(null).startsFromBeginning("g", "t"));
    assertEquals(OptionalLong.of(WEEK_MS), settings(null).subscriptionExpiryMs("g", "t"));
    assertEquals(OptionalLong.empty(), settings(null).walLimitBytes());
  }

  @ParameterizedTest
  @CsvSource({
    "7d,604800000",
    "7 Days,604800000",
    "1 week,604800000",
    "1d 12h,129600000",
    "1000,1000",
    "18446744073709551615,3153600000000",
    "NEVER,"
  })
  void anExpiryIsReadAsPeopleTypeIt(String typed, Long ms) {
    assertEquals(
        ms == null ? OptionalLong.empty() : OptionalLong.of(ms),
        settings("subscription-expiry-ms=" + typed).subscriptionExpiryMs("g", "t"));
  }

  @Test
  void eachGroupAndTopicHasItsOwnBeforeItExists() throws IOException {
    GivenSettings settings =
        with(
                "group.audit*.start-from =\u00a0Beginning",
                "topic.live.start_from = now",
                "group.audit.topic.t.subscription-expiry-ms = never",
                "wal-limit-mb = 10,240")
            .settings()
            .current();
    assertTrue(settings.startsFromBeginning("audit2", "t"));
    assertFalse(settings.startsFromBeginning("audit2", "live"));
    assertFalse(settings.startsFromBeginning("billing", "t"));
    assertEquals(OptionalLong.empty(), settings.subscriptionExpiryMs("audit", "t"));
    assertEquals(OptionalLong.of(WEEK_MS), settings.subscriptionExpiryMs("audit", "u"));
    assertEquals(OptionalLong.of(10L << 30), settings.walLimitBytes());
    assertTrue(settings("start-from@a*=beginning").startsFromBeginning("g", "ab"));
    assertEquals(OptionalLong.empty(), settings("wal-limit-mb=Auto").walLimitBytes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "start-from = earliest | must be now or beginning",
        "start-from = | must be now or beginning",
        "subscription-expiry-ms = 7 | at least 1 s",
        "subscription-expiry-ms = 0 | or never",
        "subscription-expiry-ms = -1 | or never",
        "subscription-expiry = 7d | subscription-expiry-ms",
        "wal-limit-mb = 0 | from 1",
        "wal-limit-mb = 10GB | whole number of MiB",
        "group.g.wal-limit-mb = 5 | whole DataNode",
        "topic.t.wal-limit-mb = 5 | whole DataNode"
      })
  void aBadValueIsNamedWithItsRange(String line, String words) {
    String message = assertThrows(IllegalArgumentException.class, () -> with(line)).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void aGroupShowsThemBesideTheCoresSettings() throws IOException {
    try (SampleGroups groups = new SampleGroups(with("topic.orders.start-from = beginning"))) {
      groups.dormant("g");
      List<String> shown = new ArrayList<>();
      groups
          .group("g")
          .settings()
          .describe(
              (topic, name, value, source) ->
                  shown.add(topic + " " + name + "=" + value + " " + source));
      assertTrue(
          shown.containsAll(
              Arrays.asList(
                  "null start-from=now the agent's default",
                  "orders start-from=beginning line 1 of the file")),
          shown.toString());
    }
  }
}
