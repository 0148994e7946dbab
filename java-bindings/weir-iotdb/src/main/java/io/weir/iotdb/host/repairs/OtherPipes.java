package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.mpp.rpc.thrift.TPushPipeMetaRespExceptionMessage;

/**
 * Leaves a DataNode's other pipes running when a subscription changes.
 *
 * <p>The ConfigNode sends only the pipes that a subscribe or an unsubscribe touches, often none.
 * The DataNode takes them for the list of all pipes, and drops the rest until the next full
 * synchronization, minutes later. That stops every pipe topic, and the pipes that users made too.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class OtherPipes extends Repair {
  private static final String AS_WHOLE_LIST = "handlePipeMetaChanges";
  private static final String ONE_PIPE = "handleSinglePipeMeta";
  private static final int MOST_ANONYMOUS_CLASSES = 20;

  /** The service's {@code PushMultiPipeMetaHelper.Handler}. */
  public interface HandlerView {
    /** Returns what went wrong, or null. */
    @Calls(ONE_PIPE)
    TPushPipeMetaRespExceptionMessage weirApply(ByteBuffer pipe);
  }

  public OtherPipes() {
    super("other-pipes");
  }

  @Override
  boolean concerns(HostClasses host) {
    return true;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return handler(host).isPresent();
  }

  private static Optional<String> handler(HostClasses host) {
    return IntStream.rangeClosed(1, MOST_ANONYMOUS_CLASSES)
        .mapToObj(number -> Names.INTERNAL_SERVICE + "$" + number)
        .filter(name -> host.has(name, ONE_PIPE) && host.calls(name, AS_WHOLE_LIST, AS_WHOLE_LIST))
        .findFirst();
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(handler(weave.host()).orElse(Names.INTERNAL_SERVICE))
        .implement(HandlerView.class)
        .replace(AS_WHOLE_LIST, 2, OneByOne.class);
  }

  public static void applyEach(
      HandlerView handler,
      List<ByteBuffer> pipes,
      List<TPushPipeMetaRespExceptionMessage> failures) {
    for (ByteBuffer pipe : pipes) {
      Optional.ofNullable(handler.weirApply(pipe)).ifPresent(failures::add);
    }
  }

  static final class OneByOne {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object handler,
        @Advice.Argument(0) List<ByteBuffer> pipes,
        @Advice.Argument(1) List<TPushPipeMetaRespExceptionMessage> failures,
        @Advice.Return(readOnly = false) boolean inTime) {
      applyEach((HandlerView) handler, pipes, failures);
      inTime = true;
    }
  }
}
