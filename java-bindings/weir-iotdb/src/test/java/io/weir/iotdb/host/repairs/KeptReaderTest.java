package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A WAL reader is kept only where that cannot skip an entry. */
class KeptReaderTest implements KeptReader.View {
  private static final long WANTED = 100;

  private IndexedConsensusRequest next;
  private Path file;
  private int fileIndex;

  @Override
  public IndexedConsensusRequest weirNextEntry() {
    return next;
  }

  @Override
  public File[] weirFiles() {
    return new File[] {file.toFile()};
  }

  @Override
  public int weirFileIndex() {
    return fileIndex;
  }

  @BeforeEach
  void createFile(@TempDir Path folder) throws IOException {
    file = Files.createFile(folder.resolve("wal"));
  }

  private boolean isKeptAt(long searchIndex) {
    next = new IndexedConsensusRequest(searchIndex, Collections.emptyList());
    return KeptReader.leadsTo(this, WANTED);
  }

  @Test
  void aReaderIsKeptUnlessItIsPastTheWantedEntry() {
    assertTrue(isKeptAt(WANTED));
    assertTrue(isKeptAt(WANTED - 1));
    assertTrue(isKeptAt(-1));
    assertFalse(isKeptAt(WANTED + 1));
  }

  @Test
  void aReaderWithoutANextEntryIsReplaced() {
    assertFalse(KeptReader.leadsTo(null, WANTED));
    assertFalse(KeptReader.leadsTo(this, WANTED));
  }

  @Test
  void aReaderWhoseFileIsGoneIsReplaced() throws IOException {
    fileIndex = 1;
    assertFalse(isKeptAt(WANTED));
    fileIndex = 0;
    Files.delete(file);
    assertFalse(isKeptAt(WANTED));
  }
}
