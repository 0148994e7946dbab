package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.Filter;
import java.io.IOException;
import java.util.Collections;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Say why a consumer's last poll was empty or short, and what would change that.")
final class ExplainCommand extends NodeCommand {
  @Parameters(index = "0", paramLabel = "GROUP", description = "The consumer group's id.")
  String group;

  @Parameters(index = "1", paramLabel = "CONSUMER", description = "The consumer's id.")
  String consumer;

  @Parameters(index = "2", arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Request request = new Request(Request.Kind.EXPLAIN, new Filter(group, null, null, consumer));
    String sentence = ask(connect(pid), request).explanation();
    out().println(json ? Json.write(Collections.singletonMap("explanation", sentence)) : sentence);
    return 0;
  }
}
