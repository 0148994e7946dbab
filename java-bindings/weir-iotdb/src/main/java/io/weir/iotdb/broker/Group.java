package io.weir.iotdb.broker;

import io.weir.Broker;
import io.weir.GroupFailedException;
import io.weir.Health;
import io.weir.LimitExceededException;
import io.weir.NotFoundException;
import io.weir.Notice;
import io.weir.Options;
import io.weir.QueueFullException;
import io.weir.QueueStatus;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.Totals;
import io.weir.WeirException;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Refusal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * One consumer group: its {@link Broker} and the adapters of its topics.
 *
 * <p>A group in which Weir has failed delivers and commits nothing more. The host keeps its
 * progress, so every uncommitted event comes again after a restart.
 */
public final class Group {
  private final String name;
  private final HostFacts host;
  private final LossBook losses;
  private final UnstoredProgress unstoredProgress;
  private final Clock clock;
  private final Frames frames;
  private final Broker<Object> broker;
  private final Poller poller;
  private final GroupSettings settings;
  private final Consumers consumers;
  private final Map<String, Topic> topics = new ConcurrentHashMap<>();

  /** For each topic that the broker does not have yet, the call that adds it. */
  private final Map<String, Runnable> unadded = new ConcurrentHashMap<>();

  private final Refusals refusals;
  private final HostCounts hostCounts = new HostCounts();

  private final AtomicBoolean failed = new AtomicBoolean();
  private volatile boolean closed;

  Group(
      String name,
      AgentOptions options,
      HostFacts host,
      LossBook losses,
      UnstoredProgress unstoredProgress,
      Clock clock) {
    this.name = name;
    this.host = host;
    this.losses = losses;
    this.unstoredProgress = unstoredProgress;
    this.clock = clock;
    this.frames = new Frames(host.checksSizes());
    this.refusals = new Refusals(name);
    long openedMs = clock.monotonicMs();
    this.broker =
        Broker.<Object>builder()
            .options(Options.builder().clock(() -> clock.monotonicMs() - openedMs).build())
            .listener(this::notice)
            .onQueueFault(this::queueFault)
            .build();

    this.poller = new Poller(this, options.pipeEventsPerPoll(), host.responseBytes());
    this.settings = new GroupSettings(name, broker, options.settings(), host);
    this.consumers = new Consumers(this, host);
  }

  public String name() {
    return name;
  }

  public Broker<Object> broker() {
    return broker;
  }

  public Clock clock() {
    return clock;
  }

  public Frames frames() {
    return frames;
  }

  /** How far a response is filled, whatever the frames allow. */
  public long responseBytes() {
    return host.responseBytes();
  }

  public Consumers consumers() {
    return consumers;
  }

  public HostCounts hostCounts() {
    return hostCounts;
  }

  public GroupSettings settings() {
    return settings;
  }

  /** The adapter of a topic, unless that has gone. */
  public Optional<Topic> topic(String topicName) {
    return Optional.ofNullable(topics.get(topicName));
  }

  public boolean failed() {
    return failed.get();
  }

  /** Runs calls that add nothing to Weir. If one fails, so has the group. Never throws. */
  public void run(Runnable calls) {
    if (!failed()) {
      try {
        calls.run();
      } catch (RuntimeException | LinkageError e) {
        fail(e);
      }
    }
  }

  /**
   * As {@link #run}, for calls that add to a topic, and so may meet a limit or a lack of memory.
   *
   * @return false if they did; the topic must then try again in each {@link Topic#refresh}
   */
  public boolean attempt(String topicName, Runnable calls) {
    return !unadded.containsKey(topicName) && goesThrough(topicName, calls);
  }

  private boolean goesThrough(String topicName, Runnable calls) {
    AtomicBoolean refused = new AtomicBoolean();
    run(
        () -> {
          try {
            calls.run();
          } catch (LimitExceededException | QueueFullException e) {
            refused.set(true);
            refusals.add(topicName, e);
          }
        });
    return !refused.get();
  }

  /** What Weir refuses at present, in words. Call {@link #refresh} first. */
  public Optional<String> refusal() {
    return refusals.any();
  }

  /** Which of its files the host cannot make for the group, in words. */
  public Optional<String> hostFault() {
    Stream<Optional<String>> ofPipes =
        topics.entrySet().stream()
            .filter(topic -> !topic.getValue().followsLeaders())
            .map(topic -> PipeNames.fault(name, topic.getKey(), host.mostPipeNameBytes()));
    return Stream.concat(Stream.of(unstoredProgress.any(name, topics.keySet())), ofPipes)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  /** Stops the group, and logs once what to do. */
  public void fail(Throwable cause) {
    if (!closed && failed.compareAndSet(false, true)) {
      Log.error(failure(), cause);
    }
  }

  private String failure() {
    return "group "
        + Log.quote(name)
        + " has stopped on this DataNode because Weir failed in it. No event was committed or"
        + " dropped by that, and other groups go on. Restart this DataNode, with or without the"
        + " agent, and it delivers every uncommitted event again. Please report this log.";
  }

  /**
   * Decides one response over all the named topics, whatever their kind.
   *
   * @return the host's events
   * @throws Refusal if Weir meets a limit, or the group has failed, with the remedy
   */
  public List<Object> poll(Poll poll, Set<String> topicNames) {
    Map<String, Topic> polled = new HashMap<>();
    for (String topicName : topicNames) {
      Topic topic = topics.get(topicName);
      if (topic != null && !unadded.containsKey(topicName)) {
        polled.put(topicName, topic);
      }
    }
    List<Object> events = Collections.emptyList();
    try {
      if (!failed() && !polled.isEmpty()) {
        // A topic can be altered at any time, and leases begin only in polls.
        polled.forEach(
            (key, topic) -> topic.leaseMs().ifPresent(ms -> settings.followLease(key, ms)));
        events = poller.poll(poll, polled);
      }
    } catch (GroupFailedException e) {
      fail(e);
    } catch (WeirException e) {
      // A topic that was dropped during the poll is no fault of the consumer's.
      if (topics.entrySet().containsAll(polled.entrySet())) {
        throw new Refusal("Weir: " + e.getMessage());
      }
    }
    if (failed()) {
      throw new Refusal("Weir: " + failure());
    }
    return events;
  }

  /** Empty if the topic has gone. */
  public Optional<Totals> totals(String topicName) {
    try {
      return Optional.of(broker.totals(topicName));
    } catch (NotFoundException gone) {
      return Optional.empty();
    }
  }

  /** The lag of each of the topic's Regions that this node leads and that is not caught up. */
  public Map<String, OptionalLong> backlog(String topicName) {
    Map<String, OptionalLong> backlog = new HashMap<>();
    run(
        () ->
            queuesOf(topicName).stream()
                .filter(queue -> queue.health() != Health.INACTIVE && queue.lag().orElse(1) > 0)
                .forEach(queue -> backlog.put(queue.region(), queue.lag())));
    return backlog;
  }

  private List<QueueStatus> queuesOf(String topicName) {
    try {
      return broker.status(topicName);
    } catch (NotFoundException gone) {
      return Collections.emptyList();
    }
  }

  /** Recounts what waits in the host, and tries refused calls again. Call before reading status. */
  public void refresh() {
    if (!failed()) {
      followSettings();
      refusals.keepOnly(topics.keySet());
      Chore.forEach(topics.entrySet(), entry -> refresh(entry.getKey(), entry.getValue()));
    }
  }

  private void followSettings() {
    try {
      settings.follow();
    } catch (LimitExceededException shortOfMemory) {
      // The next refresh tries again.
      return;
    }
  }

  private void refresh(String topicName, Topic topic) {
    refusals.retry(
        topicName,
        () -> {
          addToBroker(topicName);
          topic.refresh();
        });
  }

  /** A fault of the host's, whose queues report here, is no reason to stop the group. */
  void tick() {
    try {
      if (!failed()) {
        broker.tick();
        consumers.followSubscriptions();
        refresh();
      }
    } catch (WeirException e) {
      fail(e);
    }
  }

  private void queueFault(String topic, String region, Throwable cause) {
    Log.error(
        "group "
            + Log.quote(name)
            + ": IoTDB failed in "
            + region
            + " of "
            + Log.quote(topic)
            + ". The Region is tried again, and the others go on.",
        cause);
  }

  private void notice(Notice<Object> notice) {
    String line = "group " + Log.quote(name) + ": " + notice;
    if (notice.kind() == Notice.Kind.MOVED) {
      Log.info(
          line
              + notice
                  .moveCause()
                  .map(cause -> " (cause: " + cause.name().toLowerCase(Locale.ROOT) + ")")
                  .orElse(""));
    } else if (notice.kind() == Notice.Kind.LOST) {
      losses.add(
          name, notice.topic(), notice.region(), notice.lossCause().get(), notice.lostEntries());
    } else {
      Log.warn(line);
    }
    Topic topic = topics.get(notice.topic());
    if (topic != null) {
      topic.notice(notice);
    }
  }

  void addTopic(String topicName, TopicMode mode, Storage storage, Topic topic) {
    unadded.put(
        topicName,
        () -> {
          if (!broker.hasTopic(topicName)) {
            broker.addTopic(topicName, mode, storage);
          }
          settings.topicAdded(topicName, mode, topic.followsLeaders());
        });
    addToBroker(topicName);
    topics.put(topicName, topic);
  }

  private void addToBroker(String topicName) {
    unadded.computeIfPresent(topicName, (key, add) -> goesThrough(key, add) ? null : add);
  }

  boolean hasTopics() {
    return !topics.isEmpty();
  }

  void removeTopic(String topicName) {
    if (topics.remove(topicName) != null && unadded.remove(topicName) == null) {
      run(
          () -> {
            settings.topicRemoved(topicName);
            broker.removeTopic(topicName);
          });
    }
  }

  void close() {
    closed = true;
    broker.close();
  }
}
