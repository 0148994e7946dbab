package io.weir.iotdb.settings;

import java.util.regex.Pattern;

/** A name in which {@code *} and {@code ?} are wildcards. Letter case counts. */
final class Glob {
  private final String text;
  private final Pattern pattern;

  Glob(String text) {
    StringBuilder regex = new StringBuilder();
    text.codePoints()
        .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : String.format("\\x{%x}", c))
        .forEach(regex::append);
    this.text = text;
    this.pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  boolean matches(String name) {
    return name != null && pattern.matcher(name).matches();
  }

  @Override
  public String toString() {
    return text;
  }
}
