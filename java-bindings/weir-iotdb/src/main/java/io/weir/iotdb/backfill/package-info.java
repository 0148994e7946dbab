/**
 * Decides what a subscription is owed from a Region's files, because the WAL lacks it or never had
 * it. No class here names one of IoTDB's.
 */
package io.weir.iotdb.backfill;
