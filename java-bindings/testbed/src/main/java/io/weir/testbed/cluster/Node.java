package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iotdb.commons.utils.FileUtils;

/** One IoTDB process. All its state is in its folder, so any process can take charge of it. */
public final class Node {
  static final Duration START_LIMIT = Duration.ofMinutes(4);
  private static final String SETTINGS = "iotdb-system.properties";
  private static final String RETIRED = "retired";
  private static final int LOG_TAIL_CHARS = 4000;

  private final Path folder;

  Node(Path folder) {
    this.folder = folder;
  }

  static Node create(Path folder, Properties settings) throws IOException {
    Files.createDirectories(folder);
    // Other threads take the node to exist as soon as the file does.
    Path unfinished = folder.resolve(SETTINGS + ".new");
    try (OutputStream out = Files.newOutputStream(unfinished)) {
      settings.store(out, null);
    }
    Files.move(unfinished, folder.resolve(SETTINGS));
    return new Node(folder);
  }

  boolean exists() {
    return Files.exists(folder.resolve(SETTINGS));
  }

  /** Starts the process and returns at once. The log begins anew; the last one is kept beside. */
  void start(String mainClass, long ownerPid, List<String> jvmOptions) {
    List<String> command = new ArrayList<>(Network.launcher(this));
    command.add(Host.java());
    command.add("-javaagent:" + Host.testbedJar() + "=" + ownerPid);
    command.add(ClassArchive.jvmOption());
    command.addAll(jvmOptions);
    for (String open : List.of("lang", "util", "util.concurrent", "nio", "io", "net")) {
      command.add("--add-opens=java.base/java." + open + "=ALL-UNNAMED");
    }
    for (String part : List.of("IOTDB", "CONFIGNODE", "TSFILE")) {
      command.add("-D" + part + "_HOME=" + folder);
      command.add("-D" + part + "_CONF=" + folder);
    }
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dlogback.configurationFile=testbed-logback.xml");
    command.add("-Dtestbed.log=" + System.getenv().getOrDefault("IOTDB_LOG", "WARN"));
    command.addAll(List.of(mainClass, "-s"));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("CLASSPATH", Host.classPath());
    try {
      if (Files.exists(logFile())) {
        Files.move(logFile(), folder.resolve("log-until-" + System.currentTimeMillis()));
      }
      Process process =
          builder.redirectErrorStream(true).redirectOutput(logFile().toFile()).start();
      Files.writeString(folder.resolve("pid"), Long.toString(process.pid()));
      // For a moment a new process has no command line, and would be taken for dead. That happens
      // again when a launcher becomes the JVM.
      Wait.until(
          START_LIMIT,
          () ->
              (process.info().command().orElse("").endsWith("/java") && isUp())
                  || !process.isAlive());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the node came to listen on the port of that setting; false if it ended instead. */
  boolean awaitListening(String portSetting) {
    int port = port(portSetting);
    Wait.until(START_LIMIT, () -> process().isEmpty() || accepts(port));
    return process().isPresent() && accepts(port);
  }

  IllegalStateException failedToStart() {
    String log = log();
    return new IllegalStateException(
        folder + " did not start:\n" + log.substring(Math.max(0, log.length() - LOG_TAIL_CHARS)));
  }

  /** {@code kill -9}, and waits for the end. */
  public void kill() {
    end(ProcessHandle::destroyForcibly);
  }

  /** Stops the node in good order, as {@code stop-datanode.sh} does, and waits for the end. */
  public void stop() {
    end(ProcessHandle::destroy);
  }

  /** The same on a thread of its own, for a stop that is held on its way. */
  public CompletableFuture<Void> beginStop() {
    return CompletableFuture.runAsync(this::stop, task -> new Thread(task).start());
  }

  private void end(Consumer<ProcessHandle> signal) {
    process()
        .ifPresent(
            process -> {
              signal.accept(process);
              Wait.until(START_LIMIT, () -> !process.isAlive());
            });
  }

  /** Kills the node for good, and removes the mailbox that Weir's agent had no chance to. */
  void destroy() {
    Optional<Long> pid = process().map(ProcessHandle::pid);
    kill();
    File runFolder = new File(System.getenv().getOrDefault("WEIR_RUN_DIR", "/tmp"));
    File[] mailboxes =
        runFolder.listFiles(
            (parent, name) -> pid.isPresent() && name.startsWith("weir-iotdb-" + pid.get() + "-"));
    for (File mailbox : mailboxes == null ? new File[0] : mailboxes) {
      FileUtils.deleteFileOrDirectory(mailbox, true);
    }
  }

  /** Ends a node that has left its cluster. Its folder stays, for the logs. */
  void retire() {
    destroy();
    try {
      Files.createFile(folder.resolve(RETIRED));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isRetired() {
    return Files.exists(folder.resolve(RETIRED));
  }

  /** Whether that row of {@code show datanodes} or {@code show regions} is about this node. */
  public boolean isIn(Map<String, String> row) {
    return row.get("RpcPort").equals(Integer.toString(clientPort()));
  }

  public long pid() {
    return process().orElseThrow(() -> new IllegalStateException(folder + " is down")).pid();
  }

  public boolean isUp() {
    return process().isPresent();
  }

  /** Freezes the process for as long as that takes. */
  public void pauseDuring(Runnable meanwhile) {
    long pid = pid();
    Signal.STOP.send(pid);
    try {
      meanwhile.run();
    } finally {
      Signal.CONT.send(pid);
    }
  }

  /**
   * From now on its threads give way to those of newer processes. A starting node has one busy
   * thread, and would otherwise wait its turn among the dozens of each running node.
   */
  public void giveWay() {
    List<String> command = new ArrayList<>(List.of("renice", "10", "-p"));
    list(Path.of("/proc/" + pid() + "/task"))
        .forEach(thread -> command.add(thread.getFileName().toString()));
    try {
      // It complains of threads that have ended meanwhile.
      new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether it is up and not frozen. */
  boolean answers() {
    try {
      return isUp()
          && !Files.readString(Path.of("/proc/" + pid() + "/status")).contains("(stopped)");
    } catch (IOException endedMeanwhile) {
      return false;
    }
  }

  public Path folder() {
    return folder;
  }

  /** Where Weir looks for its settings. A node's folder is its conf folder too. */
  public Path settingsFile() {
    return folder().resolve("weir.properties");
  }

  public String metricsAddress() {
    return NodeSettings.ADDRESS + ":" + port(NodeSettings.METRICS_PORT);
  }

  public int clientPort() {
    return port(NodeSettings.CLIENT_PORT);
  }

  /** All that the process has printed since its last start. */
  public String log() {
    try {
      return new String(Files.readAllBytes(logFile()), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The WAL files of a database with one Region, oldest first. */
  public List<Path> walFiles(String database) {
    return list(folder.resolve("data/datanode/wal"))
        .filter(region -> region.getFileName().toString().startsWith(database + "-"))
        .flatMap(Node::list)
        .filter(file -> file.toString().endsWith(".wal"))
        .sorted(Comparator.comparingLong(Node::walVersion))
        .toList();
  }

  /** The closed TsFiles of that Region. */
  public List<Path> tsFiles(String database, String region) {
    return list(folder.resolve("data/datanode/data"))
        .flatMap(space -> list(space.resolve(database).resolve(region)))
        .flatMap(Node::list)
        .filter(file -> file.toString().endsWith(".tsfile"))
        .filter(file -> Files.exists(Path.of(file + ".resource")))
        .sorted()
        .toList();
  }

  /** Closes its open TsFiles. */
  public void flush() {
    try (Sql sql = new Sql(this)) {
      sql.execute("flush on local");
    }
  }

  /** Unlike a walk, this does not fail when the node deletes something meanwhile. */
  private static Stream<Path> list(Path folder) {
    return Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).map(File::toPath);
  }

  /** A WAL file keeps this number when it is finished and gets another name. */
  public static long walVersion(Path file) {
    String name = file.getFileName().toString();
    return Long.parseLong(name.substring(1, name.indexOf('-')));
  }

  int port(String setting) {
    return Integer.parseInt(settings().getProperty(setting));
  }

  /** All that it may listen on. */
  List<String> ports() {
    Properties settings = settings();
    return settings.stringPropertyNames().stream()
        .filter(name -> name.endsWith("_port"))
        .map(settings::getProperty)
        .sorted()
        .toList();
  }

  private Properties settings() {
    try (InputStream in = Files.newInputStream(folder.resolve(SETTINGS))) {
      Properties settings = new Properties();
      settings.load(in);
      return settings;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Node node && folder.equals(node.folder);
  }

  @Override
  public int hashCode() {
    return folder.hashCode();
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }

  private Path logFile() {
    return folder.resolve("log");
  }

  /** The command line is checked because a dead node's id may have gone to another process. */
  private Optional<ProcessHandle> process() {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid"))))
          .filter(found -> found.info().commandLine().orElse("").contains("_HOME=" + folder + " "));
    } catch (IOException neverStarted) {
      return Optional.empty();
    }
  }

  private static boolean accepts(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
