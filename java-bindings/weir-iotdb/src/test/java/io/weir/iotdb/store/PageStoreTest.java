package io.weir.iotdb.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageStoreTest {
  private final FakeClock clock = new FakeClock();

  @TempDir Path folder;

  private static byte[] page(int size, int seed) {
    byte[] bytes = new byte[size];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  @Test
  void pagesPastTheBoundComeBackFromDisk() throws IOException {
    int size = 5 << 20;
    PageStore store = new PageStore(2L * size, folder, clock);
    List<PageStore.Kept> kept = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      kept.add(store.keep(page(size, i)));
    }
    assertEquals(2L * size, store.memoryBytes());
    assertArrayEquals(new String[0], folder.toFile().list(), "nothing is left after a kill");
    for (int i = 0; i < 12; i++) {
      assertArrayEquals(page(size, i), kept.get(i).read());
      kept.get(i).release();
    }
    assertEquals(0, store.memoryBytes());
  }

  @Test
  void spillingGoesOnAfterAFileWasFreed() throws IOException {
    PageStore store = new PageStore(0, folder, clock);
    PageStore.Kept first = store.keep(page(10, 1));
    first.release();
    assertThrows(IOException.class, first::read);
    assertArrayEquals(page(10, 2), store.keep(page(10, 2)).read());
  }

  @Test
  void aFolderThatTakesNoPagesIsNamedUntilItDoes() throws IOException {
    Path gone = folder.resolve("gone");
    PageStore store = new PageStore(5, gone, clock);
    String message = assertThrows(IOException.class, () -> store.keep(page(10, 1))).getMessage();
    assertTrue(message.contains("cannot be written to spill-dir \"" + gone), message);
    assertEquals(Optional.of(message), store.fault());
    Files.createDirectory(gone);
    store.keep(page(10, 1)).release();
    assertEquals(Optional.empty(), store.fault());
    assertEquals(0, store.memoryBytes());
  }

  @Test
  void aFaultThatNoPollMeetsAgainIsForgotten() {
    PageStore store = new PageStore(0, folder.resolve("gone"), clock);
    assertThrows(IOException.class, () -> store.keep(page(10, 1)));
    clock.advanceMs(SpillFault.LASTS_MS - 1);
    assertTrue(store.fault().isPresent());
    clock.advanceMs(1);
    assertEquals(Optional.empty(), store.fault());
  }
}
