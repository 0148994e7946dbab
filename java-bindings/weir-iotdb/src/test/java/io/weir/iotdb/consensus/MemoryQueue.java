package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A Region's queue in memory, whose state a test sets and reads. Each write is one event. The
 * monitor stands for the host's lock: it is held at a seek, and taken by the same calls.
 */
final class MemoryQueue implements RegionQueue {
  static final class Event {
    /** Its number from 0, or for a watermark the number of the writes before it. */
    final int write;

    final long generation;
    final List<Row> rows;
    final boolean isWatermark;
    boolean freed;

    Event(int write, long generation, List<Row> rows, boolean isWatermark) {
      this.write = write;
      this.generation = generation;
      this.rows = rows;
      this.isWatermark = isWatermark;
    }
  }

  final MemoryCodec codec = new MemoryCodec(this);
  final List<Row> rows = Collections.synchronizedList(new ArrayList<>());

  volatile Consumer<Event> onCommit = event -> {};
  volatile boolean knowsLeader = true;
  volatile boolean dormant;
  volatile Object error;
  volatile boolean walUnreadable;
  volatile boolean refusesCommits;
  volatile long walIndex;
  volatile long leaseMs = 600_000;
  volatile long pending;
  volatile long buffered;
  volatile long lingering;

  private final String region;
  private final Runnable onChange;
  private final List<List<Row>> writes = new ArrayList<>();
  private final BitSet committed = new BitSet();
  private final Set<Event> taken = new HashSet<>();

  /** As in IoTDB, watermarks overtake rows. */
  private final Queue<Event> ready =
      new PriorityQueue<>(
          Comparator.comparing((Event event) -> !event.isWatermark)
              .thenComparing(event -> event.write));

  private volatile boolean leader = true;
  private volatile long generation;

  MemoryQueue(String region, Runnable onChange) {
    this.region = region;
    this.onChange = onChange;
  }

  /** One write, with a row for each name. */
  List<Row> write(String... devices) {
    return write(Row.USUAL_BYTES, Arrays.asList(devices));
  }

  List<Row> write(String device, int count, int bytesEach) {
    return write(bytesEach, Collections.nCopies(count, device));
  }

  synchronized List<Row> write(int bytesEach, List<String> devices) {
    List<Row> written = new ArrayList<>();
    for (String device : devices) {
      written.add(new Row(device, bytesEach, rows.size() + written.size(), writes.size()));
    }
    rows.addAll(written);
    if (leader) {
      ready.add(new Event(writes.size(), generation, written, false));
    }
    writes.add(written);
    return written;
  }

  synchronized void addWatermark() {
    if (leader) {
      ready.add(new Event(writes.size(), generation, Collections.emptyList(), true));
    }
  }

  synchronized int writes() {
    return writes.size();
  }

  /** How many of the first writes are committed. The host stores that. */
  synchronized int progress() {
    return committed.nextClearBit(0);
  }

  synchronized boolean isCommitted(List<Row> write) {
    return committed.get(write.get(0).write);
  }

  /** Drops all events, and goes on with that write. */
  synchronized void seek(int write) {
    generation = generation + 1;
    ready.clear();
    taken.clear();
    committed.clear();
    committed.set(0, write);
    for (int next = write; leader && next < writes.size(); next++) {
      ready.add(new Event(next, generation, writes.get(next), false));
    }
    onChange.run();
  }

  synchronized void lead(boolean leads) {
    if (leader != leads) {
      leader = leads;
      seek(progress());
    }
  }

  @Override
  public String region() {
    return region;
  }

  @Override
  public boolean isLeader() {
    return leader;
  }

  @Override
  public boolean knowsLeader() {
    return knowsLeader;
  }

  @Override
  public boolean isDormant() {
    return dormant;
  }

  @Override
  public synchronized void resume() {
    if (walUnreadable) {
      throw new IllegalStateException("a broken WAL file");
    }
    dormant = false;
  }

  @Override
  public void tend() {}

  @Override
  public long walIndex() {
    return walIndex;
  }

  @Override
  public long nextIndex() {
    return 1;
  }

  @Override
  public long pending() {
    return pending;
  }

  @Override
  public long buffered() {
    return buffered;
  }

  @Override
  public long lingering() {
    return lingering;
  }

  @Override
  public synchronized int readyEvents() {
    return ready.size();
  }

  @Override
  public synchronized long uncommitted() {
    return taken.size() + ready.stream().filter(event -> !event.isWatermark).count();
  }

  @Override
  public long leaseMs() {
    return leaseMs;
  }

  @Override
  public OptionalLong oldestEventMs() {
    return OptionalLong.empty();
  }

  @Override
  public long generation() {
    return generation;
  }

  @Override
  public long generationOf(Object event) {
    return ((Event) event).generation;
  }

  @Override
  public Codec codec() {
    return codec;
  }

  @Override
  public synchronized Object take() {
    if (error != null) {
      Object once = error;
      error = null;
      return once;
    }
    if (dormant) {
      resume();
    }
    Event event = ready.poll();
    if (event != null && !event.isWatermark) {
      taken.add(event);
    }
    return event;
  }

  @Override
  public synchronized void putBack(Object object) {
    Event event = (Event) object;
    assertFalse(event.freed, "an event without its rows was put back");
    if (taken.remove(event)) {
      ready.add(event);
    }
  }

  @Override
  public synchronized void freeRows(List<Object> events) {
    events.forEach(event -> ((Event) event).freed = true);
  }

  @Override
  public synchronized boolean commit(Object object) {
    Event event = (Event) object;
    if (refusesCommits || !taken.remove(event)) {
      return false;
    }
    committed.set(event.write);
    onCommit.accept(event);
    return true;
  }
}
