package org.apache.iotdb.db.consensus;

/** Stand-in: the real one sets replication up. */
public final class DataRegionConsensusImpl {}
