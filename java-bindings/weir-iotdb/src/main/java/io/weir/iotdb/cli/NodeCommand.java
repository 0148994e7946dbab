package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Answer;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.mailbox.RefusedException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that asks one DataNode. */
abstract class NodeCommand implements Callable<Integer> {
  static final String PID_HELP =
      "The DataNode's process. Not needed if only one of yours runs with Weir.";

  private static final int TIMEOUT_SECONDS = 30;

  @ParentCommand Main main;
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print one line of JSON.")
  boolean json;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long to wait for an answer (default: "
              + TIMEOUT_SECONDS
              + ", or "
              + ClusterOptions.TIMEOUT_SECONDS
              + " over the network).")
  Integer timeoutSeconds;

  int timeoutSeconds(int otherwise) {
    require(timeoutSeconds == null || timeoutSeconds > 0, "--timeout must be at least 1");
    return timeoutSeconds == null ? otherwise : timeoutSeconds;
  }

  MailboxClient connect(Long pid) {
    timeoutSeconds(TIMEOUT_SECONDS);
    try {
      return MailboxClient.find(main.runFolder, pid);
    } catch (IOException e) {
      throw new RefusedException("Cannot look for DataNodes in " + main.runFolder + ": " + e);
    }
  }

  Answer ask(MailboxClient node, Request request) throws IOException, InterruptedException {
    String text = node.ask(Json.write(request), timeoutSeconds(TIMEOUT_SECONDS), main.clock);
    Answer answer = Json.read(text, Answer.class);
    if (answer.refusal() != null) {
      throw new RefusedException(answer.refusal());
    }
    return answer;
  }

  void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
