package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which entry with a number that has been read is a new write. */
class RefusedWritesTest {
  @ParameterizedTest
  @CsvSource({"1,7,101,true", "1,7,100,false", "1,6,101,false", "2,7,101,false"})
  void onlyALaterOneWithItsWritersLastNumber(int writer, long number, long timeMs, boolean isNew) {
    IndexedConsensusRequest entry =
        new IndexedConsensusRequest(number, Collections.emptyList())
            .setNodeId(writer)
            .setPhysicalTime(timeMs);
    assertEquals(
        isNew,
        RefusedWrites.reusesNumber(entry, Collections.singletonMap(1, new WriterProgress(100, 7))));
  }
}
