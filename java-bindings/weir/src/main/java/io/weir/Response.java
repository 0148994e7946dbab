package io.weir;

import static io.weir.Arguments.index;

import java.util.AbstractList;
import java.util.Arrays;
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
  private int size;
  private Object[] events = new Object[FIRST_CAPACITY];
  private QueueEntry<?>[] sources = new QueueEntry<?>[FIRST_CAPACITY];
  private long[] deliveries = new long[FIRST_CAPACITY * Native.DELIVERY_WORDS];
  private long[] tokens = {};

  /** Makes an empty response, to poll into. */
  public Response() {
    super(0);
  }

  @Override
  public int size() {
    return size;
  }

  /** Returns a view of the events, which lasts until this response is polled into again. */
  public List<E> events() {
    return new AbstractList<E>() {
      @Override
      public E get(int index) {
        if (index < 0 || index >= size) {
          throw new IndexOutOfBoundsException("index " + index + " of " + size + " events");
        }
        return event(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  /** Returns the event. */
  @SuppressWarnings("unchecked") // Nothing but an E is put in.
  public E event(int index) {
    return (E) events[index(index, size)];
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

  @SuppressWarnings("unchecked") // Likewise.
  QueueEntry<E> source(int index) {
    return (QueueEntry<E>) sources[index(index, size)];
  }

  /** Returns whether the host's event was still this response's to hand back. */
  boolean claim(int index) {
    boolean first = deliveries[start(index) + Native.DELIVERY_TOKEN] != HANDED_BACK;
    deliveries[start(index) + Native.DELIVERY_TOKEN] = HANDED_BACK;
    return first;
  }

  /** Returns how many of the tokens were still good. */
  int ackIn(Group group) {
    if (tokens.length < size) {
      tokens = new long[size];
    }
    for (int index = 0; index < size; index++) {
      tokens[index] = token(index);
    }
    long era = Payloads.era();
    int accepted = Native.settle(group.handle, group.now(), Native.ACK_AND_MARK, tokens, size);
    for (int index = 0; index < size; ) {
      QueueEntry<E> source = source(index);
      synchronized (source.payloads) {
        for (; index < size && sources[index].id == source.id; index++) {
          if (tokens[index] != 0) {
            boolean isEarly = tokens[index] == Native.ACKED_EARLY;
            source.payloads.ackedLocked(eventId(index), isEarly, group.handle, era);
          }
        }
      }
    }
    return accepted;
  }

  void reset(String poller) {
    consumer = poller;
    reasonSource = null;
    Arrays.fill(events, 0, size, null);
    Arrays.fill(sources, 0, size, null);
    size = 0;
  }

  /** Adds an event of a host's queue, to be described next. */
  void add(QueueEntry<E> source, E event) {
    makeRoom(1);
    sources[size] = source;
    events[size++] = event;
  }

  void describeLast(long eventId, long sizeBytes, long attempt) {
    int at = start(size - 1);
    deliveries[at + Native.DELIVERY_TOKEN] = 0;
    deliveries[at + Native.DELIVERY_EVENT_ID] = eventId;
    deliveries[at + Native.DELIVERY_SIZE_BYTES] = sizeBytes;
    deliveries[at + Native.DELIVERY_ATTEMPT] = attempt;
  }

  /**
   * Copies the core's deliveries in behind the events, to be kept one by one. Returns their end.
   */
  int receive(SharedWords shared) {
    int count = (int) deliveries();
    if (count > 0) {
      makeRoom(count);
      shared.copy(WORDS, deliveries, size * Native.DELIVERY_WORDS, count * Native.DELIVERY_WORDS);
    }
    return size + count;
  }

  /** Reads a delivery that was received. */
  long received(int index, int field) {
    return deliveries[index * Native.DELIVERY_WORDS + field];
  }

  /** Makes a delivery that was received the last of the response. */
  void keep(int index, QueueEntry<E> source, E event) {
    if (index != size) {
      int each = Native.DELIVERY_WORDS;
      System.arraycopy(deliveries, index * each, deliveries, size * each, each);
    }
    sources[size] = source;
    events[size++] = event;
  }

  void removeLast() {
    sources[--size] = null;
    events[size] = null;
  }

  private void makeRoom(int more) {
    if (size + more > events.length) {
      int capacity = Math.max(size + more, 2 * events.length);
      deliveries = Arrays.copyOf(deliveries, capacity * Native.DELIVERY_WORDS);
      sources = Arrays.copyOf(sources, capacity);
      events = Arrays.copyOf(events, capacity);
    }
  }

  private int start(int index) {
    return index(index, size()) * Native.DELIVERY_WORDS;
  }
}
