package io.weir;

/** The native library. */
public final class Weir {
  private Weir() {}

  /**
   * Loads the native library now, which otherwise happens at first use.
   *
   * @throws LibraryLoadException if it is missing, cannot be loaded or is of another release
   */
  public static void load() {
    NativeLoader.load();
  }

  /** Returns the release of the native library, such as {@code 0.1.0}. */
  public static String version() {
    load();
    return Native.version();
  }

  /**
   * Returns the ABI number of the native library.
   *
   * @return the number, which rises with each release that adds to the ABI
   */
  public static int abiVersion() {
    load();
    return Native.abiVersion();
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
