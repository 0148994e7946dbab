package io.weir.testbed.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Freezes and thaws a process, which Java has no call for. */
public enum Signal {
  STOP,
  CONT;

  public void send(long pid) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name() + " " + pid).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
