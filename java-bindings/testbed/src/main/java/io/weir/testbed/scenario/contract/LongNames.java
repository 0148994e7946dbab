package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** IoTDB names a file after each subscription, and a file's name has at most 255 bytes. */
public record LongNames() implements Scenario {
  private static final Map<Mode, Integer> MOST_BYTES = Map.of(Mode.CONSENSUS, 158, Mode.LIVE, 225);

  @Override
  public String work() {
    return "A group and a topic with long names";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    for (Mode mode : BothKinds.MODES) {
      String device = bench.region(mode.kind());
      String topic = bench.topic(mode.kind(), mode, device + ".**");
      int most = MOST_BYTES.get(mode);
      String longest = "g".repeat(most - topic.length());
      bench.ledger().expect(store(bench, mode, device));
      read(bench, device, bench.consumer(bench.settings("a").group(longest), topic));
      if (mode == Mode.CONSENSUS) {
        findings.expect("progress files at " + most + " bytes", progressFiles(bench, topic), 1);
      }

      // Base64 may have room for one more byte, and never for two.
      int tooMany = most + (mode == Mode.CONSENSUS ? 2 : 1);
      Consumer over =
          Consumer.pull(bench.settings("a").group("h".repeat(tooMany - topic.length())));
      bench.atEnd(over::close);
      String other = bench.region(mode.kind() + "2");
      String otherTopic = bench.topic(mode.kind().toUpperCase(Locale.ROOT), mode, other + ".**");
      List<Row> stored = store(bench, mode, other);
      String answer = Answers.to(() -> over.subscribe(otherTopic), "failed to subscribe");
      findings.expect(mode.kind() + ": " + tooMany + " bytes", answer, Answers.REFUSED);
      // The client only logs the cause.
      findings.expect(
          mode.kind() + ": the log names the limit",
          bench.node().log().contains("may have at most " + most + " bytes"),
          true);
      if (answer.equals(Answers.ACCEPTED)) {
        bench.ledger().expect(stored);
        read(bench, other, over);
        if (mode == Mode.CONSENSUS) {
          findings.note(
              "progress files at " + tooMany + " bytes", progressFiles(bench, otherTopic));
        }
      }
    }
    findings.expectEachRowOnce(bench.ledger());
  }

  /** A pipe topic also has the rows from before, which come from files. */
  private static List<Row> store(Bench bench, Mode mode, String device) {
    List<Row> rows = bench.writeUnexpected(device, BothKinds.ROWS, Long.BYTES);
    bench.flush();
    return mode == Mode.LIVE ? rows : List.of();
  }

  private static void read(Bench bench, String device, Consumer consumer) {
    bench.write(device, BothKinds.ROWS, Long.BYTES);
    bench.flush();
    bench.drain(consumer);
  }

  private static long progressFiles(Bench bench, String topic) {
    String ending =
        Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(topic.getBytes(StandardCharsets.UTF_8))
            + ".meta";
    try (Stream<Path> files =
        Files.list(
            bench
                .node()
                .folder()
                .resolve("data/datanode/system/subscription/consensus_progress"))) {
      return files.filter(file -> file.toString().endsWith(ending)).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
