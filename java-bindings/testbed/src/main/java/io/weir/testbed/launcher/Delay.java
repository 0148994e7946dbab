package io.weir.testbed.launcher;

import io.weir.testbed.launcher.MethodPatch.Point;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/**
 * A place at which a node's threads can be made late, as a slow disk or network would make them.
 * That decides a race, and changes nothing else.
 *
 * <p>It is set by a file in the node's folder, so it can be set before the node starts.
 */
public enum Delay {
  /** The ConfigNode is about to stamp the Regions' routes, and to send them. */
  SENDING_ROUTES(
      "confignode/manager/load/balancer/RouteBalancer",
      "broadcastLatestRegionPriorityMap",
      Point.ENTRY),
  /** A DataNode has applied the routes. */
  ROUTES_APPLIED(Delay.RPC_SERVICE, "updateRegionCache", Point.RETURN),
  /** The ConfigNode is about to stamp its other news of a leader, which names the live writers. */
  STAMPING_WRITERS(
      "confignode/manager/subscription/runtime/SubscriptionRuntimeCoordinator",
      "handleLeaderChangeEvent",
      Point.ENTRY),
  /** That news reaches a DataNode. */
  WRITERS_ARRIVE(Delay.RPC_SERVICE, "pushSubscriptionRuntime", Point.ENTRY),
  /** The ConfigNode's request for the committed progress reaches a DataNode. */
  COLLECTOR_ARRIVES(Delay.RPC_SERVICE, "pullCommitProgress", Point.ENTRY),
  /** A peer's entries reach a replica. */
  ENTRIES_ARRIVE(
      "consensus/iot/service/IoTConsensusRPCServiceProcessor", "syncLogEntries", Point.ENTRY),
  /** The replica has found that it may take them, and has yet to apply them. */
  ENTRIES_ACCEPTED("consensus/iot/IoTConsensusServerImpl", "syncLog", Point.ENTRY),
  /** A replica has stored one tablet of a write, which may have more. */
  TABLET_STORED("db/storageengine/dataregion/DataRegion", "executeInsertTablet", Point.RETURN),
  /** A DataNode that stops is about to close its WAL. */
  WAL_CLOSING("db/storageengine/dataregion/wal/WALManager", "clear", Point.ENTRY),
  /** A DataNode that stops has closed its WAL, and still answers its peers. */
  WAL_CLOSED("db/storageengine/dataregion/wal/WALManager", "stop", Point.RETURN),
  /** A replica has applied a write, and has yet to count it or to send it on. */
  WRITE_APPLIED(
      "db/consensus/statemachine/dataregion/IoTConsensusDataRegionStateMachine",
      "write",
      Point.RETURN),
  /** A starting DataNode has recovered its WAL, and has yet to start its Regions. */
  STARTING_SUBSCRIPTIONS("db/subscription/agent/SubscriptionRuntimeAgent", "start", Point.ENTRY),
  /** A starting DataNode answers its peers, and has yet to open its port for clients. */
  NOT_YET_SERVING("db/service/DataNode", "setUpMetricService", Point.ENTRY),
  /** A Region has started, and asks the ConfigNode for the progress before it binds a queue. */
  ASKING_PROGRESS(Delay.COMMITS, "initializeStateWithoutTailProposal", Point.ENTRY),
  /** A queue has been bound, and is about to be given the leader that was known before that. */
  QUEUE_BOUND(Delay.COMMITS, "initializeStateFromTailProposal", Point.ENTRY),
  /** A queue that has come to lead is about to find its place in the WAL. */
  QUEUE_WAKES(
      "db/subscription/broker/consensus/ConsensusPrefetchingQueue",
      "initPrefetchUnderInitializationLock",
      Point.ENTRY),
  /** A poll reaches a DataNode, which holds its consumer's other requests back. */
  POLL_ARRIVES(
      "db/subscription/receiver/SubscriptionReceiverV1", "handlePipeSubscribePoll", Point.ENTRY),
  /** The timer that deletes WAL files has had its turn. */
  WAL_SWEPT("db/storageengine/dataregion/wal/WALManager", "deleteOutdatedFiles", Point.RETURN);

  private static final String RPC_SERVICE =
      "db/protocol/thrift/impl/DataNodeInternalRPCServiceImpl";
  private static final String COMMITS =
      "db/subscription/broker/consensus/ConsensusSubscriptionCommitManager";
  private static final Path OWN_FOLDER = Path.of("");
  private static final long LOOK_MS = 20;

  @SuppressWarnings("ImmutableEnumChecker") // It holds only constants.
  private final MethodPatch patch;

  Delay(String owner, String method, Point point) {
    patch = MethodPatch.reporting(owner, method, point, Delay.class, name());
  }

  static void install(Instrumentation instrumentation) {
    for (Delay delay : values()) {
      instrumentation.addTransformer(delay.patch, true);
    }
  }

  /** Each thread that comes here waits for that long, or until the delay is lifted. */
  public void set(Path nodeFolder, Duration length) {
    try {
      Files.deleteIfExists(mark(nodeFolder));
      Path unfinished =
          Files.writeString(nodeFolder.resolve(this + ".new"), Long.toString(length.toMillis()));
      Files.move(unfinished, setting(nodeFolder), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Threads that come from now on pass, and those that wait go on waiting until it is lifted. */
  public void letOthersPass(Path nodeFolder) {
    set(nodeFolder, Duration.ZERO);
  }

  public void lift(Path nodeFolder) {
    setting(nodeFolder).toFile().delete();
  }

  /** Whether a thread has come here since the delay was set. */
  public boolean isReached(Path nodeFolder) {
    return Files.exists(mark(nodeFolder));
  }

  /** Called by the patched host. */
  public static void reached(String name) throws IOException, InterruptedException {
    Delay delay = valueOf(name);
    long endMs;
    try {
      endMs =
          System.currentTimeMillis() + Long.parseLong(Files.readString(delay.setting(OWN_FOLDER)));
    } catch (NoSuchFileException notSet) {
      return;
    }
    Files.writeString(delay.mark(OWN_FOLDER), "");
    while (System.currentTimeMillis() < endMs && Files.exists(delay.setting(OWN_FOLDER))) {
      Thread.sleep(LOOK_MS);
    }
  }

  private Path setting(Path nodeFolder) {
    return nodeFolder.resolve(this + ".delay");
  }

  private Path mark(Path nodeFolder) {
    return nodeFolder.resolve(this + ".reached");
  }
}
