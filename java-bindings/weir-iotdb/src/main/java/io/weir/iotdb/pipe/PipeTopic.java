package io.weir.iotdb.pipe;

import io.weir.LossCause;
import io.weir.Notice;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.WeirException;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.pipe.RegionQueues.Spot;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.Log;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A topic of the host's pipe broker, served from Weir's built-in queues. The host makes the events
 * and stores the progress; an event is committed there only after Weir has taken its ack.
 */
public final class PipeTopic implements Topic {
  private final Groups groups;
  private final String name;
  private final SourceQueue source;
  private final PageStore store;
  private final Prefetch prefetch;
  private final Map<Object, PipeEvent> eventsById = new ConcurrentHashMap<>();

  /** Those of them that have failed. Weir's status names only one of each Region. */
  private final Set<PipeEvent> failing = ConcurrentHashMap.newKeySet();

  /** Events to commit that no consumer will ack. Hooks only add here, as they run under locks. */
  private final Queue<PipeEvent> unwanted = new ConcurrentLinkedQueue<>();

  /** Offers that Weir has yet to take. Later ones wait behind one that it refused. */
  private final Queue<Runnable> unoffered = new ArrayDeque<>();

  private final ReentrantLock prefetching = new ReentrantLock();
  private final AtomicLong offers = new AtomicLong();
  private final AtomicBoolean uncountable = new AtomicBoolean();
  private Group group;
  private volatile boolean exclusive;
  private volatile RegionQueues regions;

  private PipeTopic(Groups groups, String name, SourceQueue source, PageStore store) {
    this.groups = groups;
    this.name = name;
    this.source = source;
    this.store = store;
    this.prefetch = new Prefetch(groups.options().prefetchBytes());
  }

  /** Adds a topic to its group. */
  public static PipeTopic open(
      Groups groups, String groupName, String name, SourceQueue source, PageStore store) {
    PipeTopic topic = new PipeTopic(groups, name, source, store);
    topic.exclusive = groups.options().isExclusive(name);
    TopicMode mode = topic.exclusive ? TopicMode.EXCLUSIVE : TopicMode.SHARED;
    topic.group = groups.attach(groupName, name, mode, Storage.BUILT_IN, topic);
    topic.regions = new RegionQueues(topic.group.broker(), name);
    return topic;
  }

  /** The group can call a topic before {@link #open} has returned. */
  private boolean isOpen() {
    return regions != null;
  }

  /** Frees all events uncommitted, and leaves the group. Returns the backlog, by Region. */
  public Map<String, OptionalLong> close() {
    regions.close();
    Map<String, OptionalLong> backlog = group.backlog(name);
    groups.detach(group.name(), name);
    eventsById.values().forEach(PipeEvent::release);
    eventsById.clear();
    return backlog;
  }

  /** Whether the host may make events now. If so, {@link #endPrefetch} must follow. */
  public boolean beginPrefetch() {
    return mayPrefetch() && prefetching.tryLock();
  }

  public void endPrefetch() {
    prefetching.unlock();
  }

  private boolean mayPrefetch() {
    return isOpen() && !group.failed() && prefetch.hasRoom();
  }

  /** Takes an event that the host has just made. Never refuses. */
  public void offer(SourceEvent event) {
    add(event, Spot.LAST);
  }

  private void add(SourceEvent made, Spot spot) {
    try {
      PipeEvent event = new PipeEvent(made, store, group, prefetch);
      eventsById.put(made.id(), event);
      enqueue(event, spot);
    } catch (RuntimeException | LinkageError e) {
      // Nobody would deliver the event, and no lag would show it.
      group.fail(e);
    }
  }

  private void enqueue(PipeEvent event, Spot spot) {
    long sizeBytes = event.prepare();
    boolean empty = event.source.isEmpty();
    offerInTurn(
        () -> {
          if (empty) {
            regions.hold(event);
            unwanted.add(event);
          } else {
            regions.offer(event, sizeBytes, event.entries(), spot);
          }
        });
    offers.incrementAndGet();
  }

  private void offerInTurn(Runnable offer) {
    synchronized (unoffered) {
      unoffered.add(offer);
      offerWhatWaits();
    }
  }

  private void offerWhatWaits() {
    synchronized (unoffered) {
      while (!unoffered.isEmpty() && group.attempt(name, unoffered.peek())) {
        unoffered.remove();
      }
    }
  }

  @Override
  public void beforePoll(Poll poll) {
    source.notePoll();
    // Also when other topics fill every response, this one must have an event to compete with.
    replenish(poll);
  }

  @Override
  public OptionalLong leaseMs() {
    return source.leaseMs();
  }

  @Override
  public boolean replenish(Poll poll) {
    long before = offers.get();
    if (mayPrefetch()) {
      source.whileOpen(source::prefetch);
    }
    return offers.get() != before;
  }

  @Override
  public List<Object> deliver(Poll poll, Response<Object> response, List<Integer> indexes) {
    List<Object> events = new ArrayList<>();
    for (int index : indexes) {
      Optional.ofNullable(deliver(poll, response, index)).ifPresent(events::add);
    }
    return events;
  }

  /** Null if the event was handed back after all. */
  private Object deliver(Poll poll, Response<Object> response, int index) {
    Object delivered = deliverAlone(poll, response, index);
    PipeEvent event = (PipeEvent) response.event(index);
    if (!event.isOutWhole(response.token(index)) || poll.isDue()) {
      withdrawFollowers(response, index);
    }
    return delivered;
  }

  private Object deliverAlone(Poll poll, Response<Object> response, int index) {
    PipeEvent event = (PipeEvent) response.event(index);
    event.noteAttempt(response.eventId(index), response.attempt(index));
    noteIfFailing(event);
    // Each delivery reads a page ahead, and all of them must fit into the client's one request.
    if (index > 0 && poll.isDue()) {
      group.broker().handBack(response.token(index));
      return null;
    }
    Object delivered = event.deliver(poll.consumer(), response.token(index), poll.frameBytes());
    if (delivered != null && event.ackIfEmpty(poll.consumer())) {
      unwanted.add(event);
      return null;
    }
    return delivered;
  }

  /** Leaves the Region's later events out of the response, since they would come too early. */
  private void withdrawFollowers(Response<Object> response, int index) {
    int region = ((PipeEvent) response.event(index)).region();
    for (int later = response.size() - 1; later > index; later--) {
      if (response.topic(later).equals(name)) {
        PipeEvent event = (PipeEvent) response.event(later);
        if (event.region() == region && event.withdraw(response.token(later))) {
          enqueue(event, Spot.NEXT);
          regions.settled(event);
        }
      }
    }
  }

  /** A page after the first, as the host's event. */
  public Object page(String consumer, Object eventId, long offset, long frameBytes)
      throws PageRefusedException {
    PipeEvent event = eventsById.get(eventId);
    if (event == null || group.failed()) {
      throw new PageRefusedException("the event is not in flight");
    }
    try {
      return event.page(consumer, offset, frameBytes);
    } catch (WeirException e) {
      group.fail(e);
      throw new PageRefusedException("Weir failed", e);
    } finally {
      event.takeSuccessor().ifPresent(next -> add(next, Spot.NEXT));
    }
  }

  public boolean ack(String consumer, Object eventId) {
    PipeEvent event = eventsById.get(eventId);
    if (!ask(event, held -> held.ack(consumer))) {
      return false;
    }
    settle(event, event.commit());
    return true;
  }

  public boolean nack(String consumer, Object eventId) {
    PipeEvent event = eventsById.get(eventId);
    if (!ask(event, held -> held.nack(consumer))) {
      return false;
    }
    noteIfFailing(event);
    return true;
  }

  private void noteIfFailing(PipeEvent event) {
    if (event.summary().failures() > 0) {
      failing.add(event);
    }
  }

  public boolean renew(String consumer, Object eventId) {
    return ask(eventsById.get(eventId), held -> held.renew(consumer));
  }

  private boolean ask(PipeEvent event, Predicate<PipeEvent> question) {
    try {
      return event != null && !group.failed() && question.test(event);
    } catch (WeirException e) {
      group.fail(e);
      return false;
    }
  }

  /** What follows the event is queued before the event goes, so the topic never looks drained. */
  private void settle(PipeEvent event, boolean committed) {
    failing.remove(event);
    if (committed) {
      event.takeSuccessor().ifPresent(next -> add(next, Spot.FIRST));
      eventsById.remove(event.source.id());
    } else {
      enqueue(event, Spot.FIRST);
    }
    regions.settled(event);
  }

  @Override
  public void notice(Notice<Object> notice) {
    if (notice.kind() == Notice.Kind.DISCARDED) {
      notice.event().ifPresent(event -> giveUp((PipeEvent) event, notice.region()));
    }
  }

  @Override
  public Optional<EventRows> rowsOf(String region, long eventId) {
    return group.broker().peek(name, region, eventId).map(event -> ((PipeEvent) event).summary());
  }

  @Override
  public List<Long> failingEvents(String region) {
    return failing.stream()
        .filter(event -> RegionQueues.name(event.region()).equals(region))
        .map(PipeEvent::eventId)
        .collect(Collectors.toList());
  }

  private void giveUp(PipeEvent event, String region) {
    unwanted.add(event);
    groups
        .losses()
        .add(group.name(), name, region, LossCause.DISCARDED, OptionalLong.of(event.entries()));
  }

  @Override
  public void refresh() {
    if (isOpen()) {
      source.whileOpen(
          () -> {
            offerWhatWaits();
            commitUnwanted();
            recount();
            reportSpread();
          });
    }
  }

  private void reportSpread() {
    if (exclusive) {
      source.spread().ifPresent(spread -> group.attempt(name, () -> regions.report(spread)));
    }
  }

  private void commitUnwanted() {
    for (int left = unwanted.size(); left > 0; left--) {
      PipeEvent event = unwanted.poll();
      try {
        if (event != null) {
          settle(event, event.discard());
        }
      } catch (Exception e) {
        Log.warn("could not commit a discarded event; it comes again after a restart", e);
      }
    }
  }

  private void recount() {
    Map<Integer, Long> waiting;
    try {
      waiting = source.waitingEntries();
    } catch (ConcurrentModificationException e) {
      // Some hosts keep their open batches in a plain map; the last count stands for a second.
      return;
    } catch (RuntimeException e) {
      if (!uncountable.getAndSet(true)) {
        Log.error(
            "group "
                + Log.quote(group.name())
                + ": IoTDB cannot count the backlog of "
                + Log.quote(name)
                + ". Its lag is unknown until that works again; rows still flow.",
            e);
      }
      group.run(regions::forgetWaiting);
      return;
    }
    uncountable.set(false);
    group.attempt(name, () -> regions.update(waiting));
  }

  /** Whether any event is still to be committed. */
  public boolean holdsEvents() {
    return !eventsById.isEmpty();
  }

  /** The events that have reached no consumer yet. */
  public int prefetchedEvents() {
    return prefetch.events();
  }

  /** The events that were delivered and are not committed. */
  public int uncommittedEvents() {
    return Math.max(0, eventsById.size() - prefetch.events());
  }

  /** The host's entries in all events. */
  public int entries() {
    return eventsById.values().stream().mapToInt(PipeEvent::entries).sum();
  }
}
