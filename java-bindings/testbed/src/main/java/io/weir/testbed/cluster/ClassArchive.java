package io.weir.testbed.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The host's classes in the JVM's shared form, which takes a third off each node's start. The first
 * cluster on a host lists what it loads, and the archive is made from that when it ends.
 */
final class ClassArchive {
  private static final String LIST = "classes.lst";
  private static final Path FILE =
      Host.testbedJar().resolveSibling("class-archives").resolve(fingerprint() + ".jsa");

  private ClassArchive() {}

  static String jvmOption() {
    return Files.exists(FILE) ? "-XX:SharedArchiveFile=" + FILE : "-XX:DumpLoadedClassList=" + LIST;
  }

  /** Without an archive the nodes are only slower, so a failure is no more than reported. */
  static synchronized void makeIfMissing(List<Node> nodes, Path scratch) {
    if (Files.exists(FILE)) {
      return;
    }
    try {
      Set<String> classes = new LinkedHashSet<>();
      for (Node node : nodes) {
        Files.readAllLines(node.folder().resolve(LIST)).stream()
            .filter(line -> !line.startsWith("#") && !line.startsWith("@"))
            .forEach(classes::add);
      }
      Files.createDirectories(FILE.getParent());
      Path unfinished = FILE.resolveSibling(ProcessHandle.current().pid() + ".tmp");
      Process dump =
          new ProcessBuilder(
                  Host.java(),
                  "-Xshare:dump",
                  "-XX:+UseSerialGC",
                  "-XX:SharedClassListFile=" + Files.write(scratch.resolve(LIST), classes),
                  "-XX:SharedArchiveFile=" + unfinished,
                  "-cp",
                  Host.jars().map(Path::toString).collect(Collectors.joining(File.pathSeparator)))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (dump.onExit().join().exitValue() != 0) {
        throw new IOException("java -Xshare:dump failed");
      }
      Files.move(unfinished, FILE, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      System.err.println("no class archive: " + e);
    }
  }

  /** The JVM ignores an archive once it or one of the jars has changed. */
  private static String fingerprint() {
    List<String> jars = Host.jars().map(jar -> jar + "@" + jar.toFile().lastModified()).toList();
    return Integer.toHexString(Objects.hash(Host.java(), Runtime.version().toString(), jars));
  }
}
