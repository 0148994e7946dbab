package io.weir.iotdb.settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.Log;
import java.nio.file.Path;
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
    assertFalse(options.leaseMs().isPresent());
    assertFalse(options.consumerTimeoutMs().isPresent());
    assertFalse(options.attemptLimit().isPresent());
    assertFalse(options.discardsExhausted());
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
    assertEquals(OptionalInt.of(500), options.leaseMs());
    assertEquals(OptionalInt.of(7), options.consumerTimeoutMs());
    assertTrue(options.enableSubscription());
    assertEquals(OptionalInt.of(3), options.attemptLimit());
    assertFalse(options.discardsExhausted());
    assertEquals(2 << 20, options.prefetchBytes());
    assertEquals(0, options.replayMemoryBytes());
    assertEquals(OptionalInt.of(9), options.pipeEventsPerPoll());
    assertEquals(folder, options.spillDir());
  }

  @Test
  void discardAfterIsALimitThatDiscards() {
    AgentOptions options = AgentOptions.parse("discard-after=4");
    assertEquals(OptionalInt.of(4), options.attemptLimit());
    assertTrue(options.discardsExhausted());
    assertFalse(AgentOptions.parse("max-attempts=Unlimited").attemptLimit().isPresent());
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
        "lease-ms=10s|option lease-ms needs a whole number from 1",
        "lease-ms=0|option lease-ms needs",
        "consumer-timeout-ms=-1|option consumer-timeout-ms needs",
        "max-attempts=99999999999|option max-attempts needs",
        "enable-subscription=yes|option enable-subscription needs true or false, not \"yes\"",
        "spill-dir=/no/such/folder|option spill-dir needs a folder",
        "lease-ms=1,LEASE-MS=2|option lease-ms is given twice",
        "max-attempts=1,discard-after=2|not both"
      })
  void aBadOptionIsNamed(String text, String expected) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> AgentOptions.parse(text)).getMessage();
    assertTrue(message.contains(expected), message);
  }

  @Test
  void namesStayTextInMessages() {
    assertEquals("\"a\\\"b\\u000a\\u001b[2J\"", Log.quote("a\"b\n\033[2J"));
  }
}
