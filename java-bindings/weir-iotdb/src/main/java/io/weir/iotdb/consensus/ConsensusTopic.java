package io.weir.iotdb.consensus;

import io.weir.ClosedException;
import io.weir.LossCause;
import io.weir.NotFoundException;
import io.weir.QueueStatus;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.UnknownIdException;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One consensus topic of one group: tells Weir of its Regions, their leaders and their commits.
 *
 * <p>Only changes of Regions and leaders take this object's lock. The rest is called by the host
 * under locks of its own.
 */
public final class ConsensusTopic implements Topic {
  private static final long NEVER = -1;

  private final Groups groups;
  private final String name;
  private final Predicate<String> scope;
  private final Leaders leaders;
  private final Map<String, RegionFeed> feeds = new ConcurrentHashMap<>();
  private final PendingErrors errors = new PendingErrors();
  private volatile Group group;
  private volatile long leadersVersion = NEVER;
  private Supplier<List<RegionQueue>> hostQueues = Collections::emptyList;
  private boolean closed;
  private boolean regionRefused;

  private ConsensusTopic(Groups groups, String name, Predicate<String> scope, Leaders leaders) {
    this.groups = groups;
    this.name = name;
    this.scope = scope;
    this.leaders = leaders;
  }

  static ConsensusTopic open(
      Groups groups, String group, String name, Predicate<String> scope, Leaders leaders) {
    ConsensusTopic topic = new ConsensusTopic(groups, name, scope, leaders);
    // A poll may reach the topic before it knows its group, and then waits for this lock.
    synchronized (topic) {
      topic.group = groups.attach(group, name, TopicMode.EXCLUSIVE, Storage.HOST, topic);
    }
    return topic;
  }

  synchronized void close() {
    closed = true;
    groups.detach(group.name(), name);
  }

  String name() {
    return name;
  }

  synchronized boolean hasQueues() {
    return !feeds.isEmpty() || regionRefused;
  }

  /** From now on the topic's Regions are those that the supplier lists. */
  synchronized void follow(Supplier<List<RegionQueue>> queues) {
    hostQueues = queues;
    rebind();
  }

  /** Makes Weir's Regions the host's. */
  synchronized void rebind() {
    Set<RegionQueue> queues = new LinkedHashSet<>(hostQueues.get());
    for (RegionFeed feed : new ArrayList<>(feeds.values())) {
      if (!queues.contains(feed.queue())) {
        String region = feed.queue().region();
        feeds.remove(region);
        errors.forget(region);
        group.run(() -> group.broker().removeQueue(name, region));
      }
    }
    regionRefused = false;
    queues.stream().filter(queue -> !feeds.containsKey(queue.region())).forEach(this::bind);
    leadersVersion = NEVER;
  }

  private void bind(RegionQueue queue) {
    String region = queue.region();

    RegionFeed feed =
        new RegionFeed(
            queue,
            label(region),
            errors,
            group,
            entries -> lost(region, LossCause.DISCARDED, entries));
    feeds.put(region, feed);
    if (group.attempt(name, () -> group.broker().bind(name, region, feed))) {
      reportRole(region);
    } else {
      feeds.remove(region);
      regionRefused = true;
    }
  }

  private String label(String region) {
    return "group " + Log.quote(group.name()) + ": " + region + " of " + Log.quote(name);
  }

  public void lost(String region, LossCause cause, OptionalLong entries) {
    unlessGone(() -> group.broker().reportLoss(name, region, cause, entries));
  }

  @Override
  public OptionalLong walUsedPercent(String region) {
    return fillingOf(region).walUsedPercent();
  }

  @Override
  public Optional<BackfillProgress> backfill(String region) {
    return fillingOf(region).progress();
  }

  private Filling fillingOf(String region) {
    RegionFeed feed = feeds.get(region);
    return feed == null ? Filling.OFF : feed.queue().filling();
  }

  @Override
  public OptionalLong ageMs(String region) {
    RegionFeed feed = feeds.get(region);
    return feed == null ? OptionalLong.empty() : feed.ageMs();
  }

  @Override
  public long heldInHost(String consumer) {
    return feeds.values().stream().mapToLong(feed -> feed.heldBy(consumer)).sum();
  }

  @Override
  public OptionalLong entriesInHost(String region, long eventId) {
    RegionFeed feed = feeds.get(region);
    return feed == null ? OptionalLong.empty() : feed.queue().entriesIn(eventId);
  }

  @Override
  public OptionalLong rowsInHost(String region, long eventId) {
    RegionFeed feed = feeds.get(region);
    return feed == null ? OptionalLong.empty() : feed.rowsIn(eventId);
  }

  @Override
  public boolean followsLeaders() {
    return true;
  }

  @Override
  public boolean discardInHost(String region, long eventId) {
    RegionFeed feed = feeds.get(region);
    return feed != null
        && feed.queue().entriesIn(eventId).isPresent()
        && feed.discardUnread(eventId);
  }

  /** This node has become the Region's leader, or has ceased to be. */
  public void roleChanged(String region) {
    RegionFeed feed = feeds.get(region);
    if (feed != null && !feed.queue().isLeader()) {
      feed.releaseAll();
    }
    reportRole(region);
  }

  private synchronized void reportRole(String region) {
    RegionFeed feed = feeds.get(region);
    if (feed != null) {
      group.run(() -> group.broker().setActive(name, region, feed.queue().isLeader()));
    }
  }

  public void committed(String region, long eventId) {
    unlessGone(() -> group.broker().committed(name, region, eventId));
  }

  /** The consumer has committed, nacked or renewed an event. */
  public void answered(String consumer) {
    unlessGone(() -> group.broker().keepAlive(consumer, name));
  }

  @Override
  public OptionalLong leaseMs() {
    return feeds.values().stream().mapToLong(feed -> feed.queue().leaseMs()).findAny();
  }

  /** The host has emptied the Region's queue and moved it to another position. */
  public void sought(String region) {
    Optional.ofNullable(feeds.get(region)).ifPresent(RegionFeed::forgetEvents);
    unlessGone(() -> group.broker().seek(name, region));
  }

  /** Empty if Weir does not serve that Region. */
  public Optional<QueueStatus> status(String region) {
    AtomicReference<QueueStatus> status = new AtomicReference<>();
    unlessGone(() -> status.set(group.broker().status(name, region)));
    return Optional.ofNullable(status.get());
  }

  /** The host goes on using a queue for a moment before Weir has it, and after. */
  private void unlessGone(Runnable call) {
    group.run(
        () -> {
          try {
            call.run();
          } catch (NotFoundException | UnknownIdException | ClosedException gone) {
            return;
          }
        });
  }

  @Override
  public void beforePoll(Poll poll) {
    if (leadersVersion != leaders.version()) {
      reportLeaders();
    }
  }

  @Override
  public void refresh() {
    retryRefusedRegions();
    reportLeaders();
    feeds.values().forEach(RegionFeed::endOverdueLeases);
  }

  private synchronized void retryRefusedRegions() {
    if (regionRefused && !closed) {
      rebind();
    }
  }

  /** A queue that fails has been logged, and is left alone until it works again. */
  void tend() {
    Chore.forEach(
        feeds.values(),
        feed -> {
          Optional<QueueStatus> status = status(feed.queue().region());
          if (!status.flatMap(QueueStatus::fault).isPresent()) {
            status.ifPresent(known -> feed.noteAge(known.lag()));
            feed.tend();
          }
        });
  }

  @Override
  public Optional<Object> takeError(Poll poll) {
    return errors.take(poll.consumer());
  }

  /** Leaders change in bursts, so they are counted when next needed and not at each change. */
  private synchronized void reportLeaders() {
    leaders.refresh();
    long version = leaders.version();
    if (!closed && version != leadersVersion) {
      Map<Integer, Integer> regionsByNode = leaders.count(feeds.keySet(), scope);
      if (group.attempt(
          name, () -> group.broker().setLeaders(name, leaders.localNodeId(), regionsByNode))) {
        leadersVersion = version;
      }
    }
  }
}
