package io.weir.iotdb.support;

/** The operating system. Linux and macOS treat files alike, as far as the agent cares. */
public final class Os {
  public static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private Os() {}
}
