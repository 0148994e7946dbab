package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class SettingsTest extends BrokerFixture {
  @Test
  void aTopicGetsItsOwnLeaseWhileTheBrokerRuns() {
    offer("r", 5);
    broker.configure("lease-ms", "2 min");
    broker.configureTopic(BUILT_IN, "lease-ms", "30s");
    poll("c", 10);
    now += 30_000;
    assertEquals(2, poll("c", 10).attempt(0));

    Setting lease = broker.settings(BUILT_IN).get(0);
    assertEquals("lease-ms=30000", lease.toString());
    assertEquals("600000", lease.defaultValue());
    assertEquals("a time of at least 1 ms", lease.range());
    assertTrue(lease.doc().startsWith("How long") && lease.perTopic() && lease.setForTopic());
    broker.configureTopic(BUILT_IN, "lease-ms", null);
    assertEquals("120000", broker.settings(BUILT_IN).get(0).value());
    assertFalse(broker.settings(BUILT_IN).get(0).setForTopic());
  }

  @Test
  void optionsTakeAnySettingByName() {
    reopen(Options.builder().set("max-wait-ms", "1s").lease(Duration.ofSeconds(3)));
    bind("r", new SizeQueue()).walIndex = 9;
    assertEquals(1_000, poll("c", 10).waitMillis());
    assertEquals("lease-ms=3000", broker.settings().get(0).toString());

    Options misspelt = Options.builder().set("max-wait", "1s").build();
    assertEquals(
        "there is no setting \"max-wait\"; the nearest is max-wait-ms",
        assertThrows(InvalidArgumentException.class, () -> Group.open(misspelt)).getMessage());
  }

  @Test
  void eachTypedOptionSetsItsSetting() {
    reopen(
        Options.builder()
            .lease(Duration.ofMillis(1))
            .consumerTimeout(Duration.ofMillis(2))
            .stallTimeout(ChronoUnit.FOREVER.getDuration())
            .backoff(Duration.ZERO)
            .maxAttempts(5)
            .discardExhausted(true)
            .queueCapacity(6)
            .roundRobin(true)
            .reportMoves(true));
    assertEquals(
        "[lease-ms=1, consumer-timeout-ms=2, stall-timeout-ms=9223372036854775807, backoff-ms=0,"
            + " max-attempts=5, exhausted=discard, queue-capacity=6, order=round-robin,"
            + " report-moves=true]",
        broker.settings().subList(0, 9).toString());
    reopen(Options.builder().maxAttempts(5).unlimitedAttempts());
    assertEquals("max-attempts=unlimited", broker.settings().get(4).toString());
    reopen(Options.builder().set("MAX_ATTEMPTS", "7").maxAttempts(5));
    assertEquals("max-attempts=7", broker.settings().get(4).toString());
  }
}
