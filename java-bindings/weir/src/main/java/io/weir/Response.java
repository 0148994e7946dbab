package io.weir;

import static io.weir.Arguments.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The result of {@link Broker#poll}. Not thread-safe. A host that polls into the same response
 * again allocates nothing.
 *
 * @param <E> the host's event type
 */
public final class Response<E> extends PollResult {
  private static final int FIRST_CAPACITY = 4;
  private static final long HANDED_BACK = -1;

  final PollDriver<E> poll = new PollDriver<>(this);
  String consumer;
  QueueEntry<E> reasonSource;
  private final List<E> events = new ArrayList<>(FIRST_CAPACITY);
  private final List<QueueEntry<E>> sources = new ArrayList<>(FIRST_CAPACITY);
  private long[] deliveries = new long[FIRST_CAPACITY * Native.DELIVERY_WORDS];
  private long[] tokens = {};

  /** Makes an empty response, to poll into. */
  public Response() {
    super(0);
  }

  @Override
  public int size() {
    return events.size();
  }

  /** Returns a view of the events, which lasts until this response is polled into again. */
  public List<E> events() {
    return Collections.unmodifiableList(events);
  }

  /** Returns the event. */
  public E event(int index) {
    return events.get(index(index, size()));
  }

  /** Returns the token that settles the event of a built-in queue; for a host's queue, 0. */
  public long token(int index) {
    return Math.max(0, deliveries[start(index) + Native.DELIVERY_TOKEN]);
  }

  /** Returns which attempt this is: 1 for an event that has never failed. */
  public int attempt(int index) {
    return (int) deliveries[start(index) + Native.DELIVERY_ATTEMPT];
  }

  /** Returns the name of the event's topic. */
  public String topic(int index) {
    return source(index).topic;
  }

  /** Returns the name of the event's Region. */
  public String region(int index) {
    return source(index).region;
  }

  /** Returns the id of the event's offer, or that its {@link HostQueue} gave it. */
  public long eventId(int index) {
    return deliveries[start(index) + Native.DELIVERY_EVENT_ID];
  }

  /** Returns the event's size. */
  public long sizeBytes(int index) {
    return deliveries[start(index) + Native.DELIVERY_SIZE_BYTES];
  }

  /** Returns the topic of the Region that the {@link #reason} is about, if it is about one. */
  public Optional<String> reasonTopic() {
    return Optional.ofNullable(reasonSource).map(source -> source.topic);
  }

  /** Returns the Region that the {@link #reason} is about, if it is about one. */
  public Optional<String> reasonRegion() {
    return Optional.ofNullable(reasonSource).map(source -> source.region);
  }

  QueueEntry<E> source(int index) {
    return sources.get(index(index, size()));
  }

  /** Returns whether the host's event was still this response's to hand back. */
  boolean claim(int index) {
    boolean first = deliveries[start(index) + Native.DELIVERY_TOKEN] != HANDED_BACK;
    deliveries[start(index) + Native.DELIVERY_TOKEN] = HANDED_BACK;
    return first;
  }

  /** Returns how many of the tokens were still good. */
  int ackIn(Group group) {
    int count = size();
    if (tokens.length < count) {
      tokens = new long[count];
    }
    for (int index = 0; index < count; index++) {
      tokens[index] = token(index);
    }
    long era = Payloads.era();
    int accepted = group.ack(tokens, count);
    for (int index = 0; index < count; ) {
      QueueEntry<E> source = sources.get(index);
      synchronized (source.payloads) {
        for (; index < count && sources.get(index).id == source.id; index++) {
          if (tokens[index] != 0) {
            source.payloads.ackedLocked(eventId(index), group.handle, era);
          }
        }
      }
    }
    return accepted;
  }

  void reset(String poller) {
    consumer = poller;
    reasonSource = null;
    events.clear();
    sources.clear();
  }

  void add(QueueEntry<E> source, E event) {
    sources.add(source);
    events.add(event);
  }

  void describeLast(long token, long eventId, long sizeBytes, long attempt) {
    int at = (events.size() - 1) * Native.DELIVERY_WORDS;
    if (at == deliveries.length) {
      deliveries = Arrays.copyOf(deliveries, at * 2);
    }
    deliveries[at + Native.DELIVERY_TOKEN] = token;
    deliveries[at + Native.DELIVERY_EVENT_ID] = eventId;
    deliveries[at + Native.DELIVERY_SIZE_BYTES] = sizeBytes;
    deliveries[at + Native.DELIVERY_ATTEMPT] = attempt;
  }

  void removeLast() {
    sources.remove(sources.size() - 1);
    events.remove(events.size() - 1);
  }

  private int start(int index) {
    return index(index, size()) * Native.DELIVERY_WORDS;
  }
}
