package io.weir.iotdb.pipe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Budget;
import io.weir.GroupFailedException;
import io.weir.Health;
import io.weir.QueueStatus;
import io.weir.Response;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.pipe.FakeEvent.Received;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.FakeClock;
import io.weir.iotdb.weave.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pipe topics over the real core, with a host that is played by {@link FakeQueue}. */
class PipeTopicTest implements HostFacts {
  private static final String GROUP = "group";
  private static final int KIB = 1024;
  private static final int FRAME = 1024 * KIB;

  private final FakeClock clock = new FakeClock();
  private final Map<String, FakeQueue> queues = new ConcurrentHashMap<>();
  private final Set<String> unsubscribed = ConcurrentHashMap.newKeySet();
  @TempDir Path folder;
  private Groups groups;
  private PageStore store;
  private FakeQueue host;
  private PipeTopic topic;
  private Group group;

  @Override
  public Duration lease() {
    return Duration.ofMinutes(10);
  }

  @Override
  public Optional<Duration> consumerTimeout() {
    return Optional.empty();
  }

  @Override
  public Set<String> subscribedTopics(String groupName, String consumer) {
    return unsubscribed.contains(consumer) ? Collections.emptySet() : queues.keySet();
  }

  private void start(String options) {
    groups = new Groups(AgentOptions.parse(options), this, new LossBook(clock), clock);
    store = new PageStore(groups.options().replayMemoryBytes(), folder, clock);
    host = open("t");
    topic = host.topic;
    group = groups.find(GROUP).get();
  }

  private FakeQueue open(String name) {
    FakeQueue queue = new FakeQueue();
    queue.topic = PipeTopic.open(groups, GROUP, name, queue, store);
    queues.put(name, queue);
    return queue;
  }

  @AfterEach
  void closingFreesAll() {
    queues.values().forEach(queue -> queue.topic.close());
    assertEquals(0, store.memoryBytes());
    assertFalse(groups.find(GROUP).isPresent());
  }

  private List<FakeEvent> poll(String consumer, int frame) {
    return group.poll(new Poll(consumer, frame, 60_000, clock), queues.keySet()).stream()
        .map(received -> ((Received) received).event)
        .collect(Collectors.toList());
  }

  private void expect(String consumer, FakeEvent... events) {
    assertEquals(Arrays.asList(events), poll(consumer, FRAME));
  }

  /** Reads the pages after the first, and returns their sizes. */
  private List<Integer> read(String consumer, FakeEvent event, int frame)
      throws PageRefusedException {
    List<Integer> sizes = new ArrayList<>();
    Page page;
    do {
      page = ((Received) topic.page(consumer, event, sizes.size() + 1L, frame)).page;
      sizes.add(page.bytes().length);
      assertEquals(sizes.size(), page.bytes()[0]);
    } while (!page.isLast());
    return sizes;
  }

  private void consume(String consumer, FakeEvent event) throws PageRefusedException {
    expect(consumer, event);
    read(consumer, event, FRAME);
    assertTrue(topic.ack(consumer, event));
  }

  private QueueStatus status(int region) {
    group.refresh();
    return group.broker().status("t", "DataRegion[" + region + "]");
  }

  @ParameterizedTest
  @CsvSource({"'',true", "exclusive=t,false", "pass-after=never,false", "ordering=strict,false"})
  void laterEventsPassOneThatKeepsFailingUnlessOrderIsAskedFor(String options, boolean pass)
      throws Exception {
    start(options);
    FakeEvent bad = host.add(1, 1, 1);
    host.add(1, 1, 1);
    host.add(1, 1, 1);
    for (int ms = 0; ms < 10_000; ms += 100) {
      for (FakeEvent event : poll("a", FRAME)) {
        read("a", event, FRAME);
        assertTrue(event.equals(bad) ? topic.nack("a", event) : topic.ack("a", event));
      }
      clock.advanceMs(100);
    }
    assertEquals(pass ? 2 : 0, status(1).acked());

    List<ParkedReport> stuck = ParkedReport.of(group, status(1));
    assertEquals(1, stuck.size());
    assertEquals(status(1).failingAttempts(), stuck.get(0).getAttempts());
    group.broker().discard("t", "DataRegion[1]", stuck.get(0).getEvent());
    assertEquals(Collections.emptyList(), ParkedReport.of(group, status(1)));
    assertEquals(pass, !topic.holdsEvents());
  }

  @Test
  void aPollWhoseClientHasNoTimeLeftReadsOnlyOneEventAhead() throws Exception {
    start("pipe-events-per-poll=2");
    host.add(1, 1, 1);
    host.add(1, 1, 1);
    host.prefetch();
    host.prefetch();
    assertEquals(1, group.poll(new Poll("a", FRAME, 0, clock), queues.keySet()).size());
    assertEquals(1, poll("a", FRAME).size());
  }

  @Test
  void anEventThatCannotBeQueuedStopsTheGroupUncommitted() {
    start("");
    FakeEvent event = host.add(1, 1, 1);
    event.uncountable = true;
    host.prefetch();
    assertThrows(Refusal.class, () -> poll("a", FRAME));
    assertEquals(0, event.commits);
  }

  @Test
  void refusedEventsComeLaterAndInOrder() throws Exception {
    start("exclusive=*");
    group.broker().configure("queue-capacity", "1");
    FakeEvent[] events = {host.add(1, 1, 1), host.add(1, 1, 1), host.add(1, 1, 1)};
    Arrays.stream(events).forEach(event -> host.prefetch());
    assertTrue(group.refusal().isPresent());
    for (FakeEvent event : events) {
      group.refresh();
      consume("a", event);
    }
    host.regions.clear();
    group.refresh();
    assertEquals(Collections.emptyList(), group.broker().status());
    assertFalse(group.refusal().isPresent());
  }

  @Test
  void aRefusedTopicStopsNoOther() throws Exception {
    start("");
    FakeQueue refused = open(String.join("", Collections.nCopies(1025, "n")));
    refused.add(1, 1, 1);
    refused.prefetch();
    group.refresh();
    consume("a", host.add(1, 1, 1));
  }

  @Test
  void anEventComesBackWholeAfterANackAndAfterAClose() throws Exception {
    start("replay-memory-mb=1");
    FakeEvent event = host.add(1, 600 * KIB, 700 * KIB, 9);
    expect("a", event);
    assertEquals(Arrays.asList(700 * KIB, 9), read("a", event, FRAME));
    assertTrue(topic.nack("a", event));
    clock.advanceMs(100);
    expect("b", event);
    assertEquals(Arrays.asList(700 * KIB, 9), read("b", event, FRAME));
    group.consumers().leave("b");
    consume("c", event);
    assertEquals(0, event.restarts);
    assertEquals(1, event.commits);
    assertEquals(0, store.memoryBytes());
  }

  @Test
  void onlyTheConsumerThatReadAllOfAnEventCanAckIt() throws Exception {
    start("");
    FakeEvent event = host.add(1, 10, 10, 10);
    expect("a", event);
    read("a", event, FRAME);
    group.consumers().leave("a");
    expect("b", event);
    assertFalse(topic.ack("a", event));
    assertFalse(topic.ack("b", event));
    assertThrows(PageRefusedException.class, () -> read("a", event, FRAME));
    assertThrows(PageRefusedException.class, () -> topic.page("b", event, -1, FRAME));
    assertThrows(PageRefusedException.class, () -> topic.page("b", event, 3, FRAME));
    assertEquals(0, event.commits);
    read("b", event, FRAME);
    assertTrue(topic.ack("b", event));
    assertFalse(topic.ack("b", event));
    assertEquals(1, event.commits);
  }

  @Test
  void oneBudgetSpansTopicsAndADeferralCostsNoAttempt() {
    start("discard-after=1");
    FakeEvent first = host.add(1, 600 * KIB, 9);
    FakeEvent second = open("u").add(1, 600 * KIB, 9);
    expect("a", first);
    expect("a", second);
  }

  @Test
  void aResponseHoldsOnePipeEventForEachTopicUnlessToldOtherwise() {
    start("pipe-events-per-poll=2,response-target-ms=off");
    FakeEvent[] events = {host.add(1, 9, 9), host.add(1, 9, 9), host.add(1, 9, 9)};
    host.prefetch();
    host.prefetch();
    expect("a", events[0], events[1]);
  }

  @Test
  void anEventBetweenTheBudgetAndTheFrameIsDelivered() throws Exception {
    start("");
    consume("a", host.add(1, 960 * KIB, 9));
  }

  @Test
  void aLaterPageOverTheFrameBlocksOnlyItsRegionAndCostsNoAttempt() throws Exception {
    start("discard-after=1");
    FakeEvent large = host.add(1, 9, 3 * FRAME, 9);
    expect("small", large);
    assertThrows(PageRefusedException.class, () -> read("small", large, FRAME));
    assertFalse(topic.nack("small", large));
    consume("small", host.add(2, 9, 9));
    expect("small");
    assertEquals(Health.BLOCKED, status(1).health());
    int needed = (int) group.frames().sizeOf(3 * FRAME);
    assertEquals(Collections.emptyList(), poll("nearly", needed - 1));
    assertEquals(Collections.singletonList(large), poll("large", needed));
    assertEquals(Arrays.asList(3 * FRAME, 9), read("large", large, needed));
  }

  @Test
  void anEventThatOpensWithoutRowsIsNotAnnouncedToAConsumerTooSmallForThem() throws Exception {
    start("discard-after=1");
    FakeEvent large = host.add(1, 9, 3 * FRAME, 9);
    large.opensWithoutRows = true;
    expect("small");
    assertEquals(Health.BLOCKED, status(1).health());
    assertEquals(Collections.singletonList(large), poll("large", 4 * FRAME));
    assertEquals(Arrays.asList(3 * FRAME, 9), read("large", large, 4 * FRAME));
  }

  @Test
  void eventsBehindABlockedOneAreMadeOnlyUpToTheBound() {
    start("prefetch-mb=4");
    for (int i = 0; i < 10; i++) {
      host.add(1, 3 * FRAME, 9);
    }
    expect("a");
    assertEquals(2, topic.prefetchedEvents());
    assertEquals(OptionalLong.of(10), status(1).lag());
  }

  @Test
  void lagCountsWhatNobodyPolledAndFallsToZero() throws Exception {
    start("");
    List<FakeEvent> events = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      events.add(host.add(7, 9, 9));
    }
    assertEquals(OptionalLong.of(100), status(7).lag());
    for (FakeEvent event : events) {
      consume("a", event);
    }
    assertEquals(OptionalLong.of(0), status(7).lag());
  }

  @Test
  void aRegionThatIsGoneKeepsItsQueueUntilItsEventsAreCommitted() throws Exception {
    start("");
    FakeEvent event = host.add(1, 9, 9);
    host.prefetch();
    host.regions.clear();
    assertEquals(OptionalLong.of(1), status(1).lag());
    consume("a", event);
    group.refresh();
    assertEquals(Collections.emptyList(), group.broker().status());
  }

  @Test
  void aSuccessorGoesToTheHeadOfItsRegion() throws Exception {
    start("");
    FakeEvent first = host.add(1, 9, 9);
    first.next = new FakeEvent(1, 9, 9);
    FakeEvent later = host.add(1, 9, 9);
    host.prefetch();
    consume("a", first);
    consume("a", first.next);
    consume("a", later);
  }

  @Test
  void aResponseHasNoEventThatWouldPassASuccessor() throws Exception {
    start("exclusive=t,pipe-events-per-poll=4");
    FakeEvent first = host.add(1, 9, 9);
    FakeEvent second = new FakeEvent(1, 9, 9);
    first.next = second;
    first.chained = true;
    FakeEvent[] later = {host.add(1, 9, 9), host.add(1, 9, 9)};
    FakeEvent elsewhere = host.add(2, 9, 9);
    for (int i = 0; i < 4; i++) {
      host.prefetch();
    }
    expect("a", first, elsewhere);
    read("a", first, FRAME);
    expect("a", second, later[0], later[1]);
    assertEquals(0, topic.prefetchedEvents());
  }

  @Test
  void aResponseHasNoEventThatWouldPassAnUnreadableOne() {
    start("exclusive=t,pipe-events-per-poll=2");
    FakeEvent first = host.add(1, 9, 9);
    FakeEvent later = host.add(1, 9, 9);
    first.unreadable = true;
    host.prefetch();
    host.prefetch();
    expect("a");
    first.unreadable = false;
    poll("a", FRAME).forEach(event -> assertTrue(topic.nack("a", event)));
    expect("a", first, later);
  }

  @Test
  void anEventThatWasReadAndNackedComesBeforeItsSuccessor() throws Exception {
    start("exclusive=t");
    FakeEvent first = host.add(1, 9, 9);
    FakeEvent second = new FakeEvent(1, 9, 9);
    first.next = second;
    first.chained = true;
    FakeEvent later = host.add(1, 9, 9);
    host.prefetch();
    expect("a", first);
    read("a", first, FRAME);
    assertTrue(topic.nack("a", first));
    clock.advanceMs(100);
    expect("a", first);
    // It does not wait for the commit, which a client may send seconds later.
    consume("a", second);
    consume("a", later);
  }

  @Test
  void aRegionThatMovesWaitsForAnOwnerThatHasCommittedAndStillWorks() throws Exception {
    start("exclusive=t");
    consume("a", host.add(1, 1, 1));
    consume("a", host.add(2, 1, 1));
    expect("b");
    FakeEvent next = host.add(status(1).owner().get().equals("b") ? 1 : 2, 1, 1);

    for (int second = 0; second < 300; second++) {
      clock.advanceMs(1000);
      group.consumers().beat("a");
      expect("b");
    }
    expect("a");
    expect("b", next);
  }

  @Test
  void anExclusiveRegionMovesWithItsEventWhenItsOwnerUnsubscribesElsewhere() throws Exception {
    start("exclusive=t");
    FakeEvent event = host.add(1, 9, 9);
    expect("a", event);
    FakeEvent next = host.add(1, 9, 9);
    expect("b");
    unsubscribed.add("a");
    group.consumers().followSubscriptions();
    consume("b", event);
    consume("b", next);
  }

  @Test
  void aFailedReadStartsTheEventOverAndNeverCommitsIt() throws Exception {
    start("discard-after=1");
    FakeEvent event = host.add(1, 10, 20, 30);
    event.failingReads = 1;
    expect("a", event);
    assertThrows(PageRefusedException.class, () -> read("a", event, FRAME));
    assertEquals(1, event.restarts, "the host's parser is freed before the next delivery");
    assertFalse(topic.ack("a", event));
    assertFalse(topic.nack("a", event));
    expect("a", event);
    assertEquals(Arrays.asList(20, 30), read("a", event, FRAME));
    assertEquals(0, event.commits);
  }

  @Test
  void theRestOfABatchThatFailsInACommitIsDeliveredAfterAll() throws Exception {
    start("");
    FakeEvent event = host.add(1, 9, 9);
    event.failingCommits = 1;
    consume("a", event);
    assertTrue(topic.holdsEvents());
    consume("a", event);
    assertFalse(topic.holdsEvents());
  }

  @Test
  void aNackThatResumesADownloadIsFreeOnlyWhileItGetsFurther() throws Exception {
    start("max-attempts=1");
    FakeEvent event = host.add(1, 9, 9, 9);
    for (int i = 0; i < 2; i++) {
      expect("a", event);
      topic.page("a", event, 1, FRAME);
      assertTrue(topic.nack("a", event));
    }
    expect("a");
    assertEquals(OptionalLong.of(1), status(1).lag());
    assertEquals(0, event.commits);
  }

  @Test
  void byDefaultNothingIsGivenUp() throws Exception {
    start("");
    FakeEvent event = host.add(1, 9, 9);
    for (int i = 0; i < 50; i++) {
      expect("a", event);
      assertTrue(topic.nack("a", event));
      clock.advanceMs(30_000);
    }
    consume("a", event);
  }

  @Test
  void aDiscardIsCommittedAndTheRestOfItsBatchGoesOn() throws Exception {
    start("discard-after=1");
    FakeEvent event = host.add(1, 9, 9, 9);
    event.next = new FakeEvent(1, 9, 9);
    expect("a", event);
    topic.nack("a", event);
    group.refresh();
    assertEquals(1, event.commits);
    consume("a", event.next);
  }

  @Test
  void anUnreadableEventCanBeDiscarded() {
    start("discard-after=1");
    FakeEvent event = host.add(1, 9, 9);
    event.failingReads = 1;
    expect("a", event);
    topic.nack("a", event);
    group.refresh();
    assertTrue(event.abandoned);
    assertFalse(topic.holdsEvents());
  }

  @Test
  void anEventWithNoRowIsCommittedUndelivered() {
    start("");
    FakeEvent event = host.add(1, 9);
    expect("a");
    group.refresh();
    assertEquals(1, event.commits);
  }

  @Test
  void soIsOneThatWasUnreadableAtFirst() {
    start("");
    FakeEvent event = new FakeEvent(1, 9);
    event.unreadable = true;
    topic.offer(event);
    expect("a");
    event.unreadable = false;
    // The first poll learns its size.
    expect("a");
    expect("a");
    group.refresh();
    assertEquals(1, event.commits);
    assertFalse(topic.holdsEvents());
  }

  @Test
  void aSlowPollDoesNotTakeAnEventFromItsNewHolder() throws Exception {
    start("");
    FakeEvent event = new FakeEvent(1, 9, 9);
    topic.offer(event);
    Response<Object> slow = group.broker().poll("a", queues.keySet(), Budget.of(FRAME));
    group.consumers().leave("a");
    expect("b", event);
    assertTrue(
        topic.deliver(new Poll("a", FRAME, 60_000, clock), slow, Arrays.asList(0)).isEmpty());
    read("b", event, FRAME);
    assertTrue(topic.ack("b", event));
  }

  @Test
  void anEvictedConsumerThatUnsubscribesHandsItsEventBack() throws Exception {
    start("");
    FakeEvent event = host.add(1, 9, 9);
    expect("a", event);
    group.broker().evict("a");
    group.consumers().followSubscriptions();
    expect("b");
    group.consumers().unsubscribe("a", queues.keySet());
    consume("b", event);
  }

  @Test
  void aSubscriptionWithTooLongANameIsRefusedAndHarmsNoOther() throws Exception {
    start("");
    String longest = String.join("", Collections.nCopies(1024, "n"));
    groups.checkNames(longest, Collections.singleton(longest));
    assertThrows(Refusal.class, () -> groups.checkNames("a", Collections.singleton(longest + "n")));
    assertThrows(Refusal.class, () -> groups.checkNames(longest + "n", queues.keySet()));
    assertThrows(Refusal.class, () -> poll(longest + "n", FRAME));
    consume("a", host.add(1, 9, 9));
  }

  @Test
  void afterWeirFailsNothingIsCommittedOrDropped() throws Exception {
    start("");
    FakeEvent read = host.add(1, 9, 9);
    expect("a", read);
    read("a", read, FRAME);
    assertThrows(GroupFailedException.class, group.broker()::forceFailure);
    assertFalse(topic.ack("a", read));
    FakeEvent late = new FakeEvent(1, 9, 9);
    topic.offer(late);
    group.refresh();
    String message = assertThrows(IllegalStateException.class, () -> expect("a")).getMessage();
    assertTrue(message.contains("Restart this DataNode"), message);
    assertFalse(topic.beginPrefetch());
    assertEquals(0, read.commits + late.commits);
    assertFalse(read.released || late.released);
  }

  @Test
  void aTopicsOwnLeaseHoldsAndOneOf0NeverEnds() throws Exception {
    start("lease-ms=1");
    host.leaseMs = OptionalLong.of(0);
    FakeEvent held = host.add(1, KIB, KIB);
    expect("a", held);
    clock.advanceMs(TimeUnit.DAYS.toMillis(365));
    expect("b");
    assertTrue(topic.nack("a", held));
    clock.advanceMs(100);
    host.leaseMs = OptionalLong.of(500);
    expect("a", held);
    clock.advanceMs(499);
    expect("b");
    clock.advanceMs(1);
    expect("b", held);
  }

  @Test
  void aCutConnectionGivesBackItsOwnEventsInOrderAndAtNoCost() {
    start("max-attempts=2");
    FakeEvent first = host.add(1, KIB, KIB);
    FakeEvent second = host.add(1, KIB, KIB);
    FakeEvent others = host.add(1, KIB, KIB);
    expect("a", first);
    expect("a", second);
    expect("b", others);
    group.consumers().lose("a", false);
    expect("b", first);
    expect("b", second);
    assertEquals(0, group.broker().counters().failures());
  }

  @Test
  void aFailedEventWaitsLongerEachTimeAndHoldsUpOnlyItsRegion() throws Exception {
    start("");
    FakeEvent failing = host.add(1, 9, 9);
    for (long waitMs : new long[] {100, 200, 400}) {
      expect("a", failing);
      assertTrue(topic.nack("a", failing));
      clock.advanceMs(waitMs - 1);
      consume("a", host.add(2, 9, 9));
      expect("a");
      clock.advanceMs(1);
    }
    consume("a", failing);
  }
}
