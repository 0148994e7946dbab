package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.Json;
import io.weir.releases.classes.HostLoader;
import java.util.Collections;
import java.util.List;

/** Installs the agent's parts as its {@code premain} does. */
public final class Agent {
  /** No case may depend on the machine's speed. */
  public Agent(HostLoader host) {
    this(host, "response-target-ms=off,backoff-ms=0,borrow-after-ms=1h");
  }

  public Agent(HostLoader host, String options) {
    Parts parts =
        new Parts(host, Parts.options(options), Parts.loadLibrary(), Collections::emptySet);
    assertEquals(List.of(), parts.report().unservedBrokers(), () -> Json.write(parts.report()));
    parts.install(host.instrumentation());
  }
}
