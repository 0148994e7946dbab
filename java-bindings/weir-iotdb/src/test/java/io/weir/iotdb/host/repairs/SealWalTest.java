package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.support.FakeClock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a subscribed Region's open WAL file is finished. */
class SealWalTest {
  private final FakeClock clock = new FakeClock();
  private final SealWal repair = new SealWal(new Upkeep(), clock);
  private File[] files = {};

  @TempDir Path folder;

  private void haveFiles(int count, int bytesOfOpen) throws IOException {
    files = new File[count];
    files[count - 1] = Files.write(folder.resolve("open"), new byte[bytesOfOpen]).toFile();
  }

  private boolean seals(long afterMs) {
    clock.advanceMs(afterMs);
    return repair.isDue("wal", () -> files);
  }

  @Test
  void aWalIsSealedOnceInFiveSecondsHoweverManyQueuesReadIt() throws IOException {
    haveFiles(1, 4096);
    assertFalse(seals(0));
    assertFalse(seals(4999));
    assertTrue(seals(1));
    assertFalse(seals(0));
    assertTrue(seals(5000));
  }

  @ParameterizedTest
  @CsvSource({"1,1023,false", "1,1024,true", "100,102399,false", "100,102400,true"})
  void theMoreFilesTheLargerTheNextMustBe(int count, int bytes, boolean sealed) throws IOException {
    haveFiles(count, bytes);
    seals(0);
    assertEquals(sealed, seals(5000));
  }

  @Test
  void aWalWhoseFolderHasGoneIsLeftAlone() {
    seals(0);
    assertFalse(seals(5000));
  }
}
