package io.weir.iotdb.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Broker;
import io.weir.Setting;
import io.weir.iotdb.ops.SampleGroups;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
  @TempDir Path folder;

  private Path save(String text) throws IOException {
    return Files.write(folder.resolve("weir.properties"), text.getBytes(UTF_8));
  }

  private static String refusal(Path file) {
    return assertThrows(IllegalArgumentException.class, () -> SettingsFile.load(file)).getMessage();
  }

  @Test
  void aFileWorksAsPeopleSaveIt() throws IOException {
    Path file =
        save(
            "\uFEFF# c:\\\r\n\r\n  Lease_MS : 10 min \t\r\n! old\r\nTopic.订单.*.paused TRUE\rgroup.a.b.topic.t.ordering = \\\n  none");
    assertEquals(
        "[lease-ms = 600000, topic.订单.*.paused = true, group.a.b.topic.t.ordering = none]",
        SettingsFile.load(file).toString());
    assertEquals(Collections.emptyList(), SettingsFile.load(save("")));
  }

  @Test
  void everySettingOfTheTableCanBeGiven() throws IOException {
    try (Broker<Object> broker = Broker.builder().build()) {
      String all =
          broker.settings().stream().map(Setting::toString).collect(Collectors.joining("\n"));
      assertEquals(broker.settings().size(), SettingsFile.load(save(all)).size());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lease-sm = 5s | lease-ms",
        "paused = maybe | true",
        "paused = true # for now | a comment needs a line of its own",
        "paused | paused",
        "[billing] | is no key",
        "billing.paused = true | is no key",
        "paused@orders = true | topic.GLOB.NAME",
        "topic.t.consumer-timeout-ms = 5s | whole group",
        "paused = \\u12 | Malformed"
      })
  void aBadLineIsNamedWithItsCause(String line, String cause) throws IOException {
    String message = refusal(save("# first\nbackoff-ms = \\\n 5\n" + line));
    assertTrue(message.contains("line 4") && message.contains(cause), message);
  }

  @Test
  void aFileThatCannotBeReadSaysWhy() throws IOException {
    assertTrue(refusal(folder.resolve("absent")).endsWith("does not exist"));
    assertTrue(refusal(folder).endsWith("is not a regular file"));
    assertTrue(
        refusal(Files.write(save(""), "paused=true".getBytes(StandardCharsets.UTF_16)))
            .contains("not UTF-8"));
    assertTrue(refusal(Files.write(save(""), new byte[(1 << 20) + 1])).contains("1 MiB"));
    String option = "settings=" + save("a=b");
    assertThrows(IllegalArgumentException.class, () -> AgentOptions.parse(option));
  }

  @Test
  void theNarrowerAndThenTheLaterValueHolds() throws IOException {
    Path file =
        save(
            "group.g*.backoff-ms=1\nbackoff-ms=2\ngroup.g.topic.*.backoff-ms=3\ntopic.t.backoff-ms=4\ntopic.?.backoff-ms=5");
    GivenSettings settings =
        AgentOptions.parse("backoff-ms=6,backoff-ms@*=7,settings=" + file).settings().current();
    assertEquals(
        "12357",
        Stream.of(
                settings.ofGroup("g"),
                settings.ofGroup("h"),
                settings.ofTopic("g", "t"),
                settings.ofTopic("h", "t"),
                settings.ofTopic("h", "long"))
            .map(given -> given.get("backoff-ms").value())
            .collect(Collectors.joining()));
  }

  @Test
  void aRunningGroupFollowsTheFileAndKeepsTheLastGoodOne() throws IOException {
    AgentOptions options = AgentOptions.parse("settings=" + save("topic.orders.paused=true"));
    try (SampleGroups groups = new SampleGroups(options)) {
      LiveSettings live = options.settings();
      groups.dormant("live");
      int fingerprint = options.fingerprint();
      assertEquals("true from line 1 of the file", inForce(groups, "orders", "paused"));

      save("");
      live.look();
      save("paused=?");
      live.look();
      live.look();
      assertTrue(live.fault().get().contains("line 1"));
      assertEquals("true from line 1 of the file", inForce(groups, "orders", "paused"));
      assertEquals(fingerprint, options.fingerprint());

      save("\ngroup.live.lease-ms=2s");
      live.look();
      live.look();
      assertEquals(Optional.empty(), live.fault());
      assertEquals("", inForce(groups, "orders", "paused"));
      assertEquals("2000 from line 2 of the file", inForce(groups, null, "lease-ms"));
      assertEquals("auto from the library's default", inForce(groups, null, "response-target-ms"));
      assertTrue(fingerprint != options.fingerprint());
    }
  }

  @Test
  void theFileInTheConfFolderMayComeChangeAndGo() throws IOException {
    LiveSettings live = AgentOptions.parse("lease-ms=1s", Optional.of(folder)).settings();
    assertEquals(1000, leaseAfterTwoLooks(live));
    save("lease-ms=2s");
    assertEquals(2000, leaseAfterTwoLooks(live));
    Path file = save("lease-ms=soon");
    assertEquals(2000, leaseAfterTwoLooks(live));
    assertTrue(live.fault().isPresent());
    Files.delete(file);
    assertEquals(1000, leaseAfterTwoLooks(live));
    assertEquals(Optional.empty(), live.fault());
    Files.createSymbolicLink(file, folder.resolve("unmounted"));
    leaseAfterTwoLooks(live);
    assertTrue(live.fault().get().contains("does not exist"));
  }

  private static int leaseAfterTwoLooks(LiveSettings live) {
    live.look();
    live.look();
    return live.current().leaseMs().getAsInt();
  }

  @Test
  void aFileThatAnOptionNamesTakesItsPlaceAndMustExist() throws IOException {
    save("paused=true");
    String option = "settings=" + folder.resolve("other");
    assertThrows(
        IllegalArgumentException.class, () -> AgentOptions.parse(option, Optional.of(folder)));
    Files.createFile(folder.resolve("other"));
    assertEquals(
        "", AgentOptions.parse(option, Optional.of(folder)).settings().current().toString());
  }

  @ParameterizedTest
  @CsvSource({
    "/etc/iotdb, /opt/iotdb, /etc/iotdb",
    "file:/etc/iotdb, , /etc/iotdb",
    "/etc/iotdb/node.properties, , /etc/iotdb",
    ", /opt/iotdb, /opt/iotdb/conf",
    ", , class path"
  })
  void theConfFolderIsFoundAsIotdbFindsIt(String conf, String home, String found)
      throws IOException {
    Properties system = new Properties();
    system.compute("IOTDB_CONF", (key, none) -> conf);
    system.compute("IOTDB_HOME", (key, none) -> home);
    Path classes = Files.createDirectory(folder.resolve("class path"));
    Files.createFile(classes.resolve("iotdb-system.properties"));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
      assertEquals(Optional.of(folder.resolve(found)), ConfFolder.find(system, loader));
    }
  }

  private static String inForce(SampleGroups groups, String wantedTopic, String wantedName) {
    StringBuilder found = new StringBuilder();
    groups
        .group("live")
        .settings()
        .describe(
            (topic, name, value, source) -> {
              if (Objects.equals(topic, wantedTopic) && name.equals(wantedName)) {
                found.append(value).append(" from ").append(source);
              }
            });
    return found.toString();
  }
}
