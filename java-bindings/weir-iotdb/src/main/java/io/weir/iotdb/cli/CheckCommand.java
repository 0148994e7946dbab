package io.weir.iotdb.cli;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description =
        "Show what the agent would do with the jars in a folder. It starts nothing. Exit with 0 if"
            + " it would serve every broker that they have, else with 1.")
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print one line of JSON.")
  boolean json;

  @Option(
      names = "--options",
      paramLabel = "OPTIONS",
      description = "The agent's options, as they will follow weir-iotdb.jar=.")
  String options;

  @Parameters(paramLabel = "LIB_FOLDER", description = "IoTDB's lib folder.")
  File folder;

  @Override
  public Integer call() throws IOException {
    AgentOptions agentOptions;
    try {
      agentOptions = Parts.options(options);
    } catch (IllegalArgumentException e) {
      throw new RefusedException("--options: " + e.getMessage());
    }
    HostReport host;
    // The parent sees the JDK, and no IoTDB that this process may have.
    try (URLClassLoader jars =
        new URLClassLoader(jars(), ClassLoader.getSystemClassLoader().getParent())) {
      if (!Parts.isIotdb(jars)) {
        File lib = new File(folder, "lib");
        throw new RefusedException(
            Log.quote(folder.getPath())
                + " holds no readable jar of an IoTDB DataNode."
                + (lib.isDirectory() ? " Try " + Log.quote(lib.getPath()) + "." : ""));
      }
      host = new Parts(jars, agentOptions, Parts.loadLibrary(), Collections::emptySet).report();
    }
    boolean servesAll = host.isActive() && host.unservedBrokers().isEmpty();
    spec.commandLine()
        .getOut()
        .println(
            json ? Json.write(host) : verdict(host, servesAll) + "\n\n" + HostText.whole(host));
    return servesAll ? 0 : 1;
  }

  private URL[] jars() throws IOException {
    File[] files = folder.listFiles((parent, name) -> name.endsWith(".jar"));
    if (files == null) {
      throw new RefusedException(Log.quote(folder.getPath()) + " is no folder that can be read.");
    }
    // The order of IoTDB's start script.
    Arrays.sort(files);
    URL[] urls = new URL[files.length];
    for (int i = 0; i < files.length; i++) {
      urls[i] = files[i].toURI().toURL();
    }
    return urls;
  }

  private static String verdict(HostReport host, boolean servesAll) {
    if (!host.isActive()) {
      return "Weir would be not active in " + host.title() + ".";
    }
    return servesAll
        ? "Weir would serve every broker of " + host.title() + "."
        : "Weir would not serve the "
            + String.join(" and the ", host.unservedBrokers())
            + " broker of "
            + host.title()
            + ".";
  }
}
