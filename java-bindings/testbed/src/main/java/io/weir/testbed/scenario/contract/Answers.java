package io.weir.testbed.scenario.contract;

import io.weir.testbed.cluster.Sql;

/** What IoTDB says to a request that it may refuse. */
final class Answers {
  static final String ACCEPTED = "accepted";
  static final String REFUSED = "refused";

  private Answers() {}

  /** A refusal counts only if its message has those words. */
  static String to(Runnable request, String words) {
    try {
      request.run();
      return ACCEPTED;
    } catch (IllegalStateException e) {
      return e.getMessage().contains(words) ? REFUSED : e.getMessage();
    }
  }

  static String toAlter(Sql sql, String topic, String key, String value, String words) {
    return to(
        () -> sql.execute("alter topic %s with ('%s'='%s')".formatted(topic, key, value)), words);
  }
}
