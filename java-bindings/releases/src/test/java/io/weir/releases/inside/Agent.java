package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.Json;
import io.weir.releases.classes.HostLoader;
import java.util.Collections;
import java.util.List;

/** Installs the agent's parts as its {@code premain} does. */
public final class Agent {
  /** The cases are about the budget, so no response is cut short by its consumer's pace. */
  public Agent(HostLoader host) {
    this(host, "response-target-ms=off");
  }

  public Agent(HostLoader host, String options) {
    Parts parts =
        new Parts(host, Parts.options(options), Parts.loadLibrary(), Collections::emptySet);
    assertEquals(List.of(), parts.report().unservedBrokers(), () -> Json.write(parts.report()));
    parts.install(host.instrumentation());
  }
}
