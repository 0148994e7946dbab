package io.weir.iotdb.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.FakeClock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.support.Os;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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
    if (!Os.IS_WINDOWS) {
      assertArrayEquals(new String[0], folder.toFile().list(), "nothing is left after a kill");
    }
    for (int i = 0; i < 12; i++) {
      assertArrayEquals(page(size, i), kept.get(i).read());
      kept.get(i).release();
    }
    assertEquals(0, store.memoryBytes());
    assertArrayEquals(new String[0], folder.toFile().list());
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void theFileOfAKilledProcessIsRemovedAndOneInUseIsNot() throws IOException {
    PageStore.Kept inUse = new PageStore(0, folder, clock).keep(page(10, 1));
    Path abandoned = Files.write(folder.resolve("weir-pages1.tmp"), page(10, 2));
    new PageStore(0, folder, clock).keep(page(10, 3)).release();
    assertTrue(Files.notExists(abandoned));
    assertEquals(1, folder.toFile().list().length);
    assertArrayEquals(page(10, 1), inUse.read());
    inUse.release();
  }

  @Test
  void spillingGoesOnAfterAFileWasFreed() throws IOException {
    PageStore store = new PageStore(0, folder, clock);
    PageStore.Kept first = store.keep(page(10, 1));
    first.release();
    assertThrows(IOException.class, first::read);
    PageStore.Kept second = store.keep(page(10, 2));
    assertArrayEquals(page(10, 2), second.read());
    second.release();
  }

  @Test
  void aFolderThatTakesNoPagesIsNamedUntilItDoes() throws IOException {
    Path gone = folder.resolve("gone");
    PageStore store = new PageStore(5, gone, clock);
    String message = assertThrows(IOException.class, () -> store.keep(page(10, 1))).getMessage();
    String quoted = Log.quote(gone.toString());
    assertTrue(message.contains("cannot be written to spill-dir " + quoted), message);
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
