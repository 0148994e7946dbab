package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeStaticMeta;
import org.apache.iotdb.confignode.rpc.thrift.TGetAllPipeInfoResp;
import org.apache.iotdb.db.pipe.agent.PipeDataNodeAgent;

/**
 * Ends a snapshot topic when the ConfigNode has found it complete.
 *
 * <p>The ConfigNode then forgets the topic's pipe, and tells the DataNodes after a later heartbeat.
 * If that was its last pipe it sends no more heartbeats, and consumers learn of the end only at its
 * next full synchronization, minutes later. So a node that has done its part asks.
 */
public final class SnapshotEnd extends Repair {
  private static final long PERIOD_MS = 1000;

  /** The pipes of snapshot topics in which a Region of this node is committed to its end. */
  private final Set<String> ending = ConcurrentHashMap.newKeySet();

  /** {@code PipeTaskAgent}. */
  public interface DropView {
    @Calls("acquireWriteLock")
    void weirLockPipes();

    @Calls("releaseWriteLock")
    void weirUnlockPipes();

    /** Leaves a newer pipe of that name alone. */
    @Calls("dropPipe")
    boolean weirDropPipe(String name, long creationTime);
  }

  public SnapshotEnd() {
    super("snapshot-end", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    Pipes.describe(weave);
    weave.on(Pipes.AGENT).implement(DropView.class);
    Seams tasks = weave.on("org.apache.iotdb.db.pipe.agent.task.PipeDataNodeTaskAgent");
    tasks.advise("markCompleted", tasks.arity("markCompleted", 3, 2), Completed.class);
    weave.prepare(
        () ->
            Chore.start(
                "weir-snapshots",
                PERIOD_MS,
                "cannot ask for the pipes; until that works again, snapshot topics may end late",
                this::dropForgotten));
  }

  public void completed(String pipe) {
    if (Pipes.isOfTopic(pipe)) {
      ending.add(pipe);
    }
  }

  private void dropForgotten() throws IOException {
    // Read before the ConfigNode's list, in which a pipe that is made meanwhile would be missing.
    Map<String, Long> creationTimes = new HashMap<>();
    ending.removeIf(
        name -> {
          creationTime(name).ifPresent(time -> creationTimes.put(name, time));
          return !creationTimes.containsKey(name);
        });
    if (creationTimes.isEmpty()) {
      return;
    }
    TGetAllPipeInfoResp answer = ConfigNode.ask(client -> client.getAllPipeInfo());
    ConfigNode.requireSuccess(answer.getStatus());
    answer
        .getAllPipeInfo()
        .forEach(pipe -> creationTimes.remove(PipeStaticMeta.deserialize(pipe).getPipeName()));
    creationTimes.forEach(SnapshotEnd::drop);
  }

  private static Optional<Long> creationTime(String name) {
    return Pipes.named(name).map(pipe -> pipe.getStaticMeta().getCreationTime()).findAny();
  }

  private static void drop(String name, long creationTime) {

    DropView pipes = (DropView) PipeDataNodeAgent.task();
    pipes.weirLockPipes();
    try {
      pipes.weirDropPipe(name, creationTime);
    } finally {
      pipes.weirUnlockPipes();
    }
  }

  static final class Completed {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String pipe) {
      Wired.get(SnapshotEnd.class).completed(pipe);
    }
  }
}
