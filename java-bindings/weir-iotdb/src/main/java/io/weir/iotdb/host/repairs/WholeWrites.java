package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.nio.ByteBuffer;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IoTConsensusRequest;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.SearchNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.subscription.broker.consensus.ProgressWALIterator;

/**
 * Has a WAL reader hand over only whole writes.
 *
 * <p>A write of several tablets, or of late and new rows, is several fragments under one number.
 * The host hands over what it has whenever it reaches the end of a file, or of what is on disk. The
 * number then counts as delivered, and the other fragments never come.
 *
 * <p>A write is whole when its last fragment says so, when another entry follows it, or when the
 * process that wrote it has ended.
 */
public final class WholeWrites extends Repair {
  static final String NAME = "whole-writes";

  /** {@code ProgressWALIterator}. */
  public interface ReaderView {
    @Reads("pendingRequests")
    List<IoTConsensusRequest> weirFragments();

    @Reads("pendingSearchIndex")
    long weirIndex();

    @Reads("currentReaderVersionId")
    long weirReadVersion();

    @Reads("liveWalNode")
    StartView weirLog();

    /** The version of the file with the newest of those fragments. */
    @Keeps("weirFragmentVersion")
    long weirFragmentVersion();

    @Keeps("weirFragmentVersion")
    void weirFragmentVersion(long version);

    @Keeps("weirFollowed")
    boolean weirFollowed();

    @Keeps("weirFollowed")
    void weirFollowed(boolean followed);

    /** Whether the write that was last handed over is an insert without its last fragment. */
    @Keeps("weirCutShort")
    boolean weirCutShort();

    @Keeps("weirCutShort")
    void weirCutShort(boolean cutShort);
  }

  /** {@code WALNode}. */
  public interface StartView {
    /** The version of the first file that this process has written. */
    @Keeps("weirFirstVersion")
    long weirFirstVersion();

    @Keeps("weirFirstVersion")
    void weirFirstVersion(long version);
  }

  public WholeWrites() {
    super(NAME, ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.WAL_NODE).implement(StartView.class).advise("<init>", 4, Opened.class);
    weave
        .on(Names.WAL_ITERATOR)
        .implement(ReaderView.class)
        .filterCall("advance", 1, "needSearch", WholeWrites.class, "isFragment")
        .filterCall("advance", 1, "isSamePendingRequest", WholeWrites.class, "continues")
        .advise("startPending", 5, Begun.class)
        .advise("flushPending", 0, HandOver.class);
  }

  /** What is no fragment, such as the separator after a delete, never lies inside a write. */
  public static boolean isFragment(boolean fragment, ReaderView reader) {
    if (!fragment) {
      reader.weirFollowed(true);
    }
    return fragment;
  }

  public static boolean continues(boolean sameWrite, ReaderView reader) {
    reader.weirFollowed(!sameWrite);
    reader.weirFragmentVersion(reader.weirReadVersion());
    return sameWrite;
  }

  /** Returns whether more fragments may come. */
  public static boolean holdsBack(ReaderView reader) {
    List<IoTConsensusRequest> fragments = reader.weirFragments();
    reader.weirCutShort(false);
    if (fragments.isEmpty()) {
      return false;
    }
    ByteBuffer last = fragments.get(fragments.size() - 1).serializeToByteBuffer();
    if (!Wal.isContinued(last)) {
      return false;
    }
    if (!reader.weirFollowed() && !isOfEndedProcess(reader)) {
      return true;
    }
    reader.weirCutShort(Wal.isInsert(last.get(0)));
    // The host delivers no write a second time whose end is unmarked. This is the reader's copy.
    last.putLong(Wal.INDEX_OFFSET, SearchNode.encodeSearchIndex(reader.weirIndex(), true));
    return false;
  }

  private static boolean isOfEndedProcess(ReaderView reader) {
    long firstVersion = reader.weirLog().weirFirstVersion();
    return reader.weirFragmentVersion() < firstVersion && reader.weirReadVersion() >= firstVersion;
  }

  static final class Opened {
    @Advice.OnMethodExit
    static void exit(@Advice.This WALNode wal, @Advice.Argument(2) long version) {
      ((StartView) wal).weirFirstVersion(version);
    }
  }

  static final class Begun {
    @Advice.OnMethodExit
    static void exit(@Advice.This ProgressWALIterator reader) {
      ((ReaderView) reader).weirFollowed(false);
    }
  }

  static final class HandOver {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This ProgressWALIterator reader) {
      return holdsBack((ReaderView) reader);
    }
  }
}
