package io.weir.testbed.launcher;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Runs first in every node that the testbed starts, with or without Weir. */
public final class LauncherAgent {
  /** The system property that makes the host usable without Weir. */
  public static final String MEND_HOST = "testbed.mend-host";

  private LauncherAgent() {}

  /** The argument is the id of the process that the node must not outlive. */
  public static void premain(String ownerPid, Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    Loopback.confine(instrumentation);
    if (Boolean.getBoolean(MEND_HOST)) {
      SubscriptionSwitch.turnOn(instrumentation);
    }
    Probe.install(instrumentation);
    EmptyNodeLog.HATCH.open(EmptyNodeLog::ask);
    Saboteur.install();
    Tripwire.install(instrumentation);
    Delay.install(instrumentation);
    Tally.install(instrumentation);
    dieWith(Long.parseLong(ownerPid));
  }

  /** Halts this JVM when that process ends, even by {@code kill -9}. */
  public static void dieWith(long ownerPid) {
    var unused =
        ProcessHandle.of(ownerPid)
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
  }
}
