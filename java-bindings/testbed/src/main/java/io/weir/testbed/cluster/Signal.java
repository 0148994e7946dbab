package io.weir.testbed.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Freezes and thaws a process, or has a JVM print its threads. Java has no call for that. */
public enum Signal {
  STOP,
  CONT,
  QUIT;

  public void send(long pid) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name() + " " + pid).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
