package io.weir.testbed.scenario.guide;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The code blocks of a page of the manual, which a reader takes one after the other. */
final class Page {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```$");

  private final Deque<MatchResult> blocks = new ArrayDeque<>();

  Page(Path file) {
    try {
      BLOCK.matcher(Files.readString(file)).results().forEach(blocks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines of the next block, which must be in that language. */
  List<String> next(String language) {
    MatchResult block = blocks.poll();
    if (block == null || !block.group(1).equals(language)) {
      throw new IllegalStateException(
          "the page's next block is not %s, but %s"
              .formatted(language, block == null ? "missing" : block.group()));
    }
    return block.group(2).lines().toList();
  }

  int blocksLeft() {
    return blocks.size();
  }
}
