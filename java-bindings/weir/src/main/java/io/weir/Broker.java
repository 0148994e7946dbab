package io.weir;

import static io.weir.Arguments.notNegative;
import static io.weir.Arguments.present;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The thinking of one consumer group's broker, for its {@code poll}, {@code commit} and lag methods
 * to delegate to.
 *
 * <p>A <i>topic</i> is split into <i>Regions</i>, each with one queue of events. The queues are the
 * host's own, each {@linkplain #bind bound} as a {@link HostQueue}, or built in, in which case the
 * broker keeps each {@linkplain #offer offered} event until it is settled. A host goes through
 * these steps:
 *
 * <ol>
 *   <li>Open a broker with {@link #builder}, and {@link #addTopic} and {@link #addQueue} or {@link
 *       #bind} what it serves.
 *   <li>Call {@link #poll} for each request of a consumer. Consumers are not registered: a poll
 *       makes one <i>live</i>, which gives it Regions, until it {@linkplain #leave leaves} or is
 *       silent for the consumer timeout. One poll spans both kinds of queue, under one budget.
 *   <li>Settle each event. One of a built-in queue is <i>leased</i> to its consumer: {@link #ack}
 *       or {@link #nack} its token before the lease ends, or it is delivered again. After its last
 *       attempt it is {@linkplain #parked parked}. Of the host's own queue, say {@link #committed}.
 *   <li>Call {@link #tick} about once a second, since the broker starts no thread.
 * </ol>
 *
 * <p>The broker stores nothing. To go on after a restart, give each event of a built-in queue
 * {@linkplain Offer#withId its position as its id}, store the queue's {@link #frontier}, and offer
 * again from there.
 *
 * <p>Thread-safe; no host code runs under a Weir lock. A topic, Region or consumer that a method
 * names and the broker does not have is a {@link NotFoundException}, unless the method says
 * otherwise.
 *
 * @param <E> the host's event type
 */
public final class Broker<E> implements AutoCloseable {
  private final Group group;
  private final Directory<E> directory;
  private final ConsumerCache consumers;
  private final Waiters waiters;
  private final Notifier<E> notifier;
  private final HostQueues<E> hostQueues;
  private final Statuses<E> statuses;
  private final Faults faults;

  private Broker(Options options, Listener<E> listener, FaultHandler faultHandler) {
    this.group = Group.open(options);
    this.faults = new Faults(faultHandler);
    this.directory = new Directory<>(group);
    this.waiters = new Waiters(group);
    this.consumers = new ConsumerCache(group, directory, waiters);
    this.notifier =
        new Notifier<>(
            group, directory, consumers, waiters, listener == null ? any -> {} : listener);
    if (listener == null) {
      // The notifier reads every notice, and nobody would hear these.
      group.configure("report-moves", "false");
    }
    this.hostQueues = new HostQueues<>(group, faults, waiters, notifier);
    this.statuses = new Statuses<>(group, directory, hostQueues);
  }

  /** Returns a builder with the default options and no listener. */
  public static <E> Builder<E> builder() {
    return new Builder<>();
  }

  /**
   * Builds a {@link Broker}.
   *
   * @param <E> the host's event type
   */
  public static final class Builder<E> {
    private Options options = Options.defaults();
    private Listener<E> listener;
    private FaultHandler faultHandler;

    private Builder() {}

    /** Sets the options, and returns this builder. */
    public Builder<E> options(Options settings) {
      options = present(settings, "the options");
      return this;
    }

    /**
     * Sets who hears of moves, evictions, blocks, parks, discards and losses, and returns this
     * builder.
     */
    public Builder<E> listener(Listener<E> hearer) {
      listener = present(hearer, "the listener");
      return this;
    }

    /**
     * Confines what a {@link HostQueue} throws to its own Region, and returns this builder. The
     * call that meets the fault goes on with the other Regions, and the next call tries that Region
     * again. Meanwhile {@link QueueStatus#fault} has the cause, and if the queue cannot report, its
     * lag is unknown. Without a handler, the call that meets a fault throws it.
     */
    public Builder<E> onQueueFault(FaultHandler handler) {
      faultHandler = present(handler, "the fault handler");
      return this;
    }

    /** Opens a broker, whose memory is partly outside the heap until it is closed. */
    public Broker<E> build() {
      return new Broker<>(options, listener, faultHandler);
    }
  }

  /** Frees the broker. It may be called again, and while other threads are in a call. */
  @Override
  public void close() {
    group.close();
    waiters.cancelAll();
  }

  /** As {@link Group#forceFailure}. */
  public void forceFailure() {
    group.forceFailure();
  }

  /**
   * Sets a setting by its name while the broker runs, for every topic that has no value of its own.
   * {@link #settings()} lists the names, ranges and defaults. A lease, backoff or timeout that is
   * running keeps its length.
   *
   * @param name such as {@code lease-ms}
   * @param value as people type it, such as {@code 30s}, {@code 10 min} or {@code TRUE}; null goes
   *     back to the library's default
   * @throws InvalidArgumentException with the nearest name, or the range
   */
  public void configure(String name, String value) {
    group.configure(name, value);
    waiters.wake();
  }

  /** As {@link #configure}, for one topic. With null the topic follows the broker's value again. */
  public void configureTopic(String topic, String name, String value) {
    group.configureTopic(directory.topicId(topic), name, value);
    waiters.wake();
  }

  /** Returns every setting, with the broker's value. */
  public List<Setting> settings() {
    return group.settings();
  }

  /** Returns every setting, with the value that holds for this topic. */
  public List<Setting> settings(String topic) {
    return group.settings(directory.topicId(topic));
  }

  /** Adds a topic with no Regions. */
  public void addTopic(String topic, TopicMode mode, Storage storage) {
    directory.addTopic(topic, mode, storage);
  }

  /** Removes a topic and its queues, and returns the unsettled events of the built-in ones. */
  public List<E> removeTopic(String topic) {
    notifier.tell();
    return thenTell(directory.removeTopic(topic));
  }

  /** Returns the names of all topics, sorted. */
  public List<String> topics() {
    return StaleIds.each(group.topics(), topic -> Native.topicName(group.handle, topic));
  }

  /** Returns whether the topic is there. */
  public boolean hasTopic(String topic) {
    return directory.hasTopic(topic);
  }

  /** Returns whether the topic is there and has this Region. */
  public boolean hasQueue(String topic, String region) {
    return directory.hasQueue(topic, region);
  }

  /**
   * Adds an active Region of a {@link Storage#HOST} topic, and gives it an owner in the same step.
   */
  public void bind(String topic, String region, HostQueue<E> queue) {
    bindAll(topic, Collections.singletonMap(region, queue));
  }

  /** As {@link #bind} for each Region: all of them with one rebalance, or none. */
  public void bindAll(String topic, Map<String, ? extends HostQueue<E>> queuesByRegion) {
    Map<String, HostQueue<E>> queues = new HashMap<>(present(queuesByRegion, "the map of queues"));
    queues.values().forEach(queue -> present(queue, "the queue"));
    directory.addHostQueues(topic, queues);
    notifier.tell();
  }

  /** Adds an active Region of a {@link Storage#BUILT_IN} topic, and gives it an owner likewise. */
  public void addQueue(String topic, String region) {
    addQueues(topic, Collections.singleton(region));
  }

  /**
   * Adds a built-in queue that only buffers the head of a queue that the host keeps. Its lag is
   * what the source reports, with the entries of the offered events as {@link Backlog#lingering},
   * and at least 1 while an event is unsettled. The source is asked where a {@link HostQueue} is,
   * but not in polls, and its faults are treated alike. The events do not count towards the
   * budget's limit on built-in ones.
   */
  public void addQueue(String topic, String region, BacklogSource source) {
    directory.addBuffer(topic, region, present(source, "the source"));
    notifier.tell();
  }

  /**
   * As {@link #addQueue(String, String)} for each Region: all of them with one rebalance, or none.
   */
  public void addQueues(String topic, Collection<String> regions) {
    List<String> names = new ArrayList<>(present(regions, "the list of Regions"));
    directory.addBuiltInQueues(topic, names);
    notifier.tell();
  }

  /** Removes a Region of either kind, and returns the unsettled events of a built-in one. */
  public List<E> removeQueue(String topic, String region) {
    notifier.tell();
    return thenTell(directory.removeQueue(topic, region));
  }

  /**
   * Says whether this node leads the Region. An inactive one has no owner, counts as no load and is
   * not polled.
   *
   * @return the unsettled events that a built-in queue drops on losing leadership
   */
  public List<E> setActive(String topic, String region, boolean active) {
    QueueEntry<E> queue = directory.queue(topic, region);
    if (!active) {
      return thenTell(notifier.empty(queue, () -> group.setActive(queue.id, false)));
    }
    group.setActive(queue.id, true);
    return thenTell(Collections.emptyList());
  }

  /**
   * Says how many of an exclusive topic's Regions each node of the cluster leads, so that all nodes
   * together spread them evenly. Tell every node the same, also of a topic that has no queue there.
   * This node's own entry is ignored: its active queues count. A topic that this is never called
   * for is balanced on each node alone.
   */
  public void setLeaders(String topic, int localNode, Map<Integer, Integer> regionsByNode) {
    group.setLeaders(directory.topicId(topic), localNode, regionsByNode);
    notifier.tell();
  }

  /**
   * States who last owned an active Region of an exclusive topic, to restore an assignment after
   * the host's own restart. The Region goes to that consumer as soon as it is live for the topic,
   * as far as balance allows, and waits for it as {@code rejoin-wait-ms} says. A later statement
   * replaces this.
   */
  public void setLastOwner(String topic, String region, String consumer) {
    group.setLastOwner(directory.queue(topic, region).id, consumer);
    notifier.tell();
  }

  /** Polls, as {@link #poll(PollRequest, Response)} does, into a new response. */
  public Response<E> poll(String consumer, Set<String> topics, Budget budget) {
    return poll(new PollRequest(consumer, topics, budget));
  }

  /** Polls, as {@link #poll(PollRequest, Response)} does, into a new response. */
  public Response<E> poll(PollRequest request) {
    return poll(request, new Response<>());
  }

  /**
   * Makes the consumer live for its topics, and fills the response from the queues that it may take
   * from. If this throws, whether for a {@link HostQueue} or for Weir, all events have gone back.
   *
   * @return {@code into}
   */
  public Response<E> poll(PollRequest request, Response<E> into) {
    present(into, "the response")
        .poll
        .run(group, directory, consumers, faults, present(request, "the request"));
    return into.hasNotices() ? thenTell(into) : thenWake(into);
  }

  /**
   * Waits after an empty poll until the consumer would get something, and returns true: poll again
   * then. One event wakes one consumer. Returns false if the time passes first, if the consumer
   * leaves, is evicted or is released meanwhile, or if the broker closes.
   *
   * <p>Wait for less than the consumer timeout. One of the waiting threads does what falls due
   * meanwhile, such as the end of a lease or backoff, and tells the listener. It takes the broker's
   * clock to keep pace with real time. For a {@link HostQueue} call {@link #changed}.
   */
  public boolean await(String consumer, long timeoutMillis) throws InterruptedException {
    notNegative(timeoutMillis, "the timeout");
    Optional<Waiter> waiter = consumers.waiter(consumer);
    return waiter.isPresent() && waiters.await(waiter.get(), timeoutMillis, notifier::tell);
  }

  /**
   * Tells of a {@link HostQueue} that has an event ready, or in which one was settled or came back.
   * The queue reports, and a consumer that {@link #await}s it is woken.
   */
  public void changed(String topic, String region) {
    hostQueues.report(Collections.singleton(directory.queue(topic, region)), waiters::wake);
  }

  /**
   * Hands back one event of a response, of either kind, at no cost in attempts. To keep their
   * order, hand back a Region's later events too, the last first.
   *
   * @return false if the host's queue cannot take it back and chooses to {@linkplain
   *     HostQueue#sendIfStuck send} it
   */
  public boolean handBack(Response<E> response, int index) {
    if (present(response, "the response").source(index).host == null) {
      handBack(response.token(index));
      return true;
    }
    if (!response.claim(index)) {
      throw new WrongStateException("event " + index + " of the response is already handed back");
    }
    return hostQueues.handBack(response, index, /* maySend= */ true);
  }

  /**
   * Hands back a whole response that could not be sent, in the right order and at no cost in
   * attempts. An event that its queue cannot take back is nacked. Events already handed back are
   * left alone.
   */
  public void handBack(Response<E> response) {
    for (int index = present(response, "the response").size() - 1; index >= 0; index--) {
      if (response.source(index).host == null) {
        handBack(response.token(index));
      } else if (response.claim(index)) {
        hostQueues.handBack(response, index, /* maySend= */ false);
      }
    }
  }

  /** Says that a consumer has committed this event of a host's queue, which is progress. */
  public void committed(String topic, String region, long eventId) {
    Native.committed(group.handle, directory.queue(topic, region).id, eventId);
  }

  /**
   * Makes consumers live for a set of topics, as a poll by each would, with one rebalance. It also
   * serves as a heartbeat, which keeps a consumer's Regions while it is too busy to poll.
   */
  public void join(Set<String> topics, Collection<String> names) {
    consumers.join(present(topics, "the set of topics"), present(names, "the list of consumers"));
    notifier.tell();
  }

  /**
   * Says that the consumer has committed, nacked or renewed an event of one of the host's queues.
   * If it is live for the topic, that keeps it so, as a poll would; otherwise nothing happens.
   * Built-in queues see to this themselves.
   */
  public void keepAlive(String consumer, String topic) {
    long topicId = directory.topicId(topic);
    thenTell(consumers.ifKnown(consumer, id -> group.keepAlive(id, topicId)));
  }

  /**
   * Passes on a sign of life from a thread that does not do the consumer's work. While the consumer
   * may be working through its last response, for one lease at most, that keeps it live as a poll
   * would. The broker need not know it.
   */
  public void heartbeat(String consumer) {
    thenTell(consumers.ifKnown(consumer, group::heartbeat));
  }

  /**
   * As {@code handover=poll}, for one consumer: it polls a topic only when it has worked through
   * all earlier responses, however late it commits. That holds for the keys and Regions that it has
   * already, and is forgotten when it leaves or is evicted. If the broker does not know it, nothing
   * happens.
   */
  public void setDoneAtPoll(String consumer, boolean done) {
    thenWake(consumers.ifKnown(consumer, id -> group.setDoneAtPoll(id, done)));
  }

  /**
   * Lets the consumer go in good order: its Regions move, its events go back at no cost, and their
   * tokens go stale.
   *
   * @return whether the broker knew the consumer; one that never polled may close too
   */
  public boolean leave(String consumer) {
    boolean known = consumers.ifKnown(consumer, group::leave);
    consumers.forget(consumer);
    hostQueues.release(directory.hostQueues(), queue -> queue.release(consumer));
    return known;
  }

  /** As {@link #leave}, for one topic. The consumer stays live for its others. */
  public boolean unsubscribe(String consumer, String topic) {
    long topicId = directory.topicId(topic);
    boolean known = consumers.ifKnown(consumer, id -> group.unsubscribe(id, topicId));
    hostQueues.release(directory.queues(topic), queue -> queue.release(consumer));
    return known;
  }

  /**
   * Evicts the consumer now, as the timeout would: its Regions move, and its events stay leased.
   *
   * @return whether the broker knew the consumer
   */
  public boolean evict(String consumer) {
    consumers.waiter(consumer).ifPresent(Waiter::cancel);
    return thenTell(consumers.ifKnown(consumer, group::evict));
  }

  /**
   * Takes back at once all that the consumer holds, in its place: built-in events have no backoff
   * and their tokens go stale, and each host's queue is asked to {@link HostQueue#release} its own,
   * or to {@link HostQueue#nackAll} of them. The consumer keeps its Regions, unless it is
   * {@linkplain #evict evicted} too. The broker need not know it.
   *
   * @param failed false after a lost response, which costs nothing; true after a death, when each
   *     event uses an attempt, since it may have been the cause
   */
  public void release(String consumer, boolean failed) {
    consumers.waiter(consumer).ifPresent(Waiter::cancel);
    consumers.ifKnown(consumer, id -> group.release(id, failed));
    hostQueues.release(
        directory.hostQueues(),
        failed ? queue -> queue.nackAll(consumer) : queue -> queue.release(consumer));
  }

  /** Ends leases, evicts and forgets silent consumers, and looks at each host queue's backlog. */
  public void tick() {
    group.tick();
    hostQueues.report(
        directory.hostQueues(),
        () -> {
          notifier.tell();
          consumers.forgetIdle();
        });
  }

  /**
   * Returns when, on the broker's clock, the next lease or backoff ends or the next consumer times
   * out. A host with only built-in queues may sleep until then instead of ticking each second. The
   * clock is {@link Weir#nowMillis}, unless {@link Options.Builder#clock} gave another.
   */
  public OptionalLong nextDeadlineMillis() {
    return group.nextDeadlineMillis();
  }

  /**
   * Appends an event to a built-in queue, or refuses it with a {@link QueueFullException}.
   *
   * @param entries how many of the host's entries the event stands for; lag counts these
   * @return its id, which is 1 in a new queue, and then one more than the last
   */
  public long offer(String topic, String region, E event, long sizeBytes, long entries) {
    Offer<E> offer = Offer.of(event, sizeBytes).withEntries(entries);
    return offer(topic, region, offer, Native.OFFER_LAST);
  }

  /** As {@link #offer(String, String, Object, long, long)}, with all that an offer can say. */
  public long offer(String topic, String region, Offer<E> offer) {
    return offer(topic, region, offer, Native.OFFER_LAST);
  }

  /**
   * Appends events to a built-in queue: all of them, or none with a {@link QueueFullException}.
   * Either each has a {@linkplain Offer#withKey key}, or none has.
   *
   * @return the id of the first; each other that names {@linkplain Offer#withId none} has one more
   *     than the last
   */
  public long offerAll(String topic, String region, List<Offer<E>> offers) {
    // Copied, so that no code of the host's list runs under a lock.
    List<Offer<E>> copy = new ArrayList<>(present(offers, "the list of offers"));
    return thenWake(
        directory.queue(topic, region).payloads.offerAll(copy, group.handle, group.now()));
  }

  /** As {@link #offer}, but before all unsettled events: for the continuation of one just acked. */
  public long offerFirst(String topic, String region, E event, long sizeBytes, long entries) {
    return offerFirst(topic, region, Offer.of(event, sizeBytes).withEntries(entries));
  }

  /** As {@link #offerFirst(String, String, Object, long, long)}, with all that an offer can say. */
  public long offerFirst(String topic, String region, Offer<E> offer) {
    return offer(topic, region, offer, Native.OFFER_FIRST);
  }

  /**
   * As {@link #offer}, but before the first event that was never delivered: for the continuation of
   * one that is still in flight. If that one comes back, it is delivered before its continuation.
   */
  public long offerNext(String topic, String region, Offer<E> offer) {
    return offer(topic, region, offer, Native.OFFER_NEXT);
  }

  /** Says how many entries the host has yet to offer, if it can know. They count in the lag. */
  public void setUnoffered(String topic, String region, OptionalLong entries) {
    group.setUnoffered(directory.queue(topic, region).id, entries);
  }

  /**
   * Settles a delivery from a built-in queue. An ack after the end of the lease counts until the
   * event is delivered again. One after a nack or hand-back is stale.
   *
   * @return the event, or nothing if the token is stale
   */
  public Optional<E> ack(long token) {
    SharedWords shared = SharedWords.acquire();
    long era = Payloads.era();
    E event;
    try {
      QueueEntry<E> queue =
          directory.queue(Native.ackOne(group.handle, group.now(), token, shared.address()));
      boolean isEarly = shared.get(1) != 0;
      event =
          queue == null ? null : queue.payloads.acked(shared.get(0), isEarly, group.handle, era);
    } finally {
      shared.release();
    }
    waiters.wake();
    return Optional.ofNullable(event);
  }

  /**
   * Acks all that the response holds of built-in queues, in one step, but for what was nacked or
   * handed back. Returns how many were not stale.
   */
  public int ack(Response<E> response) {
    return thenWake(present(response, "the response").ackIn(group));
  }

  /** Fails a delivery, which uses up one attempt. Returns false if the token is stale. */
  public boolean nack(long token) {
    return thenTell(group.nack(new long[] {token}, 1) == 1);
  }

  /**
   * As {@link #nack}, for an event that comes in parts, which the consumer has read only up to this
   * position, in any unit. It is free if no earlier such nack had come as far.
   */
  public boolean nackPartlyRead(long token, long position) {
    return thenTell(group.nackPartlyRead(token, position));
  }

  /**
   * As {@link #nack}, and the event waits this long in place of its backoff. The delay is rounded
   * up to two significant digits.
   */
  public boolean nackWithDelay(long token, long delayMillis) {
    return thenTell(group.nackWithDelay(token, delayMillis));
  }

  /**
   * As {@link #nack}, for an event that can never succeed: it is parked or discarded at once, as
   * the setting {@code exhausted} says.
   */
  public boolean reject(long token) {
    return thenTell(group.reject(new long[] {token}, 1) == 1);
  }

  /** Returns an event that never reached the consumer, at no cost. False if the token is stale. */
  public boolean handBack(long token) {
    return thenWake(group.handBack(new long[] {token}, 1) == 1);
  }

  /** As {@link #handBack(long)}, for an event whose size turned out to be another. */
  public boolean handBack(long token, long newSizeBytes) {
    return thenTell(group.handBackResized(token, newSizeBytes));
  }

  /** Starts a delivery's lease again. Returns false if the token is stale. */
  public boolean renew(long token) {
    return thenWake(group.renew(new long[] {token}, 1) == 1);
  }

  /**
   * Says that the host has moved to another position. Weir forgets any blocked or failing event,
   * and empties a built-in queue.
   *
   * @return the unsettled events of a built-in queue, whose tokens are now stale
   */
  public List<E> seek(String topic, String region) {
    QueueEntry<E> queue = directory.queue(topic, region);
    return thenTell(notifier.empty(queue, () -> group.seek(queue.id)));
  }

  /**
   * Returns the id of the last event of a built-in queue that is acked or discarded together with
   * all before it, or nothing if there is none since the last seek. With {@linkplain Offer#withId
   * the host's own ids} that is the position to store.
   */
  public OptionalLong frontier(String topic, String region) {
    notifier.tell();
    return group.frontier(directory.queue(topic, region).id);
  }

  /** Returns the parked events of a built-in queue, in order. */
  public List<Parked<E>> parked(String topic, String region) {
    QueueEntry<E> queue = directory.queue(topic, region);
    List<Parked<E>> parked = new ArrayList<>();
    group
        .parked(queue.id)
        .forEach(one -> parked.add(new Parked<>(one, queue.payloads.get(one.eventId()))));
    return parked;
  }

  /**
   * Makes a parked event ready again, with all its attempts before it, or ends a failed one's
   * backoff.
   */
  public void retry(String topic, String region, long eventId) {
    group.retry(directory.queue(topic, region).id, eventId);
    waiters.wake();
  }

  /** Returns an unsettled event of a built-in queue, or nothing if it has none of that id. */
  public Optional<E> peek(String topic, String region, long eventId) {
    notifier.tell();
    return Optional.ofNullable(directory.queue(topic, region).payloads.get(eventId));
  }

  /** Gives up an unsettled event in any state. The listener gets it in a {@link Notice}. */
  public void discard(String topic, String region, long eventId) {
    group.discard(directory.queue(topic, region).id, eventId);
    notifier.tell();
  }

  /** Retries all of the queue's parked events, and returns how many. */
  public long retryAll(String topic, String region) {
    return thenTell(group.retryAll(directory.queue(topic, region).id));
  }

  /** Gives up all of the queue's parked events, and returns how many. The listener gets each. */
  public long discardAll(String topic, String region) {
    return thenTell(group.discardAll(directory.queue(topic, region).id));
  }

  /** Gives up all of a key's unsettled events, and returns how many. The listener gets each. */
  public long discardKey(String topic, String region, long key) {
    return thenTell(group.discardKey(directory.queue(topic, region).id, key));
  }

  /** Returns the id of the key's first unsettled event. Its earlier ones will not come again. */
  public OptionalLong firstUnsettled(String topic, String region, long key) {
    return group.firstUnsettled(directory.queue(topic, region).id, key);
  }

  /**
   * Takes all of a key's unsettled events out of the queue as if they had never been offered, and
   * returns them in order. Their tokens go stale, and the key's holder keeps the key until it
   * polls. The {@link #frontier} passes them, so the host answers for them from here on.
   */
  public List<E> withdrawKey(String topic, String region, long key) {
    Payloads<E> payloads = directory.queue(topic, region).payloads;
    return thenTell(payloads.withdrawKey(key, group.handle, group.now()));
  }

  /** Returns who has keys of the queue, by name. */
  public List<KeyHolder> keyHolders(String topic, String region) {
    return thenTell(group.keyHolders(directory.queue(topic, region).id));
  }

  /** Returns each queue as it is now, by topic name and then Region name. */
  public List<QueueStatus> status() {
    return thenTell(statuses.ofAll());
  }

  /** Returns each queue of the topic as it is now, by Region name. */
  public List<QueueStatus> status(String topic) {
    return thenTell(statuses.ofTopic(topic));
  }

  /** Returns one queue as it is now. */
  public QueueStatus status(String topic, String region) {
    return thenTell(statuses.of(directory.queue(topic, region)));
  }

  /** Returns the lag of all active queues together, or nothing while that of one is unknown. */
  public OptionalLong lag() {
    return totals().lag();
  }

  /** Returns the lag of the topic's active queues together, or nothing while one is unknown. */
  public OptionalLong lag(String topic) {
    return totals(topic).lag();
  }

  /** Returns all active queues as they are now, added up, and all that was ever reported lost. */
  public Totals totals() {
    return thenTell(statuses.totals());
  }

  /** As {@link #totals()}, for one topic. Its losses include those of Regions that were removed. */
  public Totals totals(String topic) {
    return thenTell(statuses.totals(topic));
  }

  /**
   * Says that entries of a Region will never be delivered. Weir counts them, in {@link
   * QueueStatus#losses} and {@link Totals#losses}, and tells the listener.
   *
   * <p>The queue may be of either kind, and inactive. Its lag and events stay as they are. If it is
   * about to be removed, report first.
   *
   * @param entries how many, or nothing if the host cannot know; a loss of 0 entries is none
   */
  public void reportLoss(String topic, String region, LossCause cause, OptionalLong entries) {
    group.reportLoss(directory.queue(topic, region).id, cause, entries);
    notifier.tell();
  }

  /**
   * Says that somebody has seen all losses so far, which clears {@link Losses#unacknowledged}
   * everywhere. The other counts stay. Returns how many reports that was.
   */
  public long acknowledgeLosses() {
    return group.acknowledgeLosses();
  }

  /** Returns each consumer that is live, is waited for or holds built-in events, by name. */
  public List<ConsumerStatus> consumers() {
    group.tick();
    consumers.forgetIdle();
    List<ConsumerStatus> all = StaleIds.each(group.consumers(), group::consumerStatus);
    all.sort(Comparator.comparing(ConsumerStatus::name));
    return all;
  }

  /** Returns one consumer as it is now. One that is not live and holds nothing may be forgotten. */
  public ConsumerStatus consumer(String consumer) {
    return thenTell(consumers.ask(consumer, group::consumerStatus));
  }

  /** Returns the queues that the consumer owns, as they are now. */
  public List<QueueStatus> owned(String consumer) {
    group.tick();
    return thenTell(statuses.of(consumers.ask(consumer, group::owned)));
  }

  /** Returns a sentence on why the consumer's last poll was empty or short, and what would help. */
  public String explain(String consumer) {
    return consumers.ask(consumer, group::explain);
  }

  /** Returns the totals since the broker was opened. */
  public Counters counters() {
    return group.counters();
  }

  private long offer(String topic, String region, Offer<E> offer, int place) {
    Payloads<E> payloads = directory.queue(topic, region).payloads;
    long eventId = payloads.offer(offer, place, group.handle, group.now());
    waiters.wake();
    return eventId;
  }

  private <T> T thenWake(T result) {
    waiters.wake();
    return result;
  }

  private <T> T thenTell(T result) {
    notifier.tell();
    return result;
  }
}
