package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.consensus.Upkeep;
import org.junit.jupiter.api.Test;

/** When a leader reads its WAL for writes that came through another node. */
class ReplicatedWritesTest {
  private final ReplicatedWrites repair = new ReplicatedWrites(new Upkeep());
  private boolean delivers = true;
  private long replicated;

  private boolean reads() {
    return repair.hasNews("queue", delivers, () -> replicated);
  }

  @Test
  void aLeaderReadsOnceForEachArrival() {
    assertFalse(reads());
    replicated = 3;
    assertTrue(reads());
    assertFalse(reads());
    replicated = 4;
    assertTrue(reads());
  }

  @Test
  void aFollowerReadsOnceItDelivers() {
    replicated = 3;
    delivers = false;
    assertFalse(reads());
    delivers = true;
    assertTrue(reads());
  }
}
