package io.weir.iotdb.host.common;

import io.weir.iotdb.replica.OwnNumbers;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;

/** Tells each replica's {@link OwnNumbers} of the writes that it begins. */
public final class OwnWrites {
  /** {@code WriterSafeFrontierTracker}, of which each replica has one. */
  public interface NumbersView {
    @Keeps("weirOwnNumbers")
    OwnNumbers weirOwnNumbers();

    @Keeps("weirOwnNumbers")
    void weirOwnNumbers(OwnNumbers numbers);
  }

  private OwnWrites() {}

  public static void describe(Weave weave) {
    weave.on(Names.TRACKER).implement(NumbersView.class).advise("<init>", 0, Made.class);
    weave.on(Names.REPLICA).advise("buildIndexedConsensusRequestForLocalRequest", 1, Begins.class);
  }

  public static OwnNumbers numbersOf(IoTConsensusServerImpl replica) {
    return ((NumbersView) replica.getWriterSafeFrontierTracker()).weirOwnNumbers();
  }

  static final class Made {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object tracker) {
      ((NumbersView) tracker).weirOwnNumbers(new OwnNumbers());
    }
  }

  static final class Begins {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This IoTConsensusServerImpl replica, @Advice.Return IndexedConsensusRequest write) {
      numbersOf(replica).give(write.getSearchIndex());
    }
  }
}
