package org.apache.iotdb.commons.memory;

/** Stand-in: the events of the tests reserve no memory. */
public final class AtomicLongMemoryBlock extends IMemoryBlock {}
