/**
 * Subscriptions that outlive their consumers.
 *
 * <p>IoTDB ends a subscription with its last consumer. So each group gets a <i>keeper</i>: a
 * consumer with no connection, which subscribes to all that the group does. What else the nodes
 * must agree on is in {@link io.weir.iotdb.keeper.Note notes}, consumers that subscribe to nothing.
 * A stock ConfigNode stores both, and gives every DataNode a copy.
 */
package io.weir.iotdb.keeper;
