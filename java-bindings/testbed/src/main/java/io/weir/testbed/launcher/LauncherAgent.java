package io.weir.testbed.launcher;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Runs first in every node that the testbed starts, with or without Weir. */
public final class LauncherAgent {
  private LauncherAgent() {}

  /** The argument is the id of the process that the node must not outlive. */
  public static void premain(String ownerPid, Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    Loopback.confine(instrumentation);
    WalIndexCorrection.install(instrumentation);
    Probe.install(instrumentation);
    Saboteur.install();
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
