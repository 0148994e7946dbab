package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import java.util.Locale;

/** How a topic is set and how its consumers commit. Globs let one cluster serve all variants. */
public enum Variant {
  AUTO_COMMIT("auto-commit", ""),
  COMMIT_EACH("a commit after each poll", ""),
  HANDOVER_AT_POLL("auto-commit", "handover=poll"),
  REJOIN_WAIT("auto-commit", "rejoin-wait-ms=10s"),
  UNORDERED("auto-commit", "ordering=none");

  private final String commits;
  private final String setting;

  Variant(String commits, String setting) {
    this.commits = commits;
    this.setting = setting;
  }

  /** IoTDB's defaults, and each variant's setting for its own topics. */
  static Setup setup() {
    Setup setup = Setup.PLAIN;
    for (Variant variant : values()) {
      if (!variant.setting.isEmpty()) {
        setup = setup.withAgentOption(variant.setting.replace("=", "@" + variant.prefix() + "_*="));
      }
    }
    return setup;
  }

  private String prefix() {
    return name().toLowerCase(Locale.ROOT);
  }

  String topic(Bench bench) {
    return bench.topic(prefix(), Mode.CONSENSUS, bench.root() + ".**");
  }

  boolean autoCommits() {
    return this != COMMIT_EACH;
  }

  String words() {
    return setting.isEmpty() ? commits : commits + ", " + setting;
  }

  void expectRows(Bench bench, Findings findings) {
    if (this == UNORDERED) {
      findings.note("rows out of order", bench.ledger().outOfOrder());
    } else {
      findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
