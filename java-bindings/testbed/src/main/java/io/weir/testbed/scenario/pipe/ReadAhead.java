package io.weir.testbed.scenario.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;

/** What a backlog that nobody polls costs in heap, which is what {@code prefetch-mb} is for. */
public record ReadAhead() implements Scenario {
  private static final int FILES = 100;
  private static final int ROWS_IN_FILE = 100;
  private static final int PREFETCH_MIB = 8;

  @Override
  public String work() {
    return "100 files of 1 MB that nobody polls, `prefetch-mb=" + PREFETCH_MIB + "`";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withAgentOption("prefetch-mb=" + PREFETCH_MIB);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer("reader", topic);
    writeFile(bench, device);
    bench.drainFully(consumer);
    long heapBefore = liveHeapBytes(bench.node());

    for (int file = 0; file < FILES; file++) {
      writeFile(bench, device);
    }
    Wait.sleep(Bench.QUIET.multipliedBy(5));
    long grownMib = (liveHeapBytes(bench.node()) - heapBefore) / Bench.MIB;
    // No promise: some releases keep unread writes in their own pipe memory, as stock shows.
    findings.note("growth of the live heap (MiB)", grownMib);
    if (bench.cluster().side() == Side.WEIR) {
      long counted =
          Status.of(bench.node()).queues(topic).stream()
              .map(Status.Queue::bytes)
              .filter(Objects::nonNull)
              .reduce(0L, Long::sum);
      findings.expectAtMost("first pages (KiB)", counted / Bench.KIB, 2 * PREFETCH_MIB * Bench.KIB);
    }
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }

  private static void writeFile(Bench bench, String device) {
    bench.write(device, ROWS_IN_FILE, 10 * Bench.KIB);
    bench.flush();
  }

  /** The histogram follows a full collection, and ends with its total. */
  static long liveHeapBytes(Node node) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try {
      Process histogram =
          new ProcessBuilder(jcmd, Long.toString(node.pid()), "GC.class_histogram").start();
      String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
      return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
