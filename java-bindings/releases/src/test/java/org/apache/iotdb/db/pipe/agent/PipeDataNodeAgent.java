package org.apache.iotdb.db.pipe.agent;

import org.apache.iotdb.db.pipe.agent.runtime.PipeDataNodeRuntimeAgent;

/** Stand-in: the real one sets the pipe engine up. */
public final class PipeDataNodeAgent {
  private PipeDataNodeAgent() {}

  public static PipeDataNodeRuntimeAgent runtime() {
    return new PipeDataNodeRuntimeAgent();
  }
}
