package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.List;
import java.util.concurrent.TimeUnit;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALBuffer;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALEntry;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALEntryType;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALSignalEntry;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileStatus;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.listener.AbstractResultListener;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.listener.WALFlushListener;

/**
 * Has a WAL write its buffer to the open file now, where a reader finds it.
 *
 * <p>An asynchronous WAL does so only after a pause in the writes or with a full buffer. The host's
 * own way to hurry it is to roll the file, and two rolls inside one write keep the rest of that
 * write from the replicas. This ends the batch as a pause would, and rolls nothing.
 */
@SuppressWarnings("UnusedVariable") // Advice sets the result by assigning to it.
public final class WalSync {
  private static final String BUFFER = Names.WAL + "buffer.WALBuffer";

  /** A WAL that is closing may never answer. A reader that finds too little asks again. */
  private static final int LONGEST_WAIT_SECONDS = 10;

  /** {@code WALNode}. */
  public interface LogView {
    /** Queues the entry behind those that are there, and returns at once. */
    @Calls("log")
    void weirQueue(WALEntry entry);
  }

  /** {@code WALBuffer.SerializeTask}, which gathers one batch. */
  public interface TaskView {
    @Reads("this$0")
    WALBuffer weirBuffer();

    @Reads("info")
    BatchView weirBatch();
  }

  /** {@code WALBuffer.SerializeInfo}. */
  public interface BatchView {
    @Reads("fsyncListeners")
    List<WALFlushListener> weirListeners();
  }

  /** {@code WALBuffer}. */
  public interface BufferView {

    @Reads("currentFileStatus")
    WALFileStatus weirFileStatus();

    @Calls("fsyncWorkingBuffer")
    void weirWrite(long index, WALFileStatus status, Object batch);
  }

  /** {@code AbstractResultListener}, which notifies its monitor and has no wait with an end. */
  public interface ListenerView {
    @Reads("status")
    AbstractResultListener.Status weirStatus();
  }

  /** A signal of a type that the host never queues, and would ignore. */
  public static final class Signal extends WALSignalEntry {
    private Signal() {
      super(WALEntryType.WAL_FILE_INFO_END_MARKER, true);
    }

    static void sendTo(LogView log) throws InterruptedException {
      Signal signal = new Signal();
      log.weirQueue(signal);
      WALFlushListener listener = signal.getWalFlushListener();
      synchronized (listener) {
        for (int waited = 0; waited < LONGEST_WAIT_SECONDS && isRunning(listener); waited++) {
          TimeUnit.SECONDS.timedWait(listener, 1);
        }
      }
    }

    private static boolean isRunning(WALFlushListener listener) {
      return ((ListenerView) listener).weirStatus() == AbstractResultListener.Status.RUNNING;
    }

    /** Runs on the WAL's own thread. */
    public boolean endBatch(TaskView task) {
      BufferView buffer = (BufferView) task.weirBuffer();
      task.weirBatch().weirListeners().add(getWalFlushListener());
      buffer.weirWrite(
          task.weirBuffer().getCurrentSearchIndex(), buffer.weirFileStatus(), task.weirBatch());
      return true;
    }
  }

  private WalSync() {}

  public static void describe(Weave weave) {
    weave.uses(WalSync.class);
    weave.on(Names.WAL_NODE).implement(LogView.class);
    weave.on(Names.WAL + "utils.listener.AbstractResultListener").implement(ListenerView.class);
    weave.on(BUFFER).implement(BufferView.class);
    weave.on(BUFFER + "$SerializeInfo").implement(BatchView.class);
    weave
        .on(BUFFER + "$SerializeTask")
        .implement(TaskView.class)
        .advise("handleSignalEntry", 1, Signalled.class);
  }

  /** Returns when every entry so far is in a file. */
  public static void await(ConsensusReqReader wal) {
    if (wal instanceof LogView) {
      try {
        Signal.sendTo((LogView) wal);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The same, at no cost if the buffer is empty. It may miss a write of this very moment. */
  public static void awaitIfBuffered(ConsensusReqReader wal) {
    if (wal instanceof WALNode && !((WALNode) wal).isAllWALEntriesConsumed()) {
      await(wal);
    }
  }

  static final class Signalled {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object task,
        @Advice.Argument(0) WALSignalEntry signal,
        @Advice.Return(readOnly = false) boolean batchEnded) {
      if (signal instanceof Signal) {
        batchEnded = ((Signal) signal).endBatch((TaskView) task);
      }
    }
  }
}
