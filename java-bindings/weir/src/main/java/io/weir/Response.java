package io.weir;

import static io.weir.Arguments.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The result of {@link Broker#poll}. Not thread-safe. A host that polls into the same response
 * again allocates nothing.
 *
 * @param <E> the host's event type
 */
public final class Response<E> extends PollResult {
  private static final int FIRST_CAPACITY = 4;
  private static final long HANDED_BACK = -1;

  final HostPoll<E> poll = new HostPoll<>(this);
  String consumer;
  private final List<E> events = new ArrayList<>(FIRST_CAPACITY);
  private final List<Binding<E>> sources = new ArrayList<>(FIRST_CAPACITY);
  private long[] tokens = new long[FIRST_CAPACITY];
  private int[] attempts = new int[FIRST_CAPACITY];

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
    return Math.max(0, tokens[index(index, size())]);
  }

  /** Returns which attempt this is: 1 for an event that has never failed. */
  public int attempt(int index) {
    return attempts[index(index, size())];
  }

  /** Returns the name of the event's topic. */
  public String topic(int index) {
    return source(index).topic;
  }

  /** Returns the name of the event's Region. */
  public String region(int index) {
    return source(index).region;
  }

  Binding<E> source(int index) {
    return sources.get(index(index, size()));
  }

  /** Returns whether the host's event was still this response's to hand back. */
  boolean claim(int index) {
    boolean first = tokens[index] != HANDED_BACK;
    tokens[index] = HANDED_BACK;
    return first;
  }

  void reset(String poller) {
    consumer = poller;
    events.clear();
    sources.clear();
  }

  void add(Binding<E> source, E event, long token, int attempt) {
    int at = events.size();
    if (at == tokens.length) {
      tokens = Arrays.copyOf(tokens, at * 2);
      attempts = Arrays.copyOf(attempts, at * 2);
    }
    tokens[at] = token;
    attempts[at] = attempt;
    sources.add(source);
    events.add(event);
  }

  void setLastAttempt(int attempt) {
    attempts[events.size() - 1] = attempt;
  }

  void removeLast() {
    sources.remove(sources.size() - 1);
    events.remove(events.size() - 1);
  }
}
