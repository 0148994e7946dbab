package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.consensus.Views.QueueView;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

/** When a leader reads its WAL for writes that came through another node. */
class ReplicatedWritesTest {
  private final ReplicatedWrites repair = new ReplicatedWrites();
  private boolean leader = true;
  private boolean awake = true;
  private long replicated;
  private final QueueView queue =
      (QueueView)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {QueueView.class},
              (proxy, method, arguments) ->
                  method.getName().equals("hashCode")
                      ? (Object) 1
                      : (Object) (method.getName().equals("isActive") ? leader : awake));

  private boolean reads() {
    return repair.hasNews(queue, () -> replicated);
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
  void aFollowerReadsOnceItLeadsAndHasFoundItsPlace() {
    replicated = 3;
    leader = false;
    assertFalse(reads());
    leader = true;
    awake = false;
    assertFalse(reads());
    awake = true;
    assertTrue(reads());
  }
}
