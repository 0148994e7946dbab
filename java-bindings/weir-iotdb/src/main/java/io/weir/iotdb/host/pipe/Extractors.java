package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.pipe.HostViews.ExtractorView;
import io.weir.iotdb.weave.Wired;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;

/** The running extractors by pipe name. They tell which Regions feed a topic on this node. */
public final class Extractors {
  private final Map<String, Set<ExtractorView>> byPipe = new ConcurrentHashMap<>();

  Extractors() {}

  Set<ExtractorView> of(String pipeName) {
    return byPipe.getOrDefault(pipeName, Collections.emptySet());
  }

  public void started(ExtractorView extractor) {
    // An extractor with nothing to extract is never given a name.
    if (extractor.getPipeName() != null) {
      byPipe.compute(
          extractor.getPipeName(),
          (name, running) -> {
            Set<ExtractorView> all = running == null ? ConcurrentHashMap.newKeySet() : running;
            all.add(extractor);
            return all;
          });
    }
  }

  public void closed(ExtractorView extractor) {
    if (extractor.getPipeName() != null) {
      byPipe.computeIfPresent(
          extractor.getPipeName(),
          (name, running) -> running.remove(extractor) && running.isEmpty() ? null : running);
    }
  }

  static final class Start {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object extractor) {
      Wired.get(Extractors.class).started((ExtractorView) extractor);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object extractor) {
      Wired.get(Extractors.class).closed((ExtractorView) extractor);
    }
  }
}
