package io.weir.iotdb.host.backfill;

import io.weir.iotdb.host.common.OwnWrites;
import io.weir.iotdb.host.common.PeerSeams;
import io.weir.iotdb.host.common.Serving;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.HeldProgress;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;

/** Delivers from a Region's files what its WAL lacks, and so can bound that WAL. */
public final class Backfill extends Part {
  private final Fillers fillers;
  private final Serving serving;

  public Backfill(Fillers fillers, Serving serving) {
    super("backfill", ConsensusBroker.NAME, StandIns.PART);
    this.fillers = fillers;
    this.serving = serving;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return ConsensusBroker.absence(host);
  }

  @Override
  public void describe(Weave weave) {
    serving.describe(weave);
    HeldProgress.describe(weave);
    OwnWrites.describe(weave);
    Stamps.describe(weave);
    WalSync.describe(weave);
    new QueueSeams(fillers).describe(weave);
    weave.wire(fillers);
    weave.prepare(fillers::start);
    WalSeams.describe(weave);
    PeerSeams.describe(weave);
    new FileSeams(fillers).describe(weave);
    NewRegions.describe(weave);
  }
}
