package io.weir;

import static io.weir.BrokerFixture.setOf;
import static io.weir.BrokerFixture.sizes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class QueueFaultTest {
  private static final class Faulty extends SizeQueue {
    final RuntimeException cause = new IllegalStateException("disk");
    String failing;

    Faulty(String failing, long... sizes) {
      super(sizes);
      this.failing = failing;
    }

    private void enter(String method) {
      if (method.equals(failing)) {
        throw cause;
      }
    }

    @Override
    public synchronized void report(Backlog backlog) {
      enter("report");
      super.report(backlog);
    }

    @Override
    public synchronized Long take(PollRequest request) {
      enter("take");
      return super.take(request);
    }

    @Override
    public long sizeBytes(Long event) {
      enter("sizeBytes");
      return event;
    }

    @Override
    public long eventId(Long event) {
      enter("eventId");
      return event;
    }

    @Override
    public synchronized void release(String consumer) {
      enter("release");
      super.release(consumer);
    }
  }

  private final List<String> told = new ArrayList<>();
  private final SizeQueue sound = new SizeQueue(1, 2);
  private long now = 1;

  private Broker<Long> open(Faulty faulty, boolean confined) {
    Broker.Builder<Long> builder =
        Broker.<Long>builder()
            .options(Options.builder().reportMoves(false).clock(() -> now).build())
            .listener(notice -> told.add(notice.kind().name()));
    if (confined) {
      builder.onQueueFault((topic, region, cause) -> told.add(region + ": " + cause.getMessage()));
    }
    Broker<Long> broker = builder.build();
    broker.addTopic("t", TopicMode.EXCLUSIVE, Storage.HOST);
    broker.bind("t", "faulty", faulty);
    broker.bind("t", "sound", sound);
    return broker;
  }

  private static List<Long> poll(Broker<Long> broker) {
    return broker.poll("c", setOf("t"), Budget.of(100)).events();
  }

  @Test
  void aRegionThatThrowsFailsAloneSaysSoOnceAndIsTriedAgain() {
    for (String method : Arrays.asList("report", "take", "sizeBytes", "eventId")) {
      Faulty faulty = new Faulty(method, 7, 8);
      try (Broker<Long> broker = open(faulty, true)) {
        assertEquals(sizes(1, 2), poll(broker), method);
        broker.tick();
        assertEquals(sizes(), poll(broker));
        assertEquals(Optional.of(faulty.cause), broker.status("t", "faulty").fault());
        assertEquals(
            method.equals("report") ? OptionalLong.empty() : OptionalLong.of(4), broker.lag());
        assertEquals(Arrays.asList("faulty: disk"), told);

        faulty.failing = null;
        assertEquals(sizes(7, 8), poll(broker));
        assertEquals(Optional.empty(), broker.status("t", "faulty").fault());
        broker.leave("c");
        told.clear();
      }
    }
  }

  @Test
  void withoutAHandlerTheCallFailsAfterItHasServedTheOthers() {
    Faulty faulty = new Faulty(null, 7);
    try (Broker<Long> broker = open(faulty, false)) {
      assertEquals(3, poll(broker).size());
      faulty.failing = "report";
      now += 60_001;
      assertSame(faulty.cause, assertThrows(IllegalStateException.class, broker::tick));
      assertEquals(Arrays.asList("EVICTED"), told);

      faulty.failing = "release";
      assertThrows(IllegalStateException.class, () -> broker.leave("c"));
      assertEquals(sizes(1, 2), poll(broker));
    }
  }
}
