package io.weir.iotdb;

import io.weir.Weir;
import io.weir.iotdb.ops.Operations;
import io.weir.iotdb.weave.HostMismatchException;
import io.weir.iotdb.weave.Weave;
import java.lang.instrument.Instrumentation;

/** The entry point of {@code -javaagent:weir-iotdb.jar}. */
public final class WeirAgent {
  private static final int BAD_OPTION_EXIT_CODE = 2;
  private static final String INACTIVE = "not active; the host runs as stock. ";

  private WeirAgent() {}

  /** Stops the JVM on a bad option. After any other fault the host runs unchanged. */
  public static void premain(String arguments, Instrumentation instrumentation) {
    AgentOptions options;
    try {
      options = AgentOptions.parse(arguments);
    } catch (IllegalArgumentException e) {
      // An exception out of premain would abort the JVM with a core dump.
      System.err.println("Weir: " + e.getMessage());
      System.exit(BAD_OPTION_EXIT_CODE);
      return;
    }
    if (!loadsNativeLibrary() || !install(options, instrumentation)) {
      return;
    }
    Operations.start();
  }

  private static boolean loadsNativeLibrary() {
    try {
      Weir.load();
      return true;
    } catch (RuntimeException | LinkageError e) {
      Log.warn(INACTIVE + "The native library did not load: " + e.getMessage());
      return false;
    }
  }

  private static boolean install(AgentOptions options, Instrumentation instrumentation) {
    try {
      Weave weave = new Weave(ClassLoader.getSystemClassLoader());
      String host = Hosts.describe(weave, options);
      weave.install(instrumentation);
      Log.info("active in " + host);
      return true;
    } catch (HostMismatchException e) {
      Log.warn(INACTIVE + "This is no host that Weir knows: " + e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      Log.warn(INACTIVE + "Its classes could not be read.", e);
    }
    return false;
  }
}
