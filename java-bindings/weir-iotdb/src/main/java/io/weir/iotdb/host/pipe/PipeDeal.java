package io.weir.iotdb.host.pipe;

import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.pipe.SourceQueue;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMeta;

/**
 * Lets exclusive pipe topics be dealt over the cluster. A pipe's description, which each node has,
 * names the leader of every Region that it reads.
 */
public final class PipeDeal implements Part {
  private final Leaders leaders;
  private volatile boolean applied;

  public PipeDeal(Leaders leaders) {
    this.leaders = leaders;
  }

  @Override
  public String name() {
    return "pipe-deal";
  }

  @Override
  public List<String> needs() {
    return Collections.singletonList(PipeBroker.NAME);
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return host.has(PipeBroker.RESPONSE)
        ? Optional.empty()
        : Optional.of("this release has no pipe broker that Weir can serve");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(PipeDeal.class);
    Pipes.describe(weave);
    weave.prepare(() -> applied = true);
  }

  /** Empty while this part is off. The pipe broker does not link to it, and goes on without. */
  public Optional<SourceQueue.Spread> spreadOf(String pipeName) {
    return applied ? Optional.of(spread(pipeName)) : Optional.empty();
  }

  /** The description lists schema Regions too, which only the catalog tells from the others. */
  private SourceQueue.Spread spread(String pipeName) {
    Set<String> regions = new HashSet<>();
    for (PipeMeta pipe : Pipes.all()) {
      if (pipe.getStaticMeta().getPipeName().equals(pipeName)) {
        pipe.getRuntimeMeta()
            .getConsensusGroupId2TaskMetaMap()
            .forEach(
                (id, task) -> {
                  String region = new DataRegionId(id).toString();
                  regions.add(region);
                  leaders.set(region, task.getLeaderNodeId());
                });
      }
    }
    leaders.refresh();
    return new SourceQueue.Spread(leaders.localNodeId(), leaders.count(regions));
  }
}
