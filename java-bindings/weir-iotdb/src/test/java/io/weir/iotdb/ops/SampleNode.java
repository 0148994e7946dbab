package io.weir.iotdb.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.LossCause;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.weave.PartReport;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Another process that runs {@link Operations} over {@link SampleGroups}, as a DataNode would. */
public final class SampleNode implements AutoCloseable {
  public static final String ODD_NAME = "a \"b\"\n\033[31m\u009b\u202e\\ @|red c|@ %s";

  /** What it starts with. */
  public enum Content {
    NOTHING,
    GROUPS,
    SUBSCRIPTIONS
  }

  private final Process process;
  private final Path log;
  private final long pid;

  /** Returns once the node can be asked. One without groups is quicker to start. */
  public SampleNode(Path runFolder, Content content) throws IOException, InterruptedException {
    log = Files.createTempFile(runFolder, "node", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Paths.get(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8",
            SampleNode.class.getName(),
            content.name());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put(RunFolder.VARIABLE, runFolder.toString());
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    pid = pidOf(process);
    awaitMailbox(runFolder);
  }

  public static void main(String[] arguments) throws IOException {
    Content content = Content.valueOf(arguments[0]);
    SampleGroups groups = new SampleGroups();
    if (content == Content.SUBSCRIPTIONS) {
      groups.leading("away", 70);
      SampleSubscriptions subscriptions = SampleSubscriptions.of(groups);
      subscriptions.attended("busy", "orders");
      subscriptions.attended("busy", "audit");
      subscriptions.unattended("away", 1000, null);
      subscriptions.unattended("cut-off", 1000, null);
      groups.all.losses().add("gone", "t", "r", LossCause.SUBSCRIPTION_DROPPED, OptionalLong.of(4));
    } else if (content == Content.GROUPS) {
      groups.busy("busy");
      groups.dormant("dormant");
      groups.parking("parking");
      groups.parking("retrying");
      groups.parking("discarding");
      new SampleDevices(groups, "devices").stuck();
      new SampleDevices(groups, "mending").stuck();
      new SampleDevices(groups, "sharing").shared(2);
      groups.allCalled(ODD_NAME);
      groups.allCalled("订单");
      groups.failed("failed");
    }
    PartReport off =
        new PartReport("keep-wal", PartReport.State.OFF, null, Collections.emptyList())
            .offByOption("turned off by repairs=-keep-wal");
    Operations.start(groups.status(off), groups.all, groups.clock);
    // Ends with the test's process at the latest.
    System.exit(System.in.read());
  }

  /** The tests are compiled for Java 8, which lacks the method, but run on a later one. */
  private static long pidOf(Process process) {
    try {
      return (Long) Process.class.getMethod("pid").invoke(process);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the tests need Java 9 or later", e);
    }
  }

  public File awaitMailbox(Path runFolder) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (true) {
      for (File entry : runFolder.toFile().listFiles()) {
        if (entry.getName().startsWith("weir-iotdb-" + pid + "-")
            && new File(entry, "lock").exists()) {
          return entry;
        }
      }
      assertTrue(process.isAlive() && System.nanoTime() - deadline < 0, log());
      Thread.sleep(20);
    }
  }

  public String pid() {
    return Long.toString(pid);
  }

  public String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  public void signal(String name) throws IOException, InterruptedException {
    assertTrue(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor() == 0);
  }

  public void awaitEnd() throws InterruptedException {
    assertTrue(process.waitFor(2, TimeUnit.MINUTES));
  }

  @Override
  public void close() {
    process.destroyForcibly();
    while (process.isAlive()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }
}
