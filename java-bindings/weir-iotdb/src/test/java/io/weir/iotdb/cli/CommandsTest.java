package io.weir.iotdb.cli;

import static io.weir.iotdb.ops.SampleNode.ODD_NAME;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.ops.SampleNode;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each command prints and does, against another process. */
class CommandsTest {
  private static final Pattern DRIVES_A_TERMINAL = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n]]");

  @TempDir static Path runFolder;
  private static SampleNode node;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    node = new SampleNode(runFolder, SampleNode.Content.GROUPS);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static Run run(String words) {
    return new Run(runFolder, words.split(" ", -1));
  }

  @Test
  void statusJsonHasEachRegionInNumericOrder() {
    Run run = run("status --json --group busy --topic orders " + node.pid());
    assertEquals(
        asList("DataRegion[9]", "DataRegion[10]", "DataRegion[11]"),
        run.column("queues", "region"));
    assertEquals(asList("ann", "ann", "null"), run.column("queues", "owner"));
    assertEquals(asList("1", "3", "0"), run.column("queues", "lag"));
    assertEquals(asList("blocked", "catching_up", "inactive"), run.column("queues", "status"));
    assertEquals(asList("5000", "null", "null"), run.column("queues", "needed_frame_bytes"));
    assertEquals(
        asList("{\"orders\":[\"DataRegion[9]\",\"DataRegion[10]\"]}"),
        run.column("consumers", "regions"));
  }

  @Test
  void statusAlignsItsTables() {
    // "~" stands for an age, whose width differs from run to run. A trend may follow the status.
    String status = run("status --group busy").output();
    for (String line :
        asList(
            "GROUP  TOPIC   REGION          OWNER  LAG  IN-FLIGHT    BYTES~  LOST  STATUS ",
            "busy   audit   DataRegion[2]   -        0          0      0 B~     0  caught_up ",
            "busy   orders  DataRegion[9]   ann      1          0  4.9 KiB~     0  blocked ",
            "  -          event 1 needs thriftMaxFrameSize >= 5000\n",
            "busy   orders  DataRegion[10]  ann      3          1    100 B~     0  catching_up ",
            "busy   orders        2          1    4  5.0 KiB~       0     0  blocked",
            "busy   ann       live         2    4~ ago  blocked    orders: DataRegion[9] DataRegion[10]\n")) {
      String pattern = Pattern.quote(line).replace("~", "\\E +(AGE|-|\\d+\\.\\d s)\\Q");
      assertTrue(Pattern.compile(pattern).matcher(status).find(), line + " is not in\n" + status);
    }
  }

  @Test
  void aTotalIsUnknownWhileAPartIs() {
    Run run = run("status --json --group dormant");
    assertEquals(asList("70", "null"), run.column("queues", "lag"));
    assertEquals(asList("null"), run.column("topics", "lag"));
    assertTrue(run("status --group dormant").output().contains("unknown"));
  }

  @ParameterizedTest
  @CsvSource({"--topic orders, 2, 4, blocked", "--region 10, 1, 3, catching_up"})
  void aTopicsTotalsAreThoseOfTheChosenRegions(
      String filter, String regions, String lag, String worst) {
    Run run = run("status --json --group busy " + filter);
    assertEquals(asList(regions), run.column("topics", "regions"));
    assertEquals(asList(lag), run.column("topics", "lag"));
    assertEquals(asList(worst), run.column("topics", "status"));
  }

  @ParameterizedTest
  @CsvSource({
    "--region 9, [DataRegion[9]]",
    "--region DataRegion[10], [DataRegion[10]]",
    "--region 1, []",
    "--consumer bob, [DataRegion[2]]",
    "--consumer ann, '[DataRegion[9], DataRegion[10]]'",
    "--consumer ann --topic audit, []",
    "--topic Orders, []"
  })
  void filtersChooseRegions(String filter, String regions) {
    assertEquals(
        regions, run("status --json --group busy " + filter).column("queues", "region").toString());
  }

  @ParameterizedTest
  @CsvSource({
    "--topic audit --group busy, 0, OK: 0 problems in 1 queue",
    "--group dormant --max-lag 70, 1, WARNING: 1 problem",
    "--group dormant --max-lag 69, 1, lag 70 is above 69",
    "--group parking, 1, DataRegion[1]: 2 parked",
    "--group busy, 2, DataRegion[9]: blocked; event 1 needs thriftMaxFrameSize >= 5000",
    "--group failed, 2, Restart this DataNode",
    "--group mistyped, 3, UNKNOWN"
  })
  void checkGivesAMonitorsExitCode(String filter, int exitCode, String text) {
    Run run = run("status --check " + filter);
    assertEquals(exitCode, run.exitCode, run.out);
    assertTrue((run.out + run.err).contains(text), run.out);
  }

  @Test
  void aFailedGroupHidesNoOther() {
    String status = run("status").output();
    assertTrue(
        status.contains("Group failed: Weir failed in it") && status.contains("ann"), status);
    assertTrue(run("parked --json").column("parked", "group").contains("parking"));
    run("explain failed ann").assertRefused("Restart this DataNode");
    run("retry --group failed").assertRefused("Restart this DataNode");
  }

  @Test
  void watchRepeatsUntilItsReaderGoes() {
    StringWriter text = new StringWriter();
    PrintWriter readsTwo =
        new PrintWriter(text) {
          @Override
          public boolean checkError() {
            return text.toString().split("\n", -1).length > 2;
          }
        };
    String[] arguments = {"status", "--watch", "--interval", "1", "--json"};
    assertEquals(0, Main.run(new RunFolder(runFolder.toString()), readsTwo, readsTwo, arguments));
    assertTrue(text.toString().matches("(\\{\"queues\".*\\}\n){2}"), text.toString());
  }

  @Test
  void explainGivesTheCoresSentence() {
    String sentence = run("explain busy ann " + node.pid()).output();
    assertTrue(sentence.contains("DataRegion[9]") && sentence.contains("5000"), sentence);
    assertEquals(
        asList("DataRegion[9]", "DataRegion[10]"),
        run("explain --json busy ann").column("queues", "region"));
    run("explain busy zoe").assertRefused("has no consumer \"zoe\"");
    run("explain idle ann").assertRefused("has no group \"idle\"");
    run("explain busy ").assertRefused("has no consumer \"\"");
  }

  @Test
  void retryTakesOneEventOrAll() throws IOException {
    Run one = run("retry --json --group retrying --topic orders --region 1 --event 2");
    assertEquals(asList("2"), one.column("retried", "event"));
    assertEquals(asList("1", "1"), run("parked --json --group retrying").column("parked", "event"));
    assertTrue(run("retry --group retrying").output().contains("2 events will be delivered again"));
    run("retry --group retrying").assertRefused("No parked or failing event matches");
    assertEquals(asList("3"), run("status --json --group retrying").column("topics", "lag"));
    assertTrue(node.log().contains("\"retrying\": an operator ran `retry` on event 2"));
  }

  @Test
  void discardNeedsYesAndIsLogged() throws IOException {
    String discard = "discard --group discarding --topic orders --region 1";
    String record =
        "\"discarding\": an operator ran `discard` on event 2 of Region \"DataRegion[1]\"";
    Run unsure = run(discard);
    unsure.assertRefused("Add --yes");
    assertTrue(unsure.out.contains("would discard 2 events"), unsure.out);
    assertTrue(unsure.out.contains("the rows in them, which are not counted"), unsure.out);
    assertEquals(asList("3"), run("status --json --group discarding").column("topics", "parked"));
    assertFalse(node.log().contains(record));

    assertTrue(run(discard + " --yes").output().contains("Discarded 2 events"));
    Run after = run("status --json --group discarding");
    assertEquals(asList("0", "1"), after.column("queues", "lag"));
    assertEquals(asList("2"), after.column("groups", "discarded"));
    assertTrue(node.log().contains(record));
  }

  @Test
  void statusAndParkedNameTheStuckDevices() {
    Run check = run("status --check --group devices");
    assertEquals(2, check.exitCode);
    for (String words :
        asList(
            "event 5 of device root.a.large needs thriftMaxFrameSize >= 5000",
            "event 3 of device " + Log.quote(ODD_NAME) + " failed 5 times; 3 devices fail",
            "1 parked, of device root.a.parked after 1 failure")) {
      assertTrue(check.out.contains(words), check.out);
    }
    Run parked = run("parked --json --group devices");
    assertEquals(
        asList("root.a.parked", "root.a.flaky", ODD_NAME, "root.a.bad", "root.a.large"),
        parked.column("parked", "device"));
    assertEquals(
        asList("parked", "failing", "failing", "failing", "blocked"),
        parked.column("parked", "state"));
    assertEquals(asList("1", "1", "5", "3", "0"), parked.column("parked", "attempts"));
  }

  @Test
  void discardTakesOneDeviceOrAllThatStayStuck() throws IOException {
    String discard = "discard --group mending --topic orders";
    assertTrue(run(discard).out.contains("would never get 8 rows of 4 devices"));
    run(discard + " --device root.a --yes").assertRefused("Nothing was changed");
    assertTrue(
        run(discard + " --device root.a.bad --yes")
            .output()
            .contains("will not get 2 rows of device root.a.bad."));
    assertTrue(node.log().contains("will not get its 2 rows of device \"root.a.bad\""));
    assertEquals(
        asList("root.a.flaky"),
        run("retry --json --group mending --device root.a.flaky").column("retried", "device"));
    assertTrue(run("retry --group mending --device root.a.flaky").output().contains("1 event"));
    run("retry --group mending --device root.a.large").assertRefused("No parked or failing");

    assertEquals(
        asList("root.a.parked", ODD_NAME, "root.a.large"),
        run(discard + " --yes --json").column("discarded", "device"));
    run(discard + " --yes").assertRefused("Name any other with --event or --device");
    assertTrue(run(discard + " --device root.a.flaky --yes").output().contains("1 event"));
    assertEquals(asList("0"), run("status --json --group mending").column("queues", "lag"));
  }

  @Test
  void explainSaysWhyAConsumerHasNoDevice() {
    String words = run("explain sharing cat").output();
    assertTrue(words.contains("idle because fewer devices have rows waiting than"), words);
    assertTrue(words.contains("ann:1 bob:1") && !words.contains("key"), words);
  }

  @Test
  void oddNamesStayText() throws IOException {
    Run json = new Run(runFolder, "status", "--json", "--group", ODD_NAME);
    assertEquals(asList(ODD_NAME), json.column("queues", "owner"));
    assertTrue(json.out.matches("[ -~]*\n"), json.out);
    assertTrue(run("status").output().contains(Log.quote(ODD_NAME)));
    for (String text :
        asList(
            run("status").output(),
            run("status --check").out,
            run("parked").output(),
            new Run(runFolder, "explain", ODD_NAME, ODD_NAME).output(),
            new Run(runFolder, "explain", "busy", ODD_NAME).err,
            new Run(runFolder, "retry", "--group", ODD_NAME).output(),
            node.log().replace('\t', ' '))) {
      assertTrue(text.contains("a \\\"b\\\""), text);
      assertFalse(DRIVES_A_TERMINAL.matcher(text).find() || text.contains("\"b\"\n"), text);
    }
  }

  @Test
  void wideCharactersKeepColumnsAligned() {
    assertTrue(
        run("parked --group 订单")
            .output()
            .contains(
                "GROUP  TOPIC  REGION  EVENT  ENTRIES  BYTES  ATTEMPTS  STATE\n订单   订单   订单        1"));
  }

  @ParameterizedTest
  @CsvSource({
    "stats, status",
    "status --jsno, --jsno",
    "status abc, PID",
    "status --timeout 0, --timeout must be at least 1",
    "status --watch --check, exclude each other",
    "status --interval 5, --interval needs --watch",
    "status --watch --interval 0, --interval must be at least 1",
    "status --max-lag 5, --max-lag needs --check",
    "status --check --max-lag -1, must not be negative",
    "explain busy, CONSUMER",
    "retry --event 1, --event needs",
    "discard --yes, needs --group and --topic"
  })
  void badArgumentsAreNamed(String words, String cause) {
    run(words).assertRefused(cause);
  }

  @Test
  void helpListsEveryCommand() {
    String help = run("--help").output();
    for (String command : asList("status", "explain", "parked", "retry", "discard")) {
      assertTrue(help.contains("\n  " + command + " "), help);
      assertTrue(run(command + " --help").output().contains("[PID]"));
    }
    new Run(runFolder).assertRefused("Commands:");
  }
}
