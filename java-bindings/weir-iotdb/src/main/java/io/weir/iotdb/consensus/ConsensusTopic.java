package io.weir.iotdb.consensus;

import io.weir.ClosedException;
import io.weir.LossCause;
import io.weir.NotFoundException;
import io.weir.Notice;
import io.weir.QueueStatus;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.UnknownIdException;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One consensus topic of one group: feeds Weir's queues from the host's, and tells it of Regions
 * and leaders.
 *
 * <p>Only changes of Regions and leaders take this object's lock. The rest is called by the host
 * under locks of its own.
 */
public final class ConsensusTopic implements Topic {
  private static final long NEVER = -1;

  /** Each Region with a backlog keeps a response ready, but all together only so many. */
  private static final int RESPONSES_AHEAD = 4;

  private final Groups groups;
  private final String name;
  private final Predicate<String> scope;
  private final Leaders leaders;
  private final Room room;
  private final LongSupplier messageIds;
  private final Map<String, RegionFeed> feeds = new ConcurrentHashMap<>();
  private final PendingErrors errors = new PendingErrors();

  /** Notices come on any thread, even under a Region's monitor, so they are acted on later. */
  private final Queue<Notice<Object>> notices = new ConcurrentLinkedQueue<>();

  private final SmallestFrame smallestFrame = new SmallestFrame();
  private volatile Group group;
  private volatile long leadersVersion = NEVER;
  private Supplier<List<RegionQueue>> hostQueues = Collections::emptyList;
  private boolean closed;
  private boolean regionRefused;

  ConsensusTopic(
      Groups groups,
      String name,
      Predicate<String> scope,
      Leaders leaders,
      Room room,
      LongSupplier messageIds) {
    this.groups = groups;
    this.name = name;
    this.scope = scope;
    this.leaders = leaders;
    this.room = room;
    this.messageIds = messageIds;
  }

  /** A poll may reach the topic before it knows its group, and then waits for this lock. */
  synchronized void open(String groupName) {
    group = groups.attach(groupName, name, TopicMode.EXCLUSIVE, Storage.BUILT_IN, this);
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
        feed.outbox.close();
        group.run(() -> group.broker().removeQueue(name, region));
      }
    }
    regionRefused = false;
    queues.stream().filter(queue -> !feeds.containsKey(queue.region())).forEach(this::bind);
    leadersVersion = NEVER;
  }

  private void bind(RegionQueue queue) {
    String region = queue.region();

    RegionFeed feed = new RegionFeed(new Place(group, name, queue, room), errors, messageIds);
    if (group.attempt(name, () -> group.broker().addQueue(name, region, feed))) {
      feeds.put(region, feed);
      followHost(region);
    } else {
      regionRefused = true;
    }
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
  public Optional<EventRows> rowsOf(String region, long eventId) {
    return feedOf(region)
        .flatMap(
            feed ->
                group
                    .broker()
                    .peek(name, region, eventId)
                    .map(slice -> feed.outbox.describe((Slice) slice)));
  }

  @Override
  public List<Long> failingEvents(String region) {
    return feedOf(region).map(feed -> feed.outbox.failingIds()).orElse(Collections.emptyList());
  }

  private Optional<RegionFeed> feedOf(String region) {
    return Optional.ofNullable(feeds.get(region));
  }

  @Override
  public boolean followsLeaders() {
    return true;
  }

  /** The Region's queue has been sought, or this node has become its leader or ceased to be. */
  public void followHost(String region) {
    feedOf(region).ifPresent(feed -> group.run(feed.outbox::followHost));
  }

  /** The consumer has answered those messages, in that order. */
  public void answered(String consumer, List<Receipt> receipts, Answer answer) {
    Set<RegionFeed> concerned = new HashSet<>();
    List<Long> ids = new ArrayList<>();
    for (Receipt receipt : receipts) {
      ids.add(receipt.messageId);
      RegionFeed feed = feeds.get(receipt.region);
      if (feed != null) {
        concerned.add(feed);
        group.run(() -> feed.outbox.answer(consumer, receipt.messageId, answer));
      }
    }
    if (answer == Answer.COMMIT) {
      AutoCommit.isBehind(ids).ifPresent(is -> group.consumers().setDoneAtPoll(consumer, is));
    }
    actOnNotices();
    Chore.forEach(concerned, RegionFeed::commitSettled);
  }

  @Override
  public void notice(Notice<Object> notice) {
    if (notice.event().isPresent()) {
      notices.add(notice);
    }
  }

  private void actOnNotices() {
    for (Notice<Object> next = notices.poll(); next != null; next = notices.poll()) {
      Notice<Object> notice = next;
      feedOf(notice.region()).ifPresent(feed -> unlessGone(() -> actOn(notice, feed)));
    }
  }

  private void actOn(Notice<Object> notice, RegionFeed feed) {
    Slice slice = (Slice) notice.event().get();
    if (notice.kind() == Notice.Kind.BLOCKED) {
      feed.outbox.blocked(slice);
      feed.outbox.cutIfBlocked(mostMessageBytes());
    } else if (notice.kind() == Notice.Kind.DISCARDED) {
      lost(notice.region(), LossCause.DISCARDED, OptionalLong.of(slice.rows.entries));
      group.hostCounts().countDiscarded(slice.rows.count);
      Log.warn(
          feed.place.label
              + " gave up event "
              + notice.eventId()
              + " with its "
              + slice.rows.count
              + " rows"
              + (slice.hasKey() ? " of " + Log.quote(slice.rows.device) : ""));
      feed.outbox.discarded(slice);
    }
  }

  @Override
  public OptionalLong leaseMs() {
    return feeds.values().stream().mapToLong(feed -> feed.queue().leaseMs()).findAny();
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
    smallestFrame.note(poll.frameBytes(), group.clock());
    actOnNotices();
    Intake.Demand demand = demandOf(poll);
    feeds.values().forEach(feed -> feed.intake.topUp(demand));
  }

  /** Once in a poll, so that one idle consumer does not spend its whole timeout on reading. */
  @Override
  public boolean replenish(Poll poll) {
    boolean more = !notices.isEmpty();
    actOnNotices();
    if (group.settings().splitsByDevice(name)
        && !group.settings().isPaused(name)
        && poll.isFirstTo(this)) {
      Intake.Demand demand = demandOf(poll);
      for (RegionFeed feed : feeds.values()) {
        more |= feed.intake.lookFurther(demand);
      }
    }
    return more;
  }

  private Intake.Demand demandOf(Poll poll) {
    int backlogged = 0;
    for (RegionFeed feed : feeds.values()) {
      backlogged += Math.min(1, feed.queue().readyEvents());
    }
    long responseBytes = Math.min(group.responseBytes(), poll.frameBytes());
    return new Intake.Demand(
        poll,
        group.settings().splitsByDevice(name),
        Math.max(1, responseBytes / Math.max(1, backlogged / RESPONSES_AHEAD)),
        mostMessageBytes());
  }

  private long mostMessageBytes() {
    return group.frames().payloadIn(smallestFrame.bytes());
  }

  @Override
  public List<Object> deliver(Poll poll, Response<Object> response, List<Integer> indexes) {
    Map<String, List<Integer>> byRegion = new LinkedHashMap<>();
    indexes.forEach(
        index ->
            byRegion.computeIfAbsent(response.region(index), any -> new ArrayList<>()).add(index));
    List<Object> messages = new ArrayList<>();
    byRegion.forEach(
        (region, ofRegion) ->
            feedOf(region)
                .ifPresent(
                    feed ->
                        messages.addAll(feed.outbox.deliver(poll.consumer(), response, ofRegion))));
    return messages;
  }

  /** Every consumer gets them, since any may have rows of a Region. */
  @Override
  public long addWatermarks(Poll poll, long spareBytes, List<Object> messages) {
    long left = spareBytes;
    for (RegionFeed feed : feeds.values()) {
      left -= feed.outbox.addWatermarkTo(messages, poll.consumer(), left);
    }
    return left;
  }

  @Override
  public void refresh() {
    retryRefusedRegions();
    reportLeaders();
    actOnNotices();
    for (RegionFeed feed : feeds.values()) {
      unlessGone(() -> feed.outbox.cutIfBlocked(mostMessageBytes()));
      feed.intake.recount();
    }
    Chore.forEach(feeds.values(), RegionFeed::commitSettled);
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
