package io.weir.testbed.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** A Unix socket in a node's folder, through which the testbed runs a task inside that node. */
public record Hatch(String name) {
  interface Task {
    Properties run() throws ReflectiveOperationException;
  }

  /** In the node: runs the task for each caller. */
  void open(Task task) throws IOException {
    Files.deleteIfExists(Path.of(name));
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(name));
    Thread thread = new Thread(() -> serve(server, task), "testbed-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs the task in the node of that folder, and returns its result. */
  public Properties call(Path nodeFolder) {
    try (SocketChannel node =
        SocketChannel.open(UnixDomainSocketAddress.of(nodeFolder.resolve(name)))) {
      Properties result = new Properties();
      result.load(Channels.newInputStream(node));
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve(ServerSocketChannel server, Task task) {
    while (true) {
      try (SocketChannel caller = server.accept()) {
        task.run().store(Channels.newOutputStream(caller), null);
      } catch (IOException | ReflectiveOperationException e) {
        System.err.println("testbed " + name + ": " + e + ", caused by " + e.getCause());
      }
    }
  }
}
