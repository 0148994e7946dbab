package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.Json;
import io.weir.releases.classes.HostLoader;
import java.util.Collections;
import java.util.List;

/** Installs the agent's parts as its {@code premain} does. */
public final class Agent {
  public Agent(HostLoader host) {
    // The cases are about the budget, so no response is cut short by its consumer's pace.
    Parts parts =
        new Parts(
            host,
            Parts.options("response-target-ms=off"),
            Parts.loadLibrary(),
            Collections::emptySet);
    assertEquals(List.of(), parts.report().unservedBrokers(), () -> Json.write(parts.report()));
    parts.install(host.instrumentation());
  }
}
