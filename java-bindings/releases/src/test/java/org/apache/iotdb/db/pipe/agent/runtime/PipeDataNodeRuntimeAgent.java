package org.apache.iotdb.db.pipe.agent.runtime;

/** Stand-in: a node that has never restarted. */
public final class PipeDataNodeRuntimeAgent {}
