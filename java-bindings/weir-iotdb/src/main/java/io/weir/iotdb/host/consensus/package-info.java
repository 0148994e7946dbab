/** The seams of IoTDB's consensus broker. */
package io.weir.iotdb.host.consensus;
