package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.KIB;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Positions and watermarks never come before their rows, and do come after them. */
class LandmarksTest extends Fixture {
  @BeforeEach
  void startUnpaced() {
    start("response-target-ms=off");
  }

  private static List<Integer> watermarks(Client client) {
    return client.poll().stream()
        .filter(Delivery::isWatermark)
        .map(watermark -> watermark.writesSent)
        .collect(Collectors.toList());
  }

  @Test
  void aPositionPassesAWriteOnlyWithItsLastRow() {
    queue.write(600 * KIB, Arrays.asList("d", "e"));
    assertEquals(0, ann.poll().get(0).writesSent);
    assertEquals(1, ann.poll().get(0).writesSent);
  }

  @Test
  void bothWaitForADeviceThatIsBlocked() {
    queue.write("d", 1, 2 * TestNode.FRAME);
    queue.write("e");
    queue.addWatermark();
    List<Delivery> response = ann.poll();
    assertEquals(1, response.size());
    assertEquals(0, response.get(0).writesSent);
    assertEquals(emptyList(), watermarks(ann));
  }

  @Test
  void aWatermarkFollowsTheRowsThatItOvertookAndReachesEachConsumerOnce() {
    for (int write = 0; write < 3; write++) {
      queue.write("d", 1, 600 * KIB);
    }
    queue.addWatermark();
    assertEquals(emptyList(), watermarks(ann));
    assertEquals(emptyList(), watermarks(bob));
    assertEquals(emptyList(), watermarks(ann));
    assertEquals(singletonList(3), watermarks(ann));
    assertEquals(singletonList(3), watermarks(bob));
    assertEquals(emptyList(), watermarks(bob));
  }

  @Test
  void watermarksThatPiledUpWhileNobodyPolledDoNotWaitForEachOther() {
    queue.write("d");
    for (int watermark = 0; watermark < 3; watermark++) {
      queue.addWatermark();
    }
    assertEquals(singletonList(1), watermarks(ann));
  }

  @Test
  void oneThatWaitsForABatchWhichGaveNoEventIsReplacedByTheNext() {
    queue.lingering = 1;
    queue.addWatermark();
    assertEquals(emptyList(), watermarks(ann));
    queue.lingering = 0;
    queue.addWatermark();
    assertEquals(singletonList(0), watermarks(ann));
  }

  @Test
  void aSeekTakesThemBack() {
    queue.write("d", 1, 600 * KIB);
    queue.write("d", 1, 600 * KIB);
    queue.addWatermark();
    ann.drain();
    queue.seek(0);
    assertEquals(1, ann.poll().get(0).writesSent);
    assertEquals(emptyList(), watermarks(bob));
  }
}
