package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import io.weir.iotdb.ops.SampleNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code unsubscribe} and {@code replay}, against another process. */
class SubscriptionCommandsTest {
  @TempDir static Path folder;
  private static SampleNode node;
  private int changesBefore;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    node = new SampleNode(folder, SampleNode.Content.SUBSCRIPTIONS);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @BeforeEach
  void passOverEarlierChanges() throws IOException {
    changesBefore = changes().size();
  }

  private List<String> changes() throws IOException {
    return Arrays.stream(node.log().split("\n"))
        .filter(line -> line.startsWith("CHANGE: "))
        .skip(changesBefore)
        .collect(Collectors.toList());
  }

  private static Run run(String line) {
    return new Run(folder, line.split(" ", -1));
  }

  @Test
  void unsubscribeSaysWhatGoesAndNeedsYes() throws IOException {
    Run dry = run("unsubscribe away orders");
    dry.assertRefused("Add --yes to unsubscribe");
    assertTrue(dry.out.contains("this DataNode leads is 70"), dry.out);
    assertEquals(Collections.emptyList(), changes());

    assertTrue(run("unsubscribe away orders --yes").output().contains("has ended"));
    assertEquals(Collections.singletonList("CHANGE: end away"), changes());
    assertTrue(node.log().contains("an operator ran `unsubscribe`"));
  }

  @Test
  void replaySaysFromWhenAndNeedsYes() throws IOException {
    Run dry = run("replay busy orders --from 1970-01-01T00:00:02Z");
    dry.assertRefused("Add --yes to replay");
    assertTrue(dry.out.contains("timestamp 2000000 in microseconds"), dry.out);
    assertEquals(Collections.emptyList(), changes());

    JsonObject done = run("replay busy orders --from 1970-01-01T00:00:02Z --yes --json").json();
    assertEquals(
        "{\"from\":2000000,\"group\":\"busy\",\"topic\":\"orders\",\"done\":true}",
        done.toString());
    run("replay busy orders --from beginning --yes").output();
    run("replay busy orders --from -5 --yes " + node.pid()).output();
    assertEquals(
        Arrays.asList(
            "CHANGE: replay busy from 2000000",
            "CHANGE: replay busy from " + Long.MIN_VALUE,
            "CHANGE: replay busy from -5"),
        changes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "unsubscribe Busy orders | no group \"Busy\"",
        "unsubscribe busy order | Its topics: \"audit\", \"orders\"",
        "unsubscribe busy orders | still has consumers of topic \"orders\": \"ann\"",
        "unsubscribe cut-off orders | no ConfigNode answers",
        "unsubscribe busy | TOPIC",
        "replay nobody orders --from 0 | no group \"nobody\"",
        "replay busy audit --from 0 | is a pipe topic",
        "replay busy orders | --from",
        "replay busy orders --from 01/02/2026 | is no time",
        "replay busy orders --from 2026-03-01 08:00 | PID"
      })
  void aBadCommandNamesItsCauseAndChangesNothing(String line, String cause) throws IOException {
    run(line + " --yes").assertRefused(cause);
    assertEquals(Collections.emptyList(), changes());
  }

  @Test
  void theLossOfAGroupThatHasEndedCanBeAcknowledged() {
    assertEquals(2, run("status --check --group gone").exitCode);
    run("acknowledge --group never").assertRefused("no group");
    assertTrue(run("acknowledge --group gone").output().contains("acknowledged 1 loss"));
    assertEquals(0, run("status --check --group gone").exitCode);
    assertEquals(Arrays.asList("4"), run("status --json --group gone").column("losses", "entries"));
  }
}
