/**
 * How the command line talks to a DataNode: through files in a folder that only the DataNode's user
 * can enter.
 *
 * <p>That takes no port, and unlike the Attach API it signals no process, loads nothing into the
 * DataNode and needs no JDK. Unix domain sockets would need Java 16 in the host.
 */
package io.weir.iotdb.ops.mailbox;
