package io.weir.iotdb.host.repairs;

import io.weir.iotdb.pipe.OverflowOrder;
import io.weir.iotdb.weave.Calls;
import java.util.List;
import java.util.Optional;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.db.pipe.event.common.tsfile.PipeTsFileInsertionEvent;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.assigner.PipeTsFileEpochProgressIndexKeeper;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.epoch.TsFileEpoch;
import org.apache.iotdb.db.storageengine.StorageEngine;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;
import org.apache.iotdb.pipe.api.event.dml.insertion.TabletInsertionEvent;

/** The host's source of one Region's new writes and files, as a {@link OverflowOrder} needs it. */
public final class LiveSource implements OverflowOrder.Source<PipeRealtimeEvent, TsFileResource> {
  /** {@code PipeRealtimeDataRegionHybridSource}. */
  public interface ExtractView {
    @Calls("doExtract")
    void weirExtract(PipeRealtimeEvent entry);
  }

  private final PipeRealtimeDataRegionSource source;

  /** The thread on which the host is taking an entry that the backlog has let through. */
  private volatile Thread sender;

  public LiveSource(PipeRealtimeDataRegionSource source) {
    this.source = source;
  }

  /** Whether this thread is inside {@link #send}. */
  public boolean isSending() {
    return Thread.currentThread().equals(sender);
  }

  @Override
  public void send(PipeRealtimeEvent entry) {
    sender = Thread.currentThread();
    try {
      ((ExtractView) source).weirExtract(entry);
    } finally {
      sender = null;
    }
  }

  @Override
  public TsFileResource fileOf(PipeRealtimeEvent entry) {
    return entry.getTsFileEpoch().getResource();
  }

  @Override
  public boolean isWrite(PipeRealtimeEvent entry) {
    return entry.getEvent() instanceof TabletInsertionEvent;
  }

  @Override
  public boolean isSentAsWrites(PipeRealtimeEvent entry) {
    return entry.getTsFileEpoch().getState(source) == TsFileEpoch.State.USING_TABLET;
  }

  @Override
  public boolean isLoaded(PipeRealtimeEvent file) {
    return ((PipeTsFileInsertionEvent) file.getEvent()).isLoaded();
  }

  @Override
  public boolean isCommitted(PipeRealtimeEvent entry) {
    return entry.getEvent().isReleased();
  }

  @Override
  public boolean isClosed(TsFileResource file) {
    return file.isClosed();
  }

  /** Begins to flush the file, as the host does when a subscription starts. */
  @SuppressWarnings("FutureReturnValueIgnored") // The host announces the file when it is done.
  public void close(TsFileResource file) {
    Optional.ofNullable(
            StorageEngine.getInstance().getDataRegion(new DataRegionId(source.getDataRegionId())))
        .ifPresent(region -> region.asyncCloseOneTsFileProcessor(file));
  }

  /**
   * A commit stores its entry's place among the Region's writes, and a restart skips all before
   * that. So only the last file stores one. The host's own guard is lifted: once it has kept a file
   * from storing its place, it does so to all later entries.
   */
  @Override
  public void arrange(List<PipeRealtimeEvent> files, List<PipeRealtimeEvent> later) {
    TopicFiles.sortOldestFirst(files, this::fileOf);
    for (int i = 0; i < files.size(); i++) {
      ProgressIndex place = files.get(i).getProgressIndex();
      if (i < files.size() - 1
          || later.stream().anyMatch(entry -> place.isEqualOrAfter(entry.getProgressIndex()))) {
        ((PipeTsFileInsertionEvent) files.get(i).getEvent()).skipReportOnCommitAndGeneratedEvents();
      }
    }
    PipeTsFileEpochProgressIndexKeeper.getInstance()
        .clearProgressIndex(source.getDataRegionId(), source.getTsFileDedupScopeID());
  }

  @Override
  public void release(PipeRealtimeEvent entry) {
    entry.clearReferenceCount(LiveSource.class.getName());
  }
}
