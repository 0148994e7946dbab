/** Rows that wait for a commit, on the heap and on disk. Nothing here outlives the process. */
package io.weir.iotdb.store;
