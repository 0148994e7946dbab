package io.weir.iotdb;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.PartReport;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The entry point of {@code -javaagent:weir-iotdb.jar}. */
public final class WeirAgent {
  private static final int BAD_OPTION_EXIT_CODE = 2;
  private static final String INACTIVE = "not active; the host runs as stock. ";

  private WeirAgent() {}

  /** Stops the JVM on a bad option. After any other fault the host starts without that part. */
  public static void premain(String arguments, Instrumentation instrumentation) {
    AgentOptions options;
    try {
      options = Parts.options(arguments);
    } catch (IllegalArgumentException e) {
      // An exception out of premain would abort the JVM with a core dump.
      System.err.println("Weir: " + e.getMessage());
      System.exit(BAD_OPTION_EXIT_CODE);
      return;
    }
    Parts parts;
    try {
      parts =
          new Parts(
              ClassLoader.getSystemClassLoader(),
              options,
              Parts.loadLibrary(),
              () -> loadedClasses(instrumentation));
      parts.install(instrumentation);

    } catch (RuntimeException | LinkageError e) {
      Log.warn(INACTIVE + "Its classes could not be read.", e);
      return;
    }
    log(parts.report());
    parts.startOperations();
  }

  private static Set<String> loadedClasses(Instrumentation instrumentation) {
    Class<?>[] classes = instrumentation.getAllLoadedClasses();
    return Arrays.stream(classes).map(Class::getName).collect(Collectors.toSet());
  }

  private static void log(HostReport host) {
    List<String> on = host.names(PartReport.State.ON);
    String parts =
        host.title() + ", with these parts on: " + (on.isEmpty() ? "none" : String.join(", ", on));
    if (host.isActive()) {
      Log.info("active in " + parts);
    } else {
      Log.warn(INACTIVE + "It is " + parts);
    }
    for (PartReport part : host.parts()) {
      if (part.state() == PartReport.State.NOT_NEEDED) {
        Log.info(part.name() + " is not needed: " + part.reason());
      } else if (part.state() != PartReport.State.ON) {
        Log.warn(
            part.name()
                + " is off: "
                + part.reason()
                + part.misfits().stream().map(line -> "\n  " + line).collect(Collectors.joining()));
      }
    }
  }
}
