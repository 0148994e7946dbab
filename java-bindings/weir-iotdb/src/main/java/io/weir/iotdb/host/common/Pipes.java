package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMeta;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMetaKeeper;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeStaticMeta;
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

  public static Stream<PipeMeta> all() {
    PipeMetaKeeper pipes = ((PipesView) PipeDataNodeAgent.task()).weirPipes();
    return StreamSupport.stream(pipes.getPipeMetaList().spliterator(), false);
  }

  /** A tree and a table pipe may share a name. */
  public static Stream<PipeMeta> named(String name) {
    return all().filter(pipe -> pipe.getStaticMeta().getPipeName().equals(name));
  }

  public static boolean isOfTopic(String name) {
    return name != null && name.startsWith(PipeStaticMeta.SUBSCRIPTION_PIPE_PREFIX);
  }
}
