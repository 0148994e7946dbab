package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What a host says of its consumers. */
class ConsumersTest extends BrokerFixture {
  @Test
  void aReleaseTakesBackEventsOfBothKinds() {
    bind("kept", new SizeQueue(1));
    offer("r", 2);
    assertEquals(2, poll("c", 100).size());
    broker.release("stranger", true);
    assertEquals(0, poll("c", 100).size());
    broker.release("c", false);
    assertEquals(2, poll("c", 100).size());
    assertEquals(0, broker.counters().failures());
    broker.release("c", true);
    assertEquals(2, poll("c", 100).size());
    assertEquals(1, broker.counters().failures());
  }

  @Test
  void onlyADeathFailsTheEventsOfTheHostsQueue() {
    SizeQueue queue =
        bind(
            "kept",
            new SizeQueue(1) {
              @Override
              public void nackAll(String consumer) {
                nack(consumer, inFlight.getFirst());
              }
            });
    poll("c", 100);
    broker.release("c", false);
    assertEquals(sizes(1), poll("c", 100).events());
    broker.release("c", true);
    assertEquals(sizes(1), queue.nacked);
  }

  @Test
  void aCommitToTheHostsQueueKeepsItsConsumerLive() {
    bind("kept", new SizeQueue(1));
    poll("c", 100);
    now += 60_000;
    broker.keepAlive("c", HOSTED);
    broker.keepAlive("stranger", HOSTED);
    now += 60_000;
    assertEquals(1, broker.consumer("c").regions());
  }

  @Test
  void aStatusNamesAWaitItsHolderAndItsTimeAndAMoveItsCause() {
    reopen(Options.builder().set("rejoin-wait-ms", "5s").reportMoves(true));
    offer("r", 1);
    broker.setLastOwner(BUILT_IN, "r", "away");
    now += 1_000;
    assertEquals(0, poll("c", 100).size());
    QueueStatus waiting = broker.status(BUILT_IN, "r");
    assertEquals(Optional.of(WaitCause.REJOIN), waiting.waitCause());
    assertEquals(Optional.of("away"), waiting.waitHolder());
    assertEquals(OptionalLong.of(4_000), waiting.waitLeftMillis());
    assertEquals(Optional.empty(), waiting.lastMove());

    now += 4_000;
    assertEquals(1, poll("c", 100).size());
    assertEquals(Optional.of(MoveCause.WAIT_ENDED), broker.status(BUILT_IN, "r").lastMove());
    assertEquals(Optional.of(MoveCause.WAIT_ENDED), notices(Notice.Kind.MOVED).get(1).moveCause());
    assertEquals(1, broker.consumers().size());
  }

  @Test
  void aPeerTakesOverFromAConsumerThatNeverCommits() {
    reopen(Options.builder().set("follow-load", "true").set("lease-ms", "1s"));
    offer("r", 1);
    poll("stuck", 100);
    poll("peer", 100);
    now += 1_000;
    assertEquals(Reason.SUSPENDED, poll("stuck", 100).reason());
    assertEquals(1, poll("peer", 100).size());
    assertEquals(OptionalLong.of(5_000), broker.consumer("stuck").suspendedMillis());
    assertEquals(Optional.of(MoveCause.SUSPENDED), broker.status(BUILT_IN, "r").lastMove());
  }

  @Test
  void aHeartbeatKeepsAConsumerThatIsBusyWithAResponse() {
    offer("r", 1);
    poll("c", 100);
    now += 60_000;
    broker.heartbeat("c");
    broker.heartbeat("stranger");
    now += 60_000;
    assertEquals(1, broker.consumer("c").regions());
  }

  @Test
  void aNackIsFreeWhileItsReaderGetsFurther() {
    offer("r", 1);
    for (long failures = 0; failures < 2; failures++) {
      broker.nackPartlyRead(poll("c", 100).token(0), 5);
      assertEquals(failures, broker.counters().failures());
    }
  }

  @Test
  void aSlowHostLeavesItsConsumerMostOfTheTimeout() {
    reopen(Options.builder().set("response-target-ms", "off"));
    bind(
        "kept",
        new SizeQueue(1, 2, 3, 4) {
          @Override
          public long sizeBytes(Long event) {
            now += 50;
            return event;
          }
        });
    Budget budget = Budget.of(100).withTimeoutMillis(800);
    assertEquals(sizes(1, 2), poll("c", budget).events());
    assertEquals(400, budget.mostWaitMillis());
  }
}
