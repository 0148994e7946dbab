package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The logs of all DataNodes that a cluster has had, over all their starts. */
final class Logs {
  private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d\\.\\d+");
  private static final int MOST_CHARS = 240;

  private Logs() {}

  /** Each line with such text, after its file. A line of a stack trace gets its record's time. */
  static List<String> find(Cluster cluster, Pattern wanted) {
    return of(cluster).flatMap(log -> find(log, wanted).stream()).toList();
  }

  /** Only each log's first line of each kind, so that a frequent kind hides no other. */
  static List<String> firstOfEach(Stream<File> logs, List<Pattern> kinds) {
    return logs.flatMap(log -> kinds.stream().flatMap(kind -> find(log, kind).stream().limit(1)))
        .toList();
  }

  static Stream<File> of(Cluster cluster) {
    return cluster.everDataNodes().stream()
        .flatMap(node -> Stream.of(node.folder().toFile().listFiles(Logs::isLog)));
  }

  private static List<String> find(File log, Pattern wanted) {
    String name = log.getParentFile().getName() + "/" + log.getName();
    List<String> found = new ArrayList<>();
    String time = "";
    for (String line : lines(log)) {
      Matcher stamp = TIME.matcher(line);
      boolean stamped = stamp.lookingAt();
      time = stamped ? stamp.group() : time;
      if (wanted.matcher(line).find()) {
        String start = line.substring(0, Math.min(line.length(), MOST_CHARS));
        found.add("%s: %s".formatted(name, stamped ? start : time + " " + start));
      }
    }
    return found;
  }

  private static boolean isLog(File file) {
    return file.isFile() && file.getName().startsWith("log");
  }

  /** A kill can cut a character short. */
  private static List<String> lines(File log) {
    try {
      return Files.readAllLines(log.toPath(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
