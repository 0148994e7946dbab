package io.weir;

/** The native library. */
public final class Weir {
  private Weir() {}

  /**
   * Loads the native library now, which otherwise happens at first use.
   *
   * @throws LibraryLoadException if it is missing, cannot be loaded or is of another version
   */
  public static void load() {
    NativeLoader.load();
  }

  /** Returns the release, a plus and a hash of what the jar and its native library agree on. */
  public static String version() {
    load();
    return Native.version();
  }

  /**
   * Reads the clock of groups that were given none. It never steps, and is set to the Unix time
   * once.
   *
   * @return milliseconds
   */
  public static long nowMillis() {
    load();
    return Native.nowMillis();
  }
}
