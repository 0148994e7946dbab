package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Answer;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.NodeReport;
import io.weir.iotdb.ops.report.SettingReport;
import io.weir.iotdb.settings.SettingsFile;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "settings",
    description = "Show each value in force and where it came from, or try a settings file.")
final class SettingsCommand extends NodeCommand {
  private static final int REFUSED = 1;

  @Option(names = "--group", paramLabel = "GROUP", description = "Only this consumer group.")
  String group;

  @Option(
      names = "--check",
      paramLabel = "FILE",
      description = "Try this file with no DataNode. Exit with 1 if it would be refused.")
  Path file;

  @Parameters(arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(file == null || (pid == null && group == null), "--check takes no PID and no --group");
    return file == null ? show() : check();
  }

  private int show() throws IOException, InterruptedException {
    Answer answer =
        ask(connect(pid), new Request(Request.Kind.SETTINGS, new Filter(group, null, null, null)));
    NodeReport node = answer.status().nodes().get(0);
    if (json) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("file", node.settingsFile());
      fields.put("fault", node.settingsFault());
      fields.put("settings", answer.settings());
      out().println(Json.write(fields));
      return 0;
    }
    out()
        .println(
            new Table<>(answer.settings())
                .left("GROUP", one -> Cells.name(one.group()))
                .left("TOPIC", one -> Cells.name(one.topic()))
                .left("SETTING", SettingReport::name)
                .left("VALUE", SettingReport::value)
                .left("FROM", SettingReport::source));
    out()
        .println(
            "\n"
                + (node.settingsFile() == null
                    ? "The agent has no settings file."
                    : "The agent watches the file " + Log.quote(node.settingsFile()) + "."));
    new NodeProblems(answer.status()).warnings.forEach(out()::println);
    return 0;
  }

  private int check() {
    List<String> values = new ArrayList<>();
    String fault = null;
    try {
      SettingsFile.load(file).forEach(given -> values.add(given.toString()));
    } catch (IllegalArgumentException e) {
      fault = e.getMessage();
    }
    if (json) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("fault", fault);
      fields.put("settings", values);
      out().println(Json.write(fields));
    } else if (fault != null) {
      out().println("Refused: " + fault);
    } else {
      out().println("OK: the file gives " + Cells.count(values.size(), "setting") + ".");
      values.stream()
          .map(Log::quote)
          .forEach(quoted -> out().println("  " + quoted.substring(1, quoted.length() - 1)));
    }
    return fault == null ? 0 : REFUSED;
  }
}
