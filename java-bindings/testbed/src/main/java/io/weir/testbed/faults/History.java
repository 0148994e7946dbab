package io.weir.testbed.faults;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What was written in a run. */
final class History {
  /** One call of a load: an entry of its Region's WAL, or a file. They are numbered as they end. */
  record Entry(int number, String source, String through, Instant ended, boolean acknowledged) {}

  private final Map<Row, Entry> entries = new HashMap<>();
  private final Map<Entry, String> routes = new HashMap<>();
  private int written;

  synchronized Entry write(String source, Load.Call call, Instant ended) {
    Entry entry =
        new Entry(written++, source, String.valueOf(call.through()), ended, call.acknowledged());
    call.rows().forEach(row -> entries.put(row, entry));
    return entry;
  }

  /** Entries with one route, which is a load and a leader, must keep their order. */
  synchronized void ordered(List<Entry> some, String route) {
    some.forEach(entry -> routes.put(entry, route));
  }

  /** None for a row that nobody has written. */
  synchronized Optional<Entry> entryOf(Row row) {
    return Optional.ofNullable(entries.get(row));
  }

  synchronized Optional<String> routeOf(Entry entry) {
    return Optional.ofNullable(routes.get(entry));
  }
}
