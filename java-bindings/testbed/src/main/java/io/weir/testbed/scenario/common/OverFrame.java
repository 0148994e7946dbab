package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;

/** An event that one consumer's frame cannot hold must wait, and hold up only its own Region. */
public record OverFrame(Mode mode, int eventKib) implements Scenario {
  @Override
  public String work() {
    return String.format(Locale.ROOT, "One event of %,d KiB, frame 1 MiB", eventKib);
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String blocked = bench.region("a");
    String other = bench.region("b");
    String topic = bench.topic(mode);
    Consumer small = bench.consumer(bench.settings("small").frame(Bench.MIB), topic);
    bench.write(blocked, 1, eventKib * Bench.KIB);
    bench.flush();
    // Long enough for the consensus host's ten nacks.
    for (int polls = 0; polls < 2; polls++) {
      bench.accept(small, small.poll(Bench.QUIET));
    }
    bench.write(other, 10, Long.BYTES);
    bench.flush();
    bench.drainUntil(small, 1);
    findings.expect("the other Region flows", bench.ledger().missing() == 1, true);
    Long blockedRegions =
        bench.awaitStatus(
            topic,
            queues -> {
              bench.accept(small, small.poll(Duration.ofSeconds(1)));
              return queues.stream().filter(queue -> queue.status().equals("blocked")).count();
            },
            count -> count == 1);
    findings.expect("Regions shown as blocked", blockedRegions, 1);
    findings.expect("nacks", bench.nacks(), 0);

    Long needed =
        bench.awaitStatus(
            topic,
            queues ->
                queues.stream()
                    .map(Status.Queue::neededFrameBytes)
                    .filter(Objects::nonNull)
                    .findAny()
                    .orElse(null),
            bytes -> bytes != null);
    findings.expect("status names a frame that would do", needed != null, true);
    int frame = needed == null ? 8 * Bench.MIB : needed.intValue();
    Consumer large = bench.consumer(bench.settings("large").frame(frame), topic);
    if (mode == Mode.CONSENSUS) {
      small.close();
    }
    bench.drain(large);
    findings.expect("a consumer with that frame gets it", bench.ledger().missing() == 0, true);
  }
}
