package io.weir.iotdb.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.host.Parts;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.PartReport;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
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
            + " it would serve every broker that they have, with every part that they may need; else with 1.")
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print one line of JSON.")
  boolean json;

  @Option(
      names = "--options",
      paramLabel = "OPTIONS",
      description = "The agent's options, as they will follow weir-iotdb.jar=.")
  String options;

  @Option(
      names = "--conf",
      paramLabel = "FOLDER",
      description = "The folder of iotdb-system.properties (default: conf beside LIB_FOLDER).")
  File conf;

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
    List<String> problems = problems(host, new HostSettings(conf, folder));
    String verdict =
        problems.isEmpty()
            ? "Weir would serve every broker of " + host.title() + "."
            : "WARNING: "
                + host.title()
                + " would not be served in full.\n"
                + String.join("\n", problems);
    JsonObject fields = Json.read(Json.write(host), JsonObject.class);
    fields.add("problems", Json.read(Json.write(problems), JsonArray.class));
    spec.commandLine()
        .getOut()
        .println(json ? Json.write(fields) : verdict + "\n\n" + HostText.whole(host));
    return problems.isEmpty() ? 0 : 1;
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

  private static List<String> problems(HostReport host, HostSettings settings) {
    List<String> problems = new ArrayList<>();
    if (host.isSwitchedOff()) {
      problems.add(HostText.SWITCHED_OFF);
    } else {
      problems.addAll(HostText.missed(host));
    }
    if (!host.isActive()) {
      problems.add(0, "Weir would be not active.");
    }
    if (host.names(PartReport.State.ON).contains(ConsensusBroker.NAME)) {
      settings.get(Protocol.SETTING).flatMap(Protocol::limit).ifPresent(problems::add);
    }
    return problems;
  }
}
