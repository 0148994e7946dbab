package io.weir.iotdb.settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.iotdb.support.Log;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentOptionsTest {
  @Test
  void withNoOptionAllIsAsInStock() {
    AgentOptions options = AgentOptions.parse(null);
    assertFalse(options.isExclusive("topic"));
    assertFalse(options.settings().current().leaseMs().isPresent());
    assertEquals(Collections.emptyMap(), values(options.settings().current().ofGroup(null)));
    assertFalse(options.enableSubscription());
  }

  @Test
  void acceptsSpacesAndAnyLetterCase(@TempDir Path folder) {
    AgentOptions options =
        AgentOptions.parse(
            " Lease-MS = 500 , consumer-timeout-ms=7,ENABLE-SUBSCRIPTION=True,max-attempts=3,"
                + "prefetch-mb=2,replay-memory-mb=0,pipe-events-per-poll=9,spill-dir="
                + folder
                + ",");
    assertEquals(OptionalInt.of(500), options.settings().current().leaseMs());
    assertEquals(
        "{lease-ms=500, consumer-timeout-ms=7, max-attempts=3}",
        values(options.settings().current().ofGroup(null)).toString());
    assertTrue(options.enableSubscription());
    assertEquals(2 << 20, options.prefetchBytes());
    assertEquals(0, options.replayMemoryBytes());
    assertEquals(OptionalInt.of(9), options.pipeEventsPerPoll());
    assertEquals(folder, options.spillDir());
  }

  @Test
  void discardAfterIsALimitThatDiscards() {
    assertEquals(
        "{max-attempts=4, exhausted=discard}",
        values(AgentOptions.parse("discard-after=4").settings().current().ofGroup(null))
            .toString());
    assertEquals(
        "{max-attempts=unlimited}",
        values(AgentOptions.parse("max-attempts=Unlimited").settings().current().ofGroup(null))
            .toString());
  }

  @Test
  void everyRowOfTheCoresTableIsAnOption() {
    try (Broker<Object> broker = Broker.builder().build()) {
      for (Setting row : broker.settings()) {
        if (!row.name().equals("queue-capacity")) {
          assertEquals(
              Collections.singletonMap(row.name(), row.value()),
              values(AgentOptions.parse(row.toString()).settings().current().ofGroup(null)));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "lease-ms=10s,10000",
    "lease_ms=1 min,60000",
    "lease-ms=18446744073709551615,2147483647"
  })
  void theHostGetsTheLeaseThatTheCoreRead(String text, int ms) {
    assertEquals(OptionalInt.of(ms), AgentOptions.parse(text).settings().current().leaseMs());
  }

  @ParameterizedTest
  @CsvSource({
    "orders_eu,true",
    "orders_,true",
    "Orders_eu,false",
    "my_orders_eu,false",
    "a.1,true",
    "ax1,false",
    "a.12,false"
  })
  void globsMatchWholeNames(String topic, boolean exclusive) {
    assertEquals(
        exclusive, AgentOptions.parse("exclusive=orders_*,exclusive=a.?").isExclusive(topic));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "exclusiv=*|unknown option \"exclusiv\"",
        "exclusive=a,b|unknown option \"b\"",
        "exclusive|option exclusive needs a topic name",
        "lease=1|repairs, settings, lease-ms, consumer-timeout-ms",
        "queue-capacity=5|unknown option",
        "lease-ms=soon|option lease-ms is refused: lease-ms is \"soon\", and it must be a time",
        "lease-ms=0|option lease-ms is refused",
        "consumer-timeout-ms=-1|option consumer-timeout-ms is refused",
        "max-attempts=99999999999|option max-attempts is refused",
        "discard-after=0|option discard-after is refused",
        "report-moves|must be true or false",
        "prefetch-mb=0|option prefetch-mb needs a whole number from 1",
        "enable-subscription=yes|option enable-subscription needs true or false, not \"yes\"",
        "spill-dir=/no/such/folder|option spill-dir needs a folder",
        "lease-ms=1,LEASE_MS=2|option lease-ms is given twice",
        "exhausted=park,discard-after=2|not both",
        "max-attempts=1,discard-after=2|not both"
      })
  void aBadOptionIsNamed(String text, String expected) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> AgentOptions.parse(text)).getMessage();
    assertTrue(message.contains(expected), message);
  }

  @Test
  void withoutTheLibraryTheAgentsOwnOptionsStillCount(@TempDir Path folder) throws Exception {
    URL[] classes = {
      AgentOptions.class.getProtectionDomain().getCodeSource().getLocation(),
      Broker.class.getProtectionDomain().getCodeSource().getLocation()
    };
    System.setProperty("weir.library.path", folder.resolve("absent.so").toString());
    try (URLClassLoader fresh =
        new URLClassLoader(classes, ClassLoader.getSystemClassLoader().getParent())) {
      Class<?> type = fresh.loadClass(AgentOptions.class.getName());
      Object options =
          type.getMethod("parse", String.class)
              .invoke(null, "lease-ms=9s,enable-subscription=true");
      assertEquals(true, type.getMethod("enableSubscription").invoke(options));
      assertEquals(
          AgentOptions.parse("").fingerprint(), type.getMethod("fingerprint").invoke(options));
    } finally {
      System.clearProperty("weir.library.path");
    }
  }

  @Test
  void namesStayTextInMessages() {
    assertEquals("\"a\\\"b\\u000a\\u001b[2J\"", Log.quote("a\"b\n\033[2J"));
  }

  @Test
  void aSettingCanBeGivenForTheTopicsOfAGlob() {
    AgentOptions options =
        AgentOptions.parse("ordering@*=none, Ordering @ Orders_* = STRICT,lease_ms@Orders_?=30s");
    assertEquals(
        Collections.singletonMap("ordering", "none"),
        values(options.settings().current().ofTopic(null, "orders_1")));
    assertEquals(
        Collections.singletonMap("ordering", "strict"),
        values(options.settings().current().ofTopic(null, "Orders_12")));
    assertEquals(
        "30000", options.settings().current().ofTopic(null, "Orders_1").get("lease-ms").value());
    assertEquals(Collections.emptyMap(), values(options.settings().current().ofGroup(null)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ordering@a*=some | none or owner or strict or key",
        "consumer-timeout-ms@a*=5s | consumer-timeout-ms",
        "prefetch-mb@a*=5 | names no setting",
        "queue-capacity@a*=5 | names no setting",
        "ordering@=none | a topic name",
        "ordering@a=none,ordering@a=strict | given twice"
      })
  void aBadSettingForTopicsIsRefused(String text, String words) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> AgentOptions.parse(text)).getMessage();
    assertTrue(message.contains(words), message);
  }

  private static Map<String, String> values(Map<String, Given> given) {
    Map<String, String> values = new LinkedHashMap<>();
    given.forEach((name, one) -> values.put(name, one.value()));
    return values;
  }
}
