package io.weir.iotdb.host.pipe;

import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.pipe.SourceQueue;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.iotdb.commons.consensus.DataRegionId;

/**
 * Lets exclusive pipe topics be dealt over the cluster. A pipe's description, which each node has,
 * names the leader of every Region that it reads.
 */
public final class PipeDeal extends Part {
  private final Leaders leaders;
  private volatile boolean applied;

  public PipeDeal(Leaders leaders) {
    super("pipe-deal", PipeBroker.NAME);
    this.leaders = leaders;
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
    Pipes.named(pipeName)
        .flatMap(
            pipe -> pipe.getRuntimeMeta().getConsensusGroupId2TaskMetaMap().entrySet().stream())
        .forEach(
            task -> {
              String region = new DataRegionId(task.getKey()).toString();
              regions.add(region);
              leaders.set(region, task.getValue().getLeaderNodeId());
            });
    leaders.refresh();
    return new SourceQueue.Spread(leaders.localNodeId(), leaders.count(regions));
  }
}
