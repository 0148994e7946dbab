package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Prometheus;
import io.weir.testbed.launcher.EmptyNodeLog;

/** What a scenario needs of the host. On a host without it the scenario is skipped. */
public enum Need {
  RELEASE_2012("IoTDB 2.0.12 or later"),
  SPACED_WARNINGS("a build that spaces its subscription warnings"),
  SWITCHED_OFF("a build with subscription switched off"),
  PROMETHEUS("the program prometheus");

  private final String words;

  Need(String words) {
    this.words = words;
  }

  boolean isMet() {
    return switch (this) {
      case RELEASE_2012 -> Host.isAtLeast2012();
      case SPACED_WARNINGS -> Host.has(EmptyNodeLog.SPACER);
      case SWITCHED_OFF -> !Host.hasSubscriptionOn();
      case PROMETHEUS -> Prometheus.isInstalled();
    };
  }

  String words() {
    return words;
  }
}
