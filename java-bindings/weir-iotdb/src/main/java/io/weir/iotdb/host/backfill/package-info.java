/** Delivers from a Region's TsFiles what its WAL lacks, and bounds the WAL that is held for it. */
package io.weir.iotdb.host.backfill;
