package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The logs of all DataNodes that a cluster has had, over all their starts. */
final class Logs {
  private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d\\.\\d+");
  private static final int MOST_CHARS = 240;

  private Logs() {}

  /** Each line with such text, after its file. A line of a stack trace gets its record's time. */
  static List<String> find(Cluster cluster, Pattern wanted) {
    List<String> found = new ArrayList<>();
    for (Node node : cluster.everDataNodes()) {
      for (File log : node.folder().toFile().listFiles(Logs::isLog)) {
        String time = "";
        for (String line : lines(log)) {
          Matcher stamp = TIME.matcher(line);
          boolean stamped = stamp.lookingAt();
          time = stamped ? stamp.group() : time;
          if (wanted.matcher(line).find()) {
            String start = line.substring(0, Math.min(line.length(), MOST_CHARS));
            found.add(
                "%s/%s: %s".formatted(node, log.getName(), stamped ? start : time + " " + start));
          }
        }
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
