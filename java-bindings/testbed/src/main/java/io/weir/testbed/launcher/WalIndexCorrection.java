package io.weir.testbed.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;

/**
 * The first consensus broker reads a WAL entry's search index with its last-fragment bit still set,
 * so its cursor runs ahead and skips rows. That would hide every other result of the stock side.
 */
final class WalIndexCorrection {
  private static final String READER =
      "org/apache/iotdb/db/subscription/broker/consensus/ProgressWALIterator";
  private static final String CURE = "extractSearchIndex";

  private WalIndexCorrection() {}

  static void installIfNeeded(Instrumentation instrumentation) throws IOException {
    try (InputStream reader = ClassLoader.getSystemResourceAsStream(READER + ".class")) {
      if (reader == null || new String(reader.readAllBytes(), ISO_8859_1).contains(CURE)) {
        return;
      }
    }
    instrumentation.addTransformer(
        new MethodPatch(
            READER,
            "getSearchIndexOrMetadataFallback",
            MethodPatch.Point.afterCallOf("getLong"),
            code ->
                MethodPatch.call(
                    code,
                    "org/apache/iotdb/db/queryengine/plan/planner/plan/node/write/SearchNode",
                    CURE,
                    "(J)J")),
        true);
  }
}
