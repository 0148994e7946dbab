package io.weir.testbed.scenario;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Consumers that each poll and commit on a thread of their own. */
public final class Crowd {
  /** Long, because the client drops what it is reading when a poll's time is up. */
  private static final Duration POLL = Duration.ofMinutes(10);

  private record Member(Consumer consumer, Thread thread) {}

  private final Bench bench;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private final AtomicLong errors = new AtomicLong();
  private volatile CompletableFuture<Void> free = CompletableFuture.completedFuture(null);

  /** Returns when all have subscribed and have been polling for a moment. */
  public Crowd(Bench bench, List<String> names, String topic) {
    this.bench = bench;
    List<Consumer> consumers = new ArrayList<>();
    for (String name : names) {
      consumers.add(
          bench.consumer(
              bench.cluster().dataNodes().size() > 1
                  ? bench.settings(name).attentive()
                  : bench.settings(name),
              topic));
    }
    bench.atEnd(() -> members.values().forEach(Crowd::stop));
    for (Consumer consumer : consumers) {
      bench.accept(consumer, consumer.poll(Duration.ofMillis(300)));
      Thread thread = new Thread(() -> work(consumer), consumer.name());
      thread.setDaemon(true);
      thread.start();
      members.put(consumer.name(), new Member(consumer, thread));
    }
    Wait.sleep(Bench.QUIET);
  }

  public static List<String> numbered(int count) {
    return IntStream.range(0, count).mapToObj(number -> "consumer_" + number).toList();
  }

  /** How many have received no row since the ledger last forgot its readers. */
  public long idle() {
    var readers = bench.ledger().regionsByConsumer().keySet();
    return members.keySet().stream().filter(name -> !readers.contains(name)).count();
  }

  /** The polls and commits that have thrown. */
  public long errors() {
    return errors.get();
  }

  /** Meanwhile each consumer sits on the next events that it gets, so backlogs build up. */
  public void keepBusyDuring(Runnable writes) {
    free = new CompletableFuture<>();
    try {
      writes.run();
    } finally {
      free.complete(null);
    }
  }

  /** That consumer stops polling, and closes. */
  public void leave(String name) {
    Member member = members.remove(name);
    stop(member);
    member.consumer.close();
  }

  private void work(Consumer consumer) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        List<Delivery> deliveries = consumer.poll(POLL);
        free.join();
        bench.accept(consumer, deliveries);
      } catch (IllegalStateException nodeIsDown) {
        errors.incrementAndGet();
        // The client finds its nodes again by itself; what was not committed comes back.
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  private static void stop(Member member) {
    member.thread.interrupt();
    Wait.until(Bench.QUIET, () -> !member.thread.isAlive());
  }
}
