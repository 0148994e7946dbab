package io.weir.testbed.cluster;

import com.google.gson.Gson;
import io.weir.testbed.launcher.LauncherAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.iotdb.commons.utils.FileUtils;

/** One ConfigNode and some DataNodes, as child JVMs on loopback, in a temporary folder. */
public final class Cluster implements AutoCloseable {
  /** The JVM option with which the launcher does for the host what Weir otherwise would. */
  public static final String MEND_HOST = "-D" + LauncherAgent.MEND_HOST + "=true";

  private static final String DESCRIPTION = "cluster.json";

  private record Description(Setup setup, Side side, long ownerPid) {}

  private final Path folder;
  private final Description description;

  private boolean destroyed;

  private Cluster(Path folder, Description description) {
    this.folder = folder;
    this.description = description;
  }

  /** Starts a cluster that ends with {@link #close} or with this JVM. */
  public static Cluster start(Setup setup, Side side) {
    try {
      Path folder = Files.createTempDirectory("weir-testbed-");
      Cluster cluster =
          new Cluster(folder, new Description(setup, side, ProcessHandle.current().pid()));
      Runtime.getRuntime().addShutdownHook(new Thread(cluster::destroy));
      try {
        cluster.startNodes();
      } catch (IOException | RuntimeException e) {
        cluster.destroy();
        throw e;
      }
      return cluster;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Joins a cluster that another process keeps up. Closing it leaves it running. */
  public static Cluster attach(Path folder) {
    try {
      String json = Files.readString(folder.resolve(DESCRIPTION));
      return new Cluster(folder.toAbsolutePath(), new Gson().fromJson(json, Description.class));
    } catch (IOException e) {
      throw new IllegalArgumentException("no cluster runs in " + folder, e);
    }
  }

  private void startNodes() throws IOException {
    Files.writeString(folder.resolve(DESCRIPTION), new Gson().toJson(description));
    NodeSettings settings = new NodeSettings(setup());
    Node configNode = Node.create(configNode().folder(), settings.forConfigNode());
    launch(
        configNode,
        "org.apache.iotdb.confignode.service.ConfigNode",
        List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    // A DataNode has much to load before it asks for the ConfigNode, and then tries again and
    // again.
    for (int number = 1; number <= setup().dataNodes(); number++) {
      launchDataNode(
          Node.create(dataNodeFolder(number), settings.forDataNode()), jvmOptions(side()));
    }
    if (!configNode.awaitListening(NodeSettings.CONFIG_PORT)) {
      throw configNode.failedToStart();
    }
    dataNodes().forEach(this::awaitRunning);
  }

  /**
   * Starts a further DataNode, and waits until it runs. It takes the client port of one that was
   * removed, so that the addresses which a client began with never all go stale.
   */
  public Node addDataNode() {
    Properties settings =
        new NodeSettings(setup(), configNode().port(NodeSettings.CONFIG_PORT)).forDataNode();
    List<Integer> taken = dataNodes().stream().map(Node::clientPort).toList();
    everDataNodes().stream()
        .map(Node::clientPort)
        .filter(port -> !taken.contains(port))
        .findAny()
        .ifPresent(port -> settings.setProperty(NodeSettings.CLIENT_PORT, port.toString()));
    try {
      Node node = Node.create(dataNodeFolder(everDataNodes().size() + 1), settings);
      launchDataNode(node, jvmOptions(side()));
      awaitRunning(node);
      return node;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills the DataNode if it is up, and starts it again on that side. */
  public void restart(Node node, Side side) {
    if (!tryRestart(node, jvmOptions(side))) {
      throw node.failedToStart();
    }
  }

  /** Starts all DataNodes that are down, side by side. */
  public void revive() {
    List<Node> down = dataNodes().stream().filter(node -> !node.isUp()).toList();
    down.forEach(node -> launchDataNode(node, jvmOptions(side())));
    down.forEach(this::awaitRunning);
  }

  /** Like {@link #restart}, with any JVM options; false if the process ended instead. */
  public boolean tryRestart(Node node, List<String> jvmOptions) {
    node.kill();
    launchDataNode(node, jvmOptions);
    if (!node.awaitListening(NodeSettings.CLIENT_PORT)) {
      return false;
    }
    awaitRunning(node);
    return true;
  }

  /** The JVM option that adds Weir's agent with that setup's options. */
  public static String weirAgent(Setup setup) {
    String options = agentOptions(setup);
    return "-javaagent:" + Host.weirAgent() + (options.isEmpty() ? "" : "=" + options);
  }

  /** The setup's options, and the one that a build with subscription switched off needs. */
  public static String agentOptions(Setup setup) {
    return (Host.hasSubscriptionOn() ? setup : setup.withAgentOption("enable-subscription=true"))
        .agentOptions();
  }

  private List<String> jvmOptions(Side side) {
    return List.of(side == Side.STOCK ? MEND_HOST : weirAgent(setup()));
  }

  private void launchDataNode(Node node, List<String> more) {
    List<String> options = new ArrayList<>(List.of("-Xms1g", "-Xmx" + setup().heapGib() + "g"));
    if (!setup().timed()) {
      options.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    }
    options.addAll(more);
    launch(node, "org.apache.iotdb.db.service.DataNode", options);
  }

  private synchronized void launch(Node node, String mainClass, List<String> jvmOptions) {
    if (destroyed) {
      throw new IllegalStateException("the cluster has been stopped");
    }
    node.start(mainClass, description.ownerPid(), jvmOptions);
  }

  /** Waits until the node takes queries, and the cluster knows that. */
  public void awaitRunning(Node node) {
    if (!node.awaitListening(NodeSettings.CLIENT_PORT)
        || !Wait.until(Node.START_LIMIT, () -> isRunning(node))) {
      throw node.failedToStart();
    }
  }

  private static boolean isRunning(Node node) {
    try (Sql sql = new Sql(node)) {
      return sql.query("show datanodes").stream()
          .anyMatch(row -> node.isIn(row) && row.get("Status").equals("Running"));
    } catch (IllegalStateException notYet) {
      return false;
    }
  }

  public synchronized boolean isStopped() {
    return destroyed;
  }

  public Setup setup() {
    return description.setup();
  }

  public Side side() {
    return description.side();
  }

  public Path folder() {
    return folder;
  }

  public Node configNode() {
    return new Node(folder.resolve("confignode"));
  }

  /** The current ones, oldest first. */
  public List<Node> dataNodes() {
    return everDataNodes().stream().filter(node -> !node.isRetired()).toList();
  }

  /** With those that have been removed. */
  public List<Node> everDataNodes() {
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(number -> new Node(dataNodeFolder(number)))
        .takeWhile(Node::exists)
        .toList();
  }

  private Path dataNodeFolder(int number) {
    return folder.resolve("datanode" + number);
  }

  /** The DataNodes that are neither down nor frozen. */
  public List<Node> answering() {
    return dataNodes().stream().filter(Node::answers).toList();
  }

  /** The first DataNode, which clients connect to. */
  public Node dataNode() {
    return dataNodes().get(0);
  }

  @Override
  public void close() {
    if (description.ownerPid() == ProcessHandle.current().pid() && !isStopped()) {
      killNodes();
      ClassArchive.makeIfMissing(List.of(configNode(), dataNode()), folder);
      destroy();
    }
  }

  private synchronized void destroy() {
    if (destroyed) {
      return;
    }
    destroyed = true;
    killNodes();
    FileUtils.deleteFileOrDirectory(folder.toFile(), true);
  }

  private void killNodes() {
    dataNodes().forEach(Node::destroy);
    configNode().kill();
  }
}
