/** The seams of IoTDB's consensus broker, and the switch that turns subscription on. */
package io.weir.iotdb.host.consensus;
