package org.apache.iotdb.commons.memory;

/** Stand-in: the verifier must know it as the superclass of {@link AtomicLongMemoryBlock}. */
public abstract class IMemoryBlock {}
