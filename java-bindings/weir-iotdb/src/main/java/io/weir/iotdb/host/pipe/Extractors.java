package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.pipe.HostViews.ExtractorView;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;

/** The running extractors by pipe name. They tell which Regions feed a topic on this node. */
public final class Extractors {
  private static final Map<String, Set<ExtractorView>> BY_PIPE = new ConcurrentHashMap<>();

  private Extractors() {}

  static Set<ExtractorView> of(String pipeName) {
    return BY_PIPE.getOrDefault(pipeName, Collections.emptySet());
  }

  public static void started(ExtractorView extractor) {
    // An extractor with nothing to extract is never given a name.
    if (extractor.getPipeName() != null) {
      BY_PIPE.compute(
          extractor.getPipeName(),
          (name, running) -> {
            Set<ExtractorView> all = running == null ? ConcurrentHashMap.newKeySet() : running;
            all.add(extractor);
            return all;
          });
    }
  }

  public static void closed(ExtractorView extractor) {
    if (extractor.getPipeName() != null) {
      BY_PIPE.computeIfPresent(
          extractor.getPipeName(),
          (name, running) -> running.remove(extractor) && running.isEmpty() ? null : running);
    }
  }

  static final class Start {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object extractor) {
      started((ExtractorView) extractor);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object extractor) {
      closed((ExtractorView) extractor);
    }
  }
}
