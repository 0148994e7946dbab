package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.util.List;

/**
 * Something that is wrong, in a sentence.
 *
 * @param rows those that it is about, if any
 * @param clues what the nodes say that may explain it
 */
record Problem(Kind kind, String words, List<Row> rows, List<String> clues) {
  /** IoTDB's replicas are judged apart from what the consumers get. */
  enum Kind {
    /** Rows have not come. That ends a run with Weir. */
    LOSS,
    DELIVERY,
    REPLICAS
  }

  static Problem ofDelivery(String words) {
    return new Problem(Kind.DELIVERY, words, List.of(), List.of());
  }
}
