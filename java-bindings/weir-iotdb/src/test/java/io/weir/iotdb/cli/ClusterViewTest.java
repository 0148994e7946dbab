package io.weir.iotdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.weir.Broker;
import io.weir.Budget;
import io.weir.Health;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.SampleDevices;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.SampleNode;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.settings.AgentOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --nodes}, over the metrics of real groups. */
class ClusterViewTest {

  @TempDir Path folder;
  private final List<FakeEndpoint> nodes = new ArrayList<>();

  @AfterEach
  void stop() {
    nodes.forEach(FakeEndpoint::close);
  }

  /** A node whose groups are as they are after that. */
  private StatusReport addNode(String options, Consumer<SampleGroups> fill) throws IOException {
    try (SampleGroups groups = new SampleGroups(AgentOptions.parse(options))) {
      fill.accept(groups);
      StatusReport report = groups.status().read(Filter.ALL);
      nodes.add(new FakeEndpoint(nodes.size(), report));
      return report;
    }
  }

  /** Node {@code n} leads Region {@code n} of three, with a lag of {@code n + 1}. */
  private void addLeaderOf(int region, String options) throws IOException {
    addNode(
        options,
        groups -> {
          Broker<Object> broker =
              groups.open("g", "orders", TopicMode.EXCLUSIVE, Storage.BUILT_IN).broker();
          for (int other = 0; other < 3; other++) {
            broker.addQueue("orders", "DataRegion[" + other + "]");
            broker.setActive("orders", "DataRegion[" + other + "]", other == region);
          }
          broker.offer("orders", "DataRegion[" + region + "]", "event", 10, region + 1);
          broker.poll(region == 1 ? "bob" : "ann", Collections.singleton("orders"), Budget.of(100));
          broker.poll(region == 1 ? "ann" : "bob", Collections.singleton("orders"), Budget.of(100));
        });
  }

  private Run run(String... arguments) {
    String all = nodes.stream().map(FakeEndpoint::address).collect(Collectors.joining(", "));
    return new Run(
        folder,
        Stream.concat(Stream.of(arguments), Stream.of("--nodes", all)).toArray(String[]::new));
  }

  @Test
  void eachRegionShowsOnceWithTotalsOverAllNodes() throws IOException {
    for (int region = 0; region < 3; region++) {
      addLeaderOf(region, null);
    }
    Run status = run("status", "--json");
    assertEquals(
        nodes.stream().map(FakeEndpoint::address).collect(Collectors.toList()),
        status.column("queues", "node"));
    assertEquals(Arrays.asList("ann", "bob", "ann"), status.column("queues", "owner"));
    assertEquals(Arrays.asList("6"), status.column("topics", "lag"));
    assertEquals(Arrays.asList("4", "2"), status.column("consumers", "lag"));
    assertEquals(Arrays.asList("6"), status.column("groups", "polls"));
    assertEquals(
        Arrays.asList("2"), run("status", "--json", "--consumer", "bob").column("queues", "lag"));
    assertEquals(
        Arrays.asList("3"), run("status", "--json", "--region", "2").column("topics", "lag"));
    assertTrue(run("status").output().contains("NODE"));
    assertTrue(run("explain", "g", "ann").output().contains("owns 2 Regions"));
    run("explain", "g", "nobody").assertRefused("is not known");
    assertEquals(0, run("status", "--check", "--max-age", "1h").exitCode);
    assertEquals(1, run("status", "--check", "--max-lag", "5").exitCode);
    run("status", "--check", "--topic", "mistyped").assertRefused("matches the filters");
  }

  @Test
  void theMetricsCarryAllThatAQueuesStatusHas() throws IOException {
    StatusReport local =
        addNode(
            "max-attempts=1",
            groups -> {
              groups.busy("busy");
              groups.dormant("dormant");
              new SampleDevices(groups, "devices").stuck();
              new SampleDevices(groups, "sharing").shared(2);
              groups.allCalled(SampleNode.ODD_NAME);
              groups.allCalled("订单 + 100%");
            });
    List<JsonElement> expected = new ArrayList<>();
    for (QueueReport queue : local.queues()) {
      if (queue.health() != Health.INACTIVE) {
        expected.add(JsonParser.parseString(Json.write(queue)));
        expected
            .get(expected.size() - 1)
            .getAsJsonObject()
            .addProperty("node", nodes.get(0).address());
      }
    }
    List<JsonElement> shown =
        new ArrayList<>(run("status", "--json").json().getAsJsonArray("queues").asList());
    assertTrue(shown.removeIf(queue -> queue.getAsJsonObject().get("node").isJsonNull()));
    assertEquals(expected, shown);
  }

  @ParameterizedTest
  @CsvSource({"1,keeping_up,keeps up", "2,few_devices,fewer devices"})
  void anIdleConsumerSaysWhyAndABorrowerHasItsRegion(int events, String cause, String words)
      throws IOException {
    addNode(null, groups -> new SampleDevices(groups, "g").shared(events));

    Run status = run("status", "--json");
    assertEquals(Arrays.asList("null", "null", cause), status.column("consumers", "idle"));
    assertEquals(Arrays.asList("1", "1", "0"), status.column("consumers", "devices"));
    assertEquals(
        Arrays.asList("ann"),
        run("status", "--json", "--consumer", "bob").column("queues", "owner"));
    assertEquals(
        Collections.emptyList(),
        run("status", "--json", "--consumer", "cat").column("queues", "owner"));
    assertTrue(run("explain", "g", "cat").output().contains(words));
  }

  /** A node on which the lag of a Region of its own has gone from one figure to another. */
  private void addNodeWithLags(long before, long now) throws IOException {
    String region = "DataRegion[" + nodes.size() + "]";
    addNode(
        null,
        groups -> {
          Broker<Object> broker =
              groups.open("g", "orders", TopicMode.EXCLUSIVE, Storage.BUILT_IN).broker();
          broker.addQueue("orders", region);
          broker.setUnoffered("orders", region, OptionalLong.of(before));
          for (int sample = 0; sample < 3; sample++) {
            groups.clock.advanceMs(15_000);
            broker.tick();
          }
          broker.setUnoffered("orders", region, OptionalLong.of(now));
        });
  }

  @ParameterizedTest
  @CsvSource({"0,catching_up", "500,steady"})
  void aTopicCatchesUpOnlyIfItDoesOnEachNodeThatHasALag(long steadyLag, String trend)
      throws IOException {
    addNodeWithLags(900, 100);
    addNodeWithLags(steadyLag, steadyLag);
    assertEquals(Arrays.asList(trend), run("status", "--json").column("topics", "trend"));
  }

  @Test
  void aSilentNodeAndARegionWithNoLeaderAreNamed() throws IOException {
    addLeaderOf(0, null);
    addLeaderOf(1, null);
    Run leaderless = run("status", "--check");
    assertEquals(2, leaderless.exitCode);
    assertTrue(
        leaderless.out.contains("DataRegion[2]: no node that answered leads it"), leaderless.out);

    addLeaderOf(2, null);
    nodes.add(new FakeEndpoint(9, null));
    Run silent = run("status", "--check");
    assertEquals(2, silent.exitCode);
    assertTrue(silent.out.contains(nodes.get(3).address() + ": it shows no metrics"), silent.out);
    assertEquals(Arrays.asList("null"), run("status", "--json").column("topics", "lag"));
    Run wrongPath =
        new Run(folder, "status", "--nodes", "http://" + nodes.get(0).address() + "/other");
    wrongPath.assertRefused("HTTP status 404");
  }

  @Test
  void aNodeThatHangsIsNamed() throws IOException {
    try (ServerSocket neverAccepts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + neverAccepts.getLocalPort();
      Run check = new Run(folder, "status", "--check", "--timeout", "1", "--nodes", address);
      assertEquals(2, check.exitCode);
      assertTrue(check.out.contains(address + ": it did not answer"), check.out);
    }
  }

  @Test
  void nodesWhoseSettingsDifferGiveAWarning() throws IOException {
    addLeaderOf(0, "lease-ms=5s,backoff-ms=1");
    addLeaderOf(1, "backoff-ms=1,lease-ms=5000");
    addLeaderOf(2, "lease-ms=6s,backoff-ms=1");
    Run check = run("status", "--check");
    assertEquals(1, check.exitCode);
    assertTrue(
        check.out.contains(nodes.get(1).address() + " against " + nodes.get(2).address()),
        check.out);
  }

  @Test
  void badAddressesAreRefusedBeforeAnyIsAsked() {
    for (String address :
        new String[] {"localhost", "ftp://127.0.0.1:1", "127.0.0.1:70000", "a b:1", " "}) {
      new Run(folder, "status", "--nodes", address).assertRefused("host:port");
    }
  }

  @Test
  void aSettingsFileIsTriedWithNoDataNode() throws IOException {
    Path file = Files.write(folder.resolve("file"), "paused=true".getBytes(UTF_8));
    assertTrue(new Run(folder, "settings", "--check", file.toString()).output().startsWith("OK"));
    Files.write(file, "\npaused=ture".getBytes(UTF_8));
    Run refused = new Run(folder, "settings", "--check", file.toString());
    assertEquals(1, refused.exitCode);
    assertTrue(refused.out.contains("line 2"), refused.out);
  }

  private void assertVerdict(int exitCode, String words) {
    Run check = run("status", "--check");
    assertEquals(exitCode, check.exitCode, check.out);
    assertTrue(check.out.contains(words), check.out);
  }

  @ParameterizedTest
  @CsvSource({"0,0", "0,5", "5,5"})
  void twoNodesThatClaimARegionAreCritical(long lag, long otherLag) throws IOException {
    addNode(null, groups -> groups.leading("g", lag));
    assertVerdict(0, "OK");
    addNode(null, groups -> groups.leading("g", otherLag));
    String claim =
        nodes.get(0).address() + " and " + nodes.get(1).address() + " each claim to lead it";
    assertVerdict(2, claim);
    assertTrue(run("status").output().contains(claim));
  }

  @Test
  void aPipeQueueThatAFormerLeaderKeepsIsNoClaim() throws IOException {
    addLeaderOf(0, null);
    addLeaderOf(0, null);
    assertFalse(run("status").output().contains("claim"));
  }

  @ParameterizedTest
  @CsvSource({"2,0,OK", "3,1,event 1 failed 3 times", "700,2,event 1 failed 700 times"})
  void anEventThatKeepsFailingDoesNotPass(int attempts, int exitCode, String words)
      throws IOException {
    addNode(null, groups -> groups.failing("g", attempts));
    assertVerdict(exitCode, words);
  }

  @Test
  void aHookThatHasFailedIsCriticalUntilItIsAcknowledged() throws IOException {
    Throwable cause = new NoSuchFieldError("gone");
    StatusReport report =
        addNode(null, groups -> groups.hookFailures.add(cause, "Hook in Host.method"));
    assertVerdict(2, "Weir has a fault");
    Verdict local = new Verdict(report, Limits.DEFAULT);
    assertEquals(2, local.exitCode());
    assertTrue(
        local.toString().matches("(?s).*Hook in Host.method has failed.*gone.*"), local::toString);
    StatusReport acknowledged =
        addNode(
            null,
            groups -> {
              groups.hookFailures.add(cause, "Hook in Host.method");
              assertEquals(1, groups.hookFailures.acknowledge().size());
            });
    assertEquals(0, new Verdict(acknowledged, Limits.DEFAULT).exitCode());
  }

  @Test
  void whenNoNodeAnswersTheCommandFails() throws IOException {
    addLeaderOf(0, null);
    nodes.get(0).close();
    run("status").assertRefused("No node answered.\nNode " + nodes.get(0).address());
    run("status", "--json").assertRefused("No node answered");
    assertVerdict(2, "did not answer");
  }
}
