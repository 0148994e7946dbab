package io.weir.testbed.launcher;

import java.lang.instrument.Instrumentation;

/**
 * The consensus host reads a WAL entry's search index with its last-fragment bit still set, so its
 * cursor runs ahead and skips rows. That is no broker fault, so both sides get the correction.
 */
final class WalIndexCorrection {
  private WalIndexCorrection() {}

  static void install(Instrumentation instrumentation) {
    instrumentation.addTransformer(
        new MethodPatch(
            "org/apache/iotdb/db/subscription/broker/consensus/ProgressWALIterator",
            "getSearchIndexOrMetadataFallback",
            MethodPatch.Point.afterCallOf("getLong"),
            code ->
                MethodPatch.call(
                    code,
                    "org/apache/iotdb/db/queryengine/plan/planner/plan/node/write/SearchNode",
                    "extractSearchIndex",
                    "(J)J")),
        true);
  }
}
