package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
  void aCommitToTheHostsQueueKeepsItsConsumerLive() {
    bind("kept", new SizeQueue(1));
    poll("c", 100);
    now += 60_000;
    broker.keepAlive("c", HOSTED);
    broker.keepAlive("stranger", HOSTED);
    now += 60_000;
    assertEquals(1, broker.consumer("c").regions());
  }
}
