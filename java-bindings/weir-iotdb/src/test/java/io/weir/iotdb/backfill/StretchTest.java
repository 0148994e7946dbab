package io.weir.iotdb.backfill;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Which spans of time are read, and in what steps. */
class StretchTest {
  private static Stretch<String> of(long from, long to, String file) {
    return new Stretch<>(from, to, file, any -> true);
  }

  @Test
  void overlappingStretchesAreReadAsOne() {
    List<Stretch<String>> all =
        Stretch.inOrder(
            Arrays.asList(
                of(20, 30, "c"),
                of(1, 10, "a"),
                of(9, 3, "empty"),
                of(4, 5, "b"),
                of(10, 12, "d")));
    assertEquals(
        "1-12 [a, b, d], 20-30 [c]",
        all.stream()
            .map(one -> one.from + "-" + one.to + " " + one.files)
            .collect(Collectors.joining(", ")));
  }

  @Test
  void aLongLineageJoinsItsEarliestSourcesAndLosesNone() {
    Lineage merged =
        Lineage.merged(
            LongStream.rangeClosed(1, Lineage.MOST_SOURCES + 2)
                .mapToObj(
                    n -> Lineage.of(new Stamp(singletonMap(1, n), emptyMap()), 10 * n, 10 * n + 9))
                .collect(Collectors.toList()));
    Lineage.Source first = merged.sources().get(0);
    assertEquals(Lineage.MOST_SOURCES, merged.sources().size());
    assertEquals(
        Arrays.asList(10L, 39L, 3L),
        Arrays.asList(first.from, first.to, first.stamp.entries.get(1)));
  }

  @Test
  void aWindowEndsBeforeTheFirstRowThatItGaveUp() {
    Window window = new Window(2, 100, 1_000);
    for (long time : new long[] {10, 20, 30}) {
      window.set(window.open(time), 0, "small", 5);
      window.trim();
    }
    assertEquals(100, window.end());
    window.set(window.open(15), 1, "large", 600);
    window.trim();
    assertEquals(19, window.end());
    window.set(window.open(10), 1, "larger than all", 5_000);
    window.trim();
    assertEquals("[10]", window.rows().keySet().toString());
    assertEquals(14, window.end());
  }
}
