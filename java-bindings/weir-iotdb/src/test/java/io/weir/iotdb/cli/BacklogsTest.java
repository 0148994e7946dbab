package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.SampleSubscriptions;
import io.weir.iotdb.ops.report.Filter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator sees of backlogs that wait for a consumer, fill the WAL, or come from files. */
class BacklogsTest {
  private static final Filter GROUP = new Filter("g", null, null, null);

  private final SampleGroups groups = new SampleGroups();
  private final SampleSubscriptions subscriptions = SampleSubscriptions.of(groups);

  @TempDir Path folder;

  @AfterEach
  void close() {
    groups.close();
  }

  /** The node's own view and that of the cluster must agree. */
  private void assertVerdict(int exitCode, String words) throws IOException {
    Verdict verdict = new Verdict(groups.status().readGroups(GROUP), Limits.DEFAULT);
    Run cluster = overMetrics("--check");
    assertEquals(
        Arrays.asList(exitCode, exitCode),
        Arrays.asList(verdict.exitCode(), cluster.exitCode),
        cluster.out);
    assertTrue(verdict.toString().contains(words), verdict.toString());
    assertTrue(cluster.out.contains(words), cluster.out);
  }

  private Run overMetrics(String... options) throws IOException {
    try (FakeEndpoint node = new FakeEndpoint(0, groups.status().read(GROUP))) {
      return new Run(
          folder,
          Stream.concat(Stream.of("status", "--nodes", node.address()), Stream.of(options))
              .toArray(String[]::new));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "70, 5, 10075, 0, 'no consumer for 5 min, its lag is 70, and it expires in 6 d 23 h'",
    "70, 16, 10064, 1, no consumer for 16 min",
    "70, 16, , 1, it never expires",
    "0, 5000, 5080, 0, its lag is 0",
    "0, 5040, 5040, 1, expires in 3 d 12 h",
    "0, 99999, , 0, it never expires",
    "70, 3, 2, 1, expires in 2 min"
  })
  void aRedeployPassesAndAForgottenGroupWarns(
      long lag, long minutes, Long minutesLeft, int exitCode, String words) throws IOException {
    groups.leading("g", lag);
    subscriptions.unattended(
        "g", minutes * 60_000, minutesLeft == null ? null : minutesLeft * 60_000);
    assertVerdict(exitCode, words);
    assertEquals(
        Arrays.asList(lag > 0 ? "unattended" : "caught_up"),
        overMetrics("--json").column("topics", "status"));
  }

  @Test
  void theLackOfAConsumerDoesNotHideABlockedRegionInItsTopic() throws IOException {
    groups.busy("g");
    subscriptions.unattended("g", 1000, null);
    List<String> regions = overMetrics("--json", "--topic", "orders").column("queues", "status");
    assertEquals(Arrays.asList("blocked", "unattended", "inactive"), regions);
    assertEquals(
        Arrays.asList("caught_up", "blocked"), overMetrics("--json").column("topics", "status"));
    assertEquals("blocked", groups.status().read(GROUP).topics().get(1).getStatus());
  }

  @Test
  void aGroupThatRunsNightlyCanBeGivenLonger() throws IOException {
    groups.leading("g", 70);
    subscriptions.unattended("g", TimeUnit.HOURS.toMillis(23), null);
    assertEquals(0, overMetrics("--check", "--max-unattended", "1 day").exitCode);
    assertEquals(1, overMetrics("--check", "--max-unattended", "22h").exitCode);
    overMetrics("--check", "--max-unattended", "long").assertRefused("needs a time");
  }

  @Test
  void aSubscriptionWithNoRegionShowsItsExpiry() throws IOException {
    subscriptions.unattended("g", 3000, 2000L);
    assertVerdict(1, "its lag is 0, and it expires in 2.0 s");
    assertTrue(overMetrics("--topic", "orders").output().contains("EXPIRES-IN"));
    assertEquals(
        Collections.emptyList(),
        groups.status().readGroups(new Filter("g", "audit", null, null)).groups());
  }

  @ParameterizedTest
  @CsvSource({"79, 0, OK", "80, 1, 80% of its bound", "140, 1, no row is lost"})
  void aWalNearItsBoundIsAtMostAWarning(long percent, int exitCode, String words)
      throws IOException {
    groups.led(
        "g",
        1,
        new Topic() {
          @Override
          public OptionalLong walUsedPercent(String region) {
            return OptionalLong.of(percent);
          }
        });
    assertVerdict(exitCode, words);
  }

  @ParameterizedTest
  @CsvSource({"true, ', which may be repeats'", "false, ''"})
  void aBackfillShowsItsProgress(boolean mayRepeat, String ending) throws IOException {
    groups.led(
        "g",
        1,
        new Topic() {
          @Override
          public Optional<BackfillProgress> backfill(String region) {
            return Optional.of(
                new BackfillProgress(
                    BackfillProgress.Cause.LOAD, 2, 5, 1024, 3072, 900, mayRepeat));
          }
        });
    groups.group("g").hostCounts().countBackfilled(1200);
    String note = "backfill (load): 2 of 5 files, 1.0 KiB of 3.0 KiB, 900 rows so far" + ending;
    assertVerdict(0, note);
    assertEquals(note, StatusText.note(groups.status().readGroups(GROUP).queues().get(0)));
    assertEquals(Arrays.asList("1200"), overMetrics("--json").column("groups", "backfilled_rows"));
  }
}
