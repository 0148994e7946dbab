package io.weir.iotdb.host.repairs;

import org.apache.iotdb.commons.consensus.index.impl.MinimumProgressIndex;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.commons.pipe.event.ProgressReportEvent;
import org.apache.iotdb.db.pipe.event.common.tablet.PipeInsertNodeTabletInsertionEvent;
import org.apache.iotdb.db.pipe.event.common.tsfile.PipeTsFileInsertionEvent;

/**
 * A pipe's progress is, for each node, the highest number among the committed entries. When the
 * pipe starts again, it passes over each file that has no higher one.
 */
final class PipeProgress {
  private PipeProgress() {}

  /** Has the commit of a pipe's own copy of an entry leave the progress where it is. */
  static void withhold(EnrichedEvent entry) {
    if (entry instanceof PipeTsFileInsertionEvent) {
      ((PipeTsFileInsertionEvent) entry).skipReportOnCommitAndGeneratedEvents();
    } else if (entry instanceof PipeInsertNodeTabletInsertionEvent
        || entry instanceof ProgressReportEvent) {
      // The tablets that are cut from an entry take its number, even if it does not report itself.
      entry.bindProgressIndex(MinimumProgressIndex.INSTANCE);
    }
  }
}
