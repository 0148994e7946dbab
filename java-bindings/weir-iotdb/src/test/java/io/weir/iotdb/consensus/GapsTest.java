package io.weir.iotdb.consensus;

import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GapsTest {
  private final Gaps gaps = new Gaps();

  private static Map<Integer, Long> ofWriters(long one, long two) {
    Map<Integer, Long> figures = new HashMap<>(singletonMap(1, one));
    figures.put(2, two);
    return figures;
  }

  @Test
  void aWalThatGoesOnFromTheCommitsHasNoGap() {
    assertEquals(0, gaps.count(ofWriters(100, 40), ofWriters(101, 7), emptySet()));
  }

  @Test
  void aGapIsCountedOnce() {
    assertEquals(55, gaps.count(ofWriters(100, 40), ofWriters(151, 46), emptySet()));
    assertEquals(10, gaps.count(ofWriters(100, 40), ofWriters(161, 46), emptySet()));
  }

  @Test
  void aWriterWithoutCommitsCountsOnlyBesideEvidence() {
    assertEquals(0, gaps.count(singletonMap(1, 100L), ofWriters(101, 21), singleton(1)));
    assertEquals(70, gaps.count(singletonMap(1, 100L), ofWriters(151, 21), singleton(1)));
    assertEquals(5, gaps.count(singletonMap(1, 100L), ofWriters(151, 26), singleton(2)));
  }
}
