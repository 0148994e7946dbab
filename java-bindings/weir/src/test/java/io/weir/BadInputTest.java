package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class BadInputTest extends BrokerFixture {
  private static void refused(Class<? extends WeirException> type, String cause, Executable call) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  private static void invalid(String cause, Executable call) {
    refused(InvalidArgumentException.class, cause, call);
  }

  @Test
  void nullsNegativesAndBrokenTextAreNamedAndChangeNothing() {
    offer("r");
    invalid("topic's name is null", () -> broker.addTopic(null, TopicMode.SHARED, Storage.HOST));
    invalid("mode is null", () -> broker.addTopic("t", null, Storage.HOST));
    invalid("queue is null", () -> broker.bind(HOSTED, "r", null));
    invalid("consumer's name is null", () -> poll(null, 1));
    invalid("topic's name is null", () -> broker.poll("a", setOf((String) null), Budget.of(1)));
    invalid("event is null", () -> broker.offer(BUILT_IN, "r", null, 1, 1));
    invalid("size is negative: -1", () -> offer("r", -1));
    invalid("budget is negative", () -> Budget.of(-1));
    invalid("maxEvents must be at least 1", () -> poll("a", Budget.of(1).withMaxEvents(0)));
    invalid("not valid Unicode", () -> poll("half \ud83d a pair", 1));
    invalid("name is empty", () -> poll("", 1));
    invalid("name is empty", () -> broker.addQueue(BUILT_IN, ""));
    invalid("NUL", () -> broker.addQueue(BUILT_IN, "a\0b"));
    invalid("index 0", () -> new Response<Long>().event(0));
    refused(
        LimitExceededException.class,
        "bytes in a name: 1025",
        () -> poll(String.join("", Collections.nCopies(1025, "x")), 1));
    assertEquals(0, broker.consumers().size());
    assertEquals(1, broker.status().size());
    assertEquals(0, broker.status().get(0).offered());
  }

  @Test
  void badOptionsAreNamed() {
    invalid("lease-ms", () -> Group.open(Options.builder().lease(Duration.ZERO).build()));
    invalid("max-attempts", () -> Group.open(Options.builder().maxAttempts(0).build()));
    invalid("backoff is negative", () -> Options.builder().backoff(Duration.ofSeconds(-1)));
    now = -1;
    invalid("clock", broker::tick);
  }

  @Test
  void unknownAndRepeatedNamesAndTheWrongKindOfQueue() {
    bind("r", new SizeQueue());
    refused(
        NotFoundException.class,
        "topic \"nope\"",
        () -> broker.poll("a", setOf("nope"), Budget.of(1)));
    refused(NotFoundException.class, "Region \"nope\"", () -> broker.status(HOSTED, "nope"));
    refused(NotFoundException.class, "consumer \"nope\"", () -> broker.explain("nope"));
    refused(AlreadyExistsException.class, "Region \"r\"", () -> bind("r", new SizeQueue()));
    refused(WrongStateException.class, "HOST", () -> broker.addQueue(HOSTED, "s"));
    refused(WrongStateException.class, "built-in", () -> broker.offer(HOSTED, "r", 1L, 1, 1));
    assertEquals(0, broker.consumers().size());
  }

  @Test
  void aTopicThatIsDroppedAndMadeAgainIsPolledAgain() {
    poll("a", 1);
    broker.removeTopic(BUILT_IN);
    refused(NotFoundException.class, BUILT_IN, () -> poll("a", 1));
    broker.addTopic(BUILT_IN, TopicMode.SHARED, Storage.BUILT_IN);
    offer("r", 1);
    assertEquals(sizes(1), poll("a", 1).events());
  }

  @Test
  void namesStayTextThereAndBack() {
    String name = "\"q\"\n\u001b[31m\ud83d\ude00";
    reopen(Options.builder().reportMoves(true));
    offer(name);
    poll(name, 1);
    assertEquals(Optional.of(name), broker.status().get(0).owner());
    assertEquals(name, notices.get(0).region());
    assertTrue(notices.get(0).toString().chars().noneMatch(Character::isISOControl));
  }

  @Test
  void staleAndForeignIdsAreRefused() {
    try (Group one = Group.open(Options.defaults());
        Group other = Group.open(Options.defaults())) {
      long topic = one.addTopic("t", TopicMode.SHARED);
      long foreign = other.addTopic("t", TopicMode.SHARED);
      refused(UnknownIdException.class, "topic id", () -> one.addQueue(foreign, "r"));
      refused(UnknownIdException.class, "queue id", () -> one.seek(topic));
      refused(
          AlreadyExistsException.class,
          "\"a\"",
          () -> one.addQueues(topic, Arrays.asList("a", "b", "a")));
      long removed = one.addQueue(topic, "r");
      one.removeQueue(removed);
      one.addQueue(topic, "r");
      refused(UnknownIdException.class, "queue id", () -> one.seek(removed));
      invalid("3 tokens", () -> one.ack(new long[2], 3));
      assertEquals(1, one.queues().length);
    }
  }

  @Test
  void aClosedBrokerSaysSoEvenWhenAnotherTakesItsPlace() {
    Broker<Long> closed = broker;
    offer("r", 1);
    reopen(Options.builder());
    closed.close();
    refused(ClosedException.class, "closed", () -> closed.poll("a", setOf(BUILT_IN), Budget.of(1)));
    refused(ClosedException.class, "closed", () -> closed.offer(BUILT_IN, "r", 1L, 1, 1));
    refused(ClosedException.class, "closed", closed::status);
    assertEquals(0, broker.status().size());
  }

  @Test
  void aPanicIsAnExceptionAndOtherGroupsGoOn() {
    try (Group failed = Group.open(Options.defaults())) {
      refused(GroupFailedException.class, "open a new one", failed::forceFailure);
      refused(GroupFailedException.class, "asked for this failure", failed::tick);
    }
    offer("r", 1);
    assertEquals(sizes(1), poll("a", 1).events());
  }
}
