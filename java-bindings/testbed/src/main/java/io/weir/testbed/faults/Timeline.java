package io.weir.testbed.faults;

import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** The faults so far, by the clock that the nodes' logs use. It prints the run's progress. */
final class Timeline {
  private record Event(String name, Instant start, Instant end, String outcome) {
    @Override
    public String toString() {
      return "%s, %s to %s: %s".formatted(name, clock(start), clock(end), outcome);
    }
  }

  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS").withZone(ZoneId.systemDefault());

  private final long begun = System.nanoTime();
  private final List<Event> events = new ArrayList<>();

  static String clock(Instant time) {
    return CLOCK.format(time);
  }

  void say(String line) {
    System.out.printf("%s %5d s  %s%n", clock(Instant.now()), age().toSeconds(), line);
  }

  Duration age() {
    return Wait.since(begun);
  }

  void add(String fault, Instant start, Instant end, String outcome) {
    Event event = new Event("#" + (events.size() + 1) + " " + fault, start, end, outcome);
    events.add(event);
    say("  %s, %d s: %s".formatted(event.name, Duration.between(start, end).toSeconds(), outcome));
  }

  int faults() {
    return events.size();
  }

  /** Where that moment lies among the faults. */
  String place(Instant time) {
    return events.stream()
        .filter(event -> !event.end.isBefore(time))
        .findFirst()
        .map(event -> (event.start.isAfter(time) ? "before " : "during ") + event.name)
        .orElse("after the last fault");
  }

  /** The faults that were not over by then. */
  List<String> since(Instant time) {
    return events.stream().filter(event -> !event.end.isBefore(time)).map(Event::toString).toList();
  }
}
