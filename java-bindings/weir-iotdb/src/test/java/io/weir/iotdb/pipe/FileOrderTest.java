package io.weir.iotdb.pipe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.pipe.FileOrder.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FileOrderTest {
  private static List<Span> sorted(List<Span> byPriority) {
    List<Span> files = new ArrayList<>(byPriority);
    FileOrder.sortOldestFirst(files, span -> span);
    return files;
  }

  @Test
  void lateRowsGoByTheirTimeAndAfterWhatTheyOverwrite() {
    Span first = new Span(0, 100, 199);
    Span second = new Span(0, 200, 299);
    Span overwrite = new Span(0, 50, 100);
    Span late = new Span(0, 1, 49);
    Span lastWeek = new Span(-1, -9, -1);
    assertEquals(
        Arrays.asList(lastWeek, late, first, overwrite, second),
        sorted(Arrays.asList(first, second, overwrite, late, lastWeek)));
  }

  @Test
  void noFileEverPassesOneThatItOverlaps() {
    Random random = new Random(1);
    List<Span> files = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      int first = random.nextInt(5000);
      files.add(new Span(0, first, first + random.nextInt(100)));
    }
    List<Span> sorted = sorted(files);
    for (int later = 0; later < files.size(); later++) {
      for (Span earlier : files.subList(0, later)) {
        assertTrue(
            !earlier.overlaps(files.get(later))
                || sorted.indexOf(earlier) < sorted.indexOf(files.get(later)));
      }
    }
  }
}
