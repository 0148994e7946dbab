package io.weir;

import static io.weir.Arguments.countOrNone;
import static io.weir.Arguments.notNegative;
import static io.weir.Arguments.present;
import static io.weir.Arguments.utf8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/**
 * One consumer group on one node, in integer ids and batches, for a host that uses the built-in
 * queue and keeps its payloads by id. {@link Broker} does the same with names and objects, and
 * serves a host's own queues too.
 *
 * <p>Thread-safe. An id or token is never 0, and is refused once stale or by any other group. A
 * call that throws has changed nothing.
 */
public final class Group implements AutoCloseable {
  final long handle;
  private final LongSupplier clock;

  private Group(Options options) {
    handle = Native.open();
    clock = options.clock;
  }

  /** Opens an empty group, whose memory is outside the heap until it is closed. */
  public static Group open(Options options) {
    present(options, "the options");
    Weir.load();
    Group group = new Group(options);
    try {
      options.settings.forEach(group::configure);
    } catch (WeirException refused) {
      group.close();
      throw refused;
    }
    return group;
  }

  /** Frees the group. It may be called again, and while other threads are in a call. */
  @Override
  public void close() {
    Native.close(handle);
  }

  /** Makes the group fail as a bug in Weir would, for a host to test its way out of that. */
  public void forceFailure() {
    Native.forcePanic(handle);
  }

  /** As {@link Broker#configure}. */
  public void configure(String name, String value) {
    Native.configure(handle, utf8(name, "the setting's name"), settingValue(value));
  }

  /** As {@link Broker#configureTopic}. */
  public void configureTopic(long topic, String name, String value) {
    Native.configureTopic(handle, topic, utf8(name, "the setting's name"), settingValue(value));
  }

  /** Returns every setting, with the group's value. */
  public List<Setting> settings() {
    return new Fields(Native.settings(handle)).list(Setting.WORDS, Setting::new);
  }

  /** Returns every setting, with the value that holds for this topic. */
  public List<Setting> settings(long topic) {
    return new Fields(Native.topicSettings(handle, topic)).list(Setting.WORDS, Setting::new);
  }

  /** Adds a topic of built-in queues, and returns its id. */
  public long addTopic(String name, TopicMode mode) {
    return addTopic(name, mode, Storage.BUILT_IN);
  }

  long addTopic(String name, TopicMode mode, Storage storage) {
    boolean shared = present(mode, "the mode") == TopicMode.SHARED;
    boolean host = present(storage, "the storage") == Storage.HOST;
    return Native.addTopic(handle, utf8(name, "the topic's name"), shared, host);
  }

  /** Returns the id of the topic of this name. */
  public long findTopic(String name) {
    return Native.findTopic(handle, utf8(name, "the topic's name"));
  }

  /** Removes a topic, its queues and their events. Topic sets that named it go on without it. */
  public void removeTopic(long topic) {
    Native.removeTopic(handle, topic);
  }

  /** Adds an active queue for a Region, gives it an owner in the same step, and returns its id. */
  public long addQueue(long topic, String region) {
    return addQueues(topic, Arrays.asList(region))[0];
  }

  /** Adds several queues with one rebalance, and returns their ids in the order given. */
  public long[] addQueues(long topic, List<String> regions) {
    ByteArrayOutputStream names = new ByteArrayOutputStream();
    for (String region : present(regions, "the list of Regions")) {
      byte[] name = utf8(region, "a Region's name");
      if (region.indexOf('\0') >= 0) {
        throw new InvalidArgumentException("a Region's name holds a NUL");
      }
      names.write(name, 0, name.length);
      names.write(0);
    }
    return Native.addQueues(handle, topic, names.toByteArray());
  }

  /** Returns the id of this Region's queue. */
  public long findQueue(long topic, String region) {
    return Native.findQueue(handle, topic, utf8(region, "the Region's name"));
  }

  /** Removes a queue and its events. Other Regions move only as balance requires. */
  public void removeQueue(long queue) {
    Native.removeQueue(handle, queue);
  }

  /** Says whether this node leads the Region. An inactive queue is empty, and has no owner. */
  public void setActive(long queue, boolean active) {
    Native.setActive(handle, queue, active);
  }

  /** As {@link Broker#setLastOwner}. */
  public void setLastOwner(long queue, String consumer) {
    Native.setLastOwner(handle, now(), queue, utf8(consumer, "the consumer's name"));
  }

  /** As {@link Broker#setLeaders}. */
  public void setLeaders(long topic, int localNode, Map<Integer, Integer> regionsByNode) {
    long[] pairs =
        present(regionsByNode, "the map of leaders").entrySet().stream()
            .flatMap(entry -> Arrays.asList(entry.getKey(), entry.getValue()).stream())
            .mapToLong(
                number ->
                    notNegative(present(number, "a node's id or count"), "a node's id or count"))
            .toArray();
    Native.setLeaders(handle, topic, notNegative(localNode, "the local node's id"), pairs);
  }

  /** Returns the id of a set of topics. It lasts until each such call is matched by a release. */
  public long topicSet(long... topics) {
    return Native.topicSet(handle, present(topics, "the array of topics"));
  }

  /** Undoes one {@link #topicSet}. Consumers stay live for the set. */
  public void releaseTopicSet(long topicSet) {
    Native.releaseTopicSet(handle, topicSet);
  }

  /**
   * Returns the id of the consumer of this name, which is added if it is new. It is not live until
   * it polls or joins. Only {@link #leave} and {@link #forgetIdleConsumer} end its id.
   */
  public long addConsumer(String name) {
    return Native.addConsumer(handle, utf8(name, "the consumer's name"));
  }

  /** Returns the id of the consumer of this name. */
  public long findConsumer(String name) {
    return Native.findConsumer(handle, utf8(name, "the consumer's name"));
  }

  /** Makes consumers live for a set of topics, as a poll by each would, with one rebalance. */
  public void join(long topicSet, long... consumers) {
    Native.join(handle, now(), present(consumers, "the array of consumers"), topicSet);
  }

  /** As {@link Broker#keepAlive}. */
  public void keepAlive(long consumer, long topic) {
    Native.keepAlive(handle, now(), consumer, topic);
  }

  /** As {@link Broker#heartbeat}. */
  public void heartbeat(long consumer) {
    Native.heartbeat(handle, now(), consumer);
  }

  /** As {@link Broker#setDoneAtPoll}. */
  public void setDoneAtPoll(long consumer, boolean done) {
    Native.setDoneAtPoll(handle, consumer, done);
  }

  /** Lets the consumer go in good order: its Regions move, and its events go back at no cost. */
  public void leave(long consumer) {
    Native.leave(handle, now(), consumer);
  }

  /** Lets the consumer give up one topic in good order. It stays live for its others. */
  public void unsubscribe(long consumer, long topic) {
    Native.unsubscribe(handle, now(), consumer, topic);
  }

  /**
   * Evicts the consumer now, as the timeout would: its Regions move, and its events stay leased.
   */
  public void evict(long consumer) {
    Native.evict(handle, now(), consumer);
  }

  /** As {@link Broker#release}. */
  public void release(long consumer, boolean failed) {
    Native.release(handle, now(), consumer, failed);
  }

  /** Ends the id of one consumer that is no longer live and holds nothing, and returns its name. */
  public Optional<String> forgetIdleConsumer() {
    return Optional.ofNullable(Native.forgetIdleConsumer(handle));
  }

  /**
   * Returns a consumer whose last poll was empty and who would now get something. A host that holds
   * empty polls back asks after any call, until there is none, and polls again for each.
   */
  public OptionalLong nextWoken() {
    long consumer = Native.nextWoken(handle, now());
    return consumer == 0 ? OptionalLong.empty() : OptionalLong.of(consumer);
  }

  /** Appends events to a queue: all of them, or none with a {@link QueueFullException}. */
  public void offer(long queue, EventBatch events) {
    Native.offer(handle, now(), queue, present(events, "the batch").words, events.size());
  }

  /**
   * As {@link #offer}, each event with the key at its index: see {@link Offer#withKey}. Keep a
   * payload until {@link #firstUnsettled} or the frontier is past it.
   */
  public void offerKeyed(long queue, EventBatch events, long[] keys) {
    int count = present(events, "the batch").size();
    if (present(keys, "the array of keys").length < count) {
      throw new InvalidArgumentException(keys.length + " keys for " + count + " events");
    }
    Native.offerKeyed(handle, now(), queue, events.words, keys, count);
  }

  /** Returns the id of the key's first unsettled event. Its earlier ones will not come again. */
  public OptionalLong firstUnsettled(long queue, long key) {
    return SharedWords.ask(shared -> Native.firstUnsettled(handle, queue, key, shared));
  }

  /** Gives up all of a key's unsettled events, and returns how many. A notice reports each. */
  public long discardKey(long queue, long key) {
    return Native.discardKey(handle, now(), queue, key);
  }

  /** As {@link Broker#withdrawKey}, and returns the events' ids. */
  public long[] withdrawKey(long queue, long key) {
    return Native.withdrawKey(handle, now(), queue, key);
  }

  /** Returns who has keys of the queue, by name. */
  public List<KeyHolder> keyHolders(long queue) {
    return new Fields(Native.keyHolders(handle, now(), queue))
        .list(KeyHolder.WORDS, KeyHolder::new);
  }

  /** Puts an event, described as in {@link EventBatch}, before all unsettled ones. */
  public void offerFirst(long queue, long id, long sizeBytes, long entries, long timestampMillis) {
    EventBatch.check(sizeBytes, entries, timestampMillis);
    Native.offerOne(
        handle, now(), queue, Native.OFFER_FIRST, id, sizeBytes, entries, timestampMillis);
  }

  /** As {@link #offerFirst}, but before the first event that was never delivered. */
  public void offerNext(long queue, long id, long sizeBytes, long entries, long timestampMillis) {
    EventBatch.check(sizeBytes, entries, timestampMillis);
    Native.offerOne(
        handle, now(), queue, Native.OFFER_NEXT, id, sizeBytes, entries, timestampMillis);
  }

  /** Says how many entries the host has yet to offer, if it can know. They count in the lag. */
  public void setUnoffered(long queue, OptionalLong entries) {
    Native.setUnoffered(handle, now(), queue, countOrNone(entries, "the number of entries"));
  }

  /**
   * Makes the consumer live for the topics, leases it a response, and returns the number of events.
   */
  public int poll(long consumer, long topicSet, Budget budget, DeliveryBatch into) {
    int maxEvents =
        Math.min(present(budget, "the budget").maxEvents, present(into, "the batch").capacity);
    Native.poll(
        handle,
        now(),
        consumer,
        topicSet,
        budget.bytes,
        budget.hardLimit,
        maxEvents,
        budget.maxBuiltIn,
        budget.onePerRegion,
        budget.timeoutMs,
        into.words);
    return into.size();
  }

  /**
   * Acks the first {@code count} tokens. An ack after the end of the lease counts until its event
   * is delivered again. One after a nack or hand-back is stale.
   *
   * @return how many took effect; each of the others is stale, and is replaced by 0 in the array
   */
  public int ack(long[] tokens, int count) {
    return settle(Native.ACK, tokens, count);
  }

  /** Fails deliveries, which uses up one attempt of each. The result is as for {@link #ack}. */
  public int nack(long[] tokens, int count) {
    return settle(Native.NACK, tokens, count);
  }

  /**
   * Returns events that never reached the consumer, at no cost. The result is as for {@link #ack}.
   */
  public int handBack(long[] tokens, int count) {
    return settle(Native.HAND_BACK, tokens, count);
  }

  /**
   * Hands back an event whose size turned out to be another. Returns false if the token is stale.
   */
  public boolean handBackResized(long token, long sizeBytes) {
    return Native.handBackResized(handle, now(), token, notNegative(sizeBytes, "the new size"));
  }

  /** As {@link Broker#nackPartlyRead}. */
  public boolean nackPartlyRead(long token, long position) {
    return Native.nackPartlyRead(handle, now(), token, notNegative(position, "the position"));
  }

  /** As {@link Broker#nackWithDelay}. */
  public boolean nackWithDelay(long token, long delayMillis) {
    return Native.nackWithDelay(handle, now(), token, notNegative(delayMillis, "the delay"));
  }

  /** As {@link Broker#reject}. The result is as for {@link #ack}. */
  public int reject(long[] tokens, int count) {
    return settle(Native.REJECT, tokens, count);
  }

  /** Starts leases again. The result is as for {@link #ack}. */
  public int renew(long[] tokens, int count) {
    return settle(Native.RENEW, tokens, count);
  }

  /** Empties the queue, makes its tokens stale and forgets its frontier. */
  public void seek(long queue) {
    Native.seek(handle, queue);
  }

  /** Returns the id of the last event that is settled together with all before it. */
  public OptionalLong frontier(long queue) {
    return SharedWords.ask(shared -> Native.frontier(handle, queue, shared));
  }

  /** Returns the queue's parked events, in order. */
  public List<Parked<Void>> parked(long queue) {
    return new Fields(Native.parked(handle, queue))
        .list(Parked.WORDS, one -> new Parked<>(one, null));
  }

  /** Makes a parked event ready again, with all its attempts before it. */
  public void retry(long queue, long eventId) {
    Native.retry(handle, now(), queue, eventId);
  }

  /** Gives up an unsettled event in any state. A {@link Notice} reports it. */
  public void discard(long queue, long eventId) {
    Native.discard(handle, now(), queue, eventId);
  }

  /** Retries all of the queue's parked events, and returns how many. */
  public long retryAll(long queue) {
    return Native.retryAll(handle, now(), queue);
  }

  /** Gives up all of the queue's parked events, and returns how many. */
  public long discardAll(long queue) {
    return Native.discardAll(handle, now(), queue);
  }

  /** Ends the leases and evicts the consumers that are due. Other calls do so too. */
  public void tick() {
    Native.tick(handle, now());
  }

  /** Returns when, on the group's clock, {@link #tick} next has something to do. */
  public OptionalLong nextDeadlineMillis() {
    long millis = Native.nextDeadline(handle);
    return millis == Native.NONE ? OptionalLong.empty() : OptionalLong.of(millis);
  }

  /** Takes the oldest unread notice. */
  public Optional<Notice<Void>> nextNotice() {
    return nextNotice(/* heard= */ true);
  }

  /** A discard that does not count as heard holds the frontier until Weir is told that it was. */
  Optional<Notice<Void>> nextNotice(boolean heard) {
    Object[] notice = Native.nextNotice(handle, heard);
    return notice == null ? Optional.empty() : Optional.of(new Notice<>(new Fields(notice), null));
  }

  /** Returns the ids of all topics, by name. */
  public long[] topics() {
    return Native.topics(handle);
  }

  /** Returns the ids of all queues, by topic name and then Region name. */
  public long[] queues() {
    return Native.queues(handle);
  }

  /** Returns the ids of all consumers, live or not. */
  public long[] consumers() {
    return Native.consumers(handle);
  }

  /** Returns the ids of the queues that the consumer owns. */
  public long[] owned(long consumer) {
    return Native.owned(handle, consumer);
  }

  /** Returns the id of each queue's owner, or 0 where it has none. */
  public long[] owners(long... queues) {
    return Native.owners(handle, present(queues, "the array of queues"));
  }

  /** Returns the queue's owner, lag and health. */
  public QueueStatus queueStatus(long queue) {
    return new QueueStatus(new Fields(Native.queueStatus(handle, now(), queue)), null);
  }

  /** Returns all active queues, added up. */
  public Totals totals() {
    return new Totals(new Fields(Native.totals(handle, now())));
  }

  /** Returns the topic's active queues, added up. */
  public Totals totals(long topic) {
    return new Totals(new Fields(Native.topicTotals(handle, now(), topic)));
  }

  /** As {@link Broker#reportLoss}. */
  public void reportLoss(long queue, LossCause cause, OptionalLong entries) {
    int number = present(cause, "the cause").number;
    Native.reportLoss(handle, queue, number, countOrNone(entries, "the number of entries"));
  }

  /** As {@link Broker#acknowledgeLosses}. */
  public long acknowledgeLosses() {
    return Native.acknowledgeLosses(handle);
  }

  /** Returns the consumer's topics, load and last poll. */
  public ConsumerStatus consumerStatus(long consumer) {
    Fields status = new Fields(Native.consumerStatus(handle, now(), consumer));
    Set<String> topics =
        new TreeSet<>(
            StaleIds.each(
                Native.subscribed(handle, consumer), topic -> Native.topicName(handle, topic)));
    return new ConsumerStatus(status, topics);
  }

  /** Returns a sentence on why the consumer's last poll was empty or short, and what would help. */
  public String explain(long consumer) {
    return Native.explain(handle, now(), consumer);
  }

  /** Returns the totals since the group was opened. */
  public Counters counters() {
    return new Counters(new Fields(Native.counters(handle)));
  }

  long now() {
    return clock == null ? Native.NONE : notNegative(clock.getAsLong(), "the clock's time");
  }

  private static byte[] settingValue(String value) {
    return value == null ? null : utf8(value, "the setting's value");
  }

  private int settle(int how, long[] tokens, int count) {
    if (notNegative(count, "the count") > present(tokens, "the array of tokens").length) {
      throw new InvalidArgumentException(count + " tokens were asked for, of " + tokens.length);
    }
    return Native.settle(handle, now(), how, tokens, count);
  }
}
