package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.pipe.HostViews.ExtractorView;
import io.weir.iotdb.host.pipe.HostViews.LeaseView;
import io.weir.iotdb.host.pipe.HostViews.QueueView;
import io.weir.iotdb.pipe.SourceQueue;
import java.io.File;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeStaticMeta;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.db.pipe.event.common.tsfile.PipeTsFileInsertionEvent;
import org.apache.iotdb.db.subscription.broker.SubscriptionPrefetchingQueue;
import org.apache.iotdb.pipe.api.event.dml.insertion.TabletInsertionEvent;

/** A {@code SubscriptionPrefetchingQueue} as the source of a pipe topic. */
final class HostQueueSource implements SourceQueue {
  private final SubscriptionPrefetchingQueue host;
  private final QueueView queue;
  private final boolean pollsPrefetch;
  private final String pipeName;
  private final Extractors extractors;
  private final Function<String, Optional<Spread>> spreadOfPipe;

  HostQueueSource(
      SubscriptionPrefetchingQueue host,
      boolean pollsPrefetch,
      Extractors extractors,
      Function<String, Optional<Spread>> spreadOfPipe) {
    this.host = host;
    this.queue = (QueueView) host;
    this.extractors = extractors;
    this.spreadOfPipe = spreadOfPipe;
    this.pollsPrefetch = pollsPrefetch;
    this.pipeName =
        PipeStaticMeta.generateSubscriptionPipeName(queue.weirTopic(), queue.weirGroup());
  }

  @Override
  public Optional<Spread> spread() {
    return spreadOfPipe.apply(pipeName);
  }

  @Override
  public void notePoll() {
    queue.weirStates().markPollRequest();
  }

  @Override
  public void prefetch() {
    if (pollsPrefetch) {
      queue.weirPrefetch();
    }
    queue.weirSealDueBatch();
  }

  /** Entries only move onward, so counting from the far end never counts one twice. */
  @Override
  public Map<Integer, Long> waitingEntries() {
    Map<Integer, Long> waiting = new HashMap<>();
    Set<File> files = new HashSet<>();
    queue
        .weirBatches()
        .weirOpenBatches()
        .forEach((region, batch) -> waiting.put(region, (long) batch.weirEntries().size()));
    queue
        .weirInput()
        .weirPending()
        .forEach(
            entry -> {
              if (entry instanceof EnrichedEvent && counts((EnrichedEvent) entry, files)) {
                waiting.merge(((EnrichedEvent) entry).getRegionId(), 1L, Long::sum);
              }
            });
    for (ExtractorView extractor : extractors.of(pipeName)) {
      long entries =
          (long) extractor.getHistoricalTsFileInsertionEventCount()
              + extractor.getRealtimeTsFileInsertionEventCount()
              + extractor.getTabletInsertionEventCount();
      waiting.merge(extractor.getRegionId(), Math.max(0, entries), Long::sum);
    }
    return waiting;
  }

  /** A file that closes as the pipe starts is handed over twice, and the host drops the second. */
  private static boolean counts(EnrichedEvent entry, Set<File> counted) {
    return entry instanceof PipeTsFileInsertionEvent
        ? counted.add(((PipeTsFileInsertionEvent) entry).getTsFile())
        : entry instanceof TabletInsertionEvent;
  }

  @Override
  public void whileOpen(Runnable task) {
    queue.weirLock();
    try {
      if (!host.isClosed()) {
        task.run();
      }
    } finally {
      queue.weirUnlock();
    }
  }

  @Override
  public OptionalLong leaseMs() {
    return queue instanceof LeaseView
        ? OptionalLong.of(((LeaseView) queue).weirLeaseMs())
        : OptionalLong.empty();
  }
}
