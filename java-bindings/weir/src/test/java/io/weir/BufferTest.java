package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** Built-in queues that only buffer the head of a host's own. */
class BufferTest extends BrokerFixture {
  private long unread;
  private int reports;

  @Test
  void theLagIsTheReportedOneAndPollsDoNotAsk() {
    addBuffer();
    offer("r", 10, 20);
    unread = 500;
    assertEquals(OptionalLong.of(500), broker.lag());
    unread = 0;
    assertEquals(OptionalLong.of(1), broker.status(BUILT_IN, "r").lag());
    reports = 0;
    assertEquals(2, broker.ack(poll("c", 100)));
    broker.leave("c");
    assertEquals(0, reports);
    assertEquals(Health.CAUGHT_UP, broker.status().get(0).health());
  }

  @Test
  void aBacklogThatIsNeverOfferedStallsUnlessTheQueueIsInactive() {
    addBuffer();
    unread = 5;
    broker.tick();
    now += 60_001;
    assertEquals(Health.STALLED, broker.status().get(0).health());
    broker.setActive(BUILT_IN, "r", false);
    assertEquals(Health.INACTIVE, broker.status().get(0).health());
    now += 60_001;
    broker.setActive(BUILT_IN, "r", true);
    assertEquals(Health.CATCHING_UP, broker.status().get(0).health());
  }

  @Test
  void itsEventsDoNotCountAsBuiltInOnes() {
    addBuffer();
    offer("r", 1, 2, 3, 4);
    offer("s", 11, 12);
    Budget budget = Budget.of(100).withMaxBuiltInEvents(1);
    List<Long> events = new ArrayList<>(broker.poll("c", setOf(BUILT_IN), budget).events());
    events.sort(null);
    assertEquals(sizes(1, 2, 3, 4, 11), events);
  }

  @Test
  void whatTheSourceThrowsIsConfined() {
    RuntimeException cause = new IllegalStateException("disk");
    List<Throwable> heard = new ArrayList<>();
    try (Broker<Long> confining =
        Broker.<Long>builder().onQueueFault((topic, region, fault) -> heard.add(fault)).build()) {
      confining.addTopic("t", TopicMode.EXCLUSIVE, Storage.BUILT_IN);
      confining.addQueue(
          "t",
          "r",
          backlog -> {
            throw cause;
          });
      confining.tick();
      assertSame(cause, heard.get(0));
      QueueStatus status = confining.status("t", "r");
      assertEquals(Optional.of(cause), status.fault());
      assertEquals(OptionalLong.empty(), status.lag());
    }
  }

  private void addBuffer() {
    broker.addQueue(
        BUILT_IN,
        "r",
        backlog -> {
          reports++;
          backlog.pending(unread);
        });
  }
}
