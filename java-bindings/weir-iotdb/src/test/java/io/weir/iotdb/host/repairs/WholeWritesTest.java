package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.consensus.Wal;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.iotdb.consensus.common.request.IoTConsensusRequest;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.SearchNode;
import org.junit.jupiter.api.Test;

/** When a WAL reader may hand over the fragments that it has of a write. */
class WholeWritesTest {
  private static final long INDEX = 7;

  /** This process began with that file. */
  private static final long FIRST_VERSION = 5;

  private final Map<String, Object> fields = new HashMap<>();
  private final WholeWrites.ReaderView reader = FakeView.of(WholeWrites.ReaderView.class, fields);
  private final ByteBuffer fragment = ByteBuffer.allocate(Wal.INDEX_OFFSET + Long.BYTES);

  private void readFragment(long version, boolean last) {
    fragment.putLong(Wal.INDEX_OFFSET, SearchNode.encodeSearchIndex(INDEX, last));
    WholeWrites.StartView log = FakeView.of(WholeWrites.StartView.class, new HashMap<>());
    log.weirFirstVersion(FIRST_VERSION);
    fields.put("weirLog", log);
    fields.put("weirFragments", Collections.singletonList(new IoTConsensusRequest(fragment)));
    fields.put("weirIndex", INDEX);
    fields.put("weirReadVersion", version);
    WholeWrites.continues(true, reader);
  }

  /** The host reads a write again only if its end is marked. */
  private void assertHandedOver() {
    assertFalse(WholeWrites.holdsBack(reader));
    assertEquals(SearchNode.encodeSearchIndex(INDEX, true), fragment.getLong(Wal.INDEX_OFFSET));
  }

  @Test
  void aWriteGoesWhenItsLastFragmentSaysSo() {
    readFragment(FIRST_VERSION, true);
    assertHandedOver();
  }

  @Test
  void aWriteGoesWhenAnotherFollows() {
    readFragment(FIRST_VERSION, false);
    assertTrue(WholeWrites.holdsBack(reader));
    WholeWrites.continues(false, reader);
    assertHandedOver();
  }

  @Test
  void aWriteGoesWhenASeparatorFollows() {
    readFragment(FIRST_VERSION, false);
    WholeWrites.isFragment(false, reader);
    assertHandedOver();
  }

  @Test
  void aWriteOfThisProcessMayGoOnInTheNextFile() {
    readFragment(FIRST_VERSION, false);
    fields.put("weirReadVersion", FIRST_VERSION + 1);
    assertTrue(WholeWrites.holdsBack(reader));
  }

  @Test
  void aWriteOfAnEndedProcessGoesOnceAllItsFilesAreRead() {
    readFragment(FIRST_VERSION - 2, false);
    fields.put("weirReadVersion", FIRST_VERSION - 1);
    assertTrue(WholeWrites.holdsBack(reader));
    fields.put("weirReadVersion", FIRST_VERSION);
    assertHandedOver();
  }
}
