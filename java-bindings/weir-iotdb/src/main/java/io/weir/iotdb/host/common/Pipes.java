package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMeta;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMetaKeeper;
import org.apache.iotdb.db.pipe.agent.PipeDataNodeAgent;

/** The descriptions of all pipes of the cluster, which every DataNode has. */
public final class Pipes {
  public static final String AGENT = "org.apache.iotdb.commons.pipe.agent.task.PipeTaskAgent";

  /** {@code PipeTaskAgent}. */
  public interface PipesView {
    @Reads("pipeMetaKeeper")
    PipeMetaKeeper weirPipes();
  }

  private Pipes() {}

  public static void describe(Weave weave) {
    weave.uses(Pipes.class);
    weave.on(AGENT).implement(PipesView.class);
  }

  public static Iterable<PipeMeta> all() {
    return ((PipesView) PipeDataNodeAgent.task()).weirPipes().getPipeMetaList();
  }
}
