package io.weir.testbed.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The addresses that a process listens on, as Linux reports them. */
public final class ListeningSockets {
  private static final String LISTEN = "0A";
  private static final int WORD_DIGITS = 8;

  private ListeningSockets() {}

  public static List<InetAddress> of(long pid) {
    Path process = Path.of("/proc", Long.toString(pid));
    try {
      Set<String> open = openFiles(process);
      List<InetAddress> addresses = new ArrayList<>();
      for (String name : List.of("net/tcp", "net/tcp6")) {
        Path table = process.resolve(name);
        for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
          String[] fields = line.trim().split(" +", -1);
          if (fields[3].equals(LISTEN) && open.contains("socket:[" + fields[9] + "]")) {
            addresses.add(address(fields[1].substring(0, fields[1].indexOf(':'))));
          }
        }
      }
      return addresses;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Set<String> openFiles(Path process) throws IOException {
    Set<String> open = new HashSet<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          // Then it listens on nothing.
        }
      }
    }
    return open;
  }

  private static InetAddress address(String words) throws UnknownHostException {
    ByteBuffer bytes = ByteBuffer.allocate(words.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < words.length(); at += WORD_DIGITS) {
      bytes.putInt(Integer.parseUnsignedInt(words, at, at + WORD_DIGITS, 16));
    }
    return InetAddress.getByAddress(bytes.array());
  }
}
