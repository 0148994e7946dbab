package io.weir.iotdb.support;

import org.slf4j.LoggerFactory;

/** Writes to the host's log under the name {@code io.weir}, or to standard error if it has none. */
public final class Log {
  private static final String NAME = "io.weir";
  private static final String PREFIX = "Weir: ";
  private static final boolean HOST_LOGS =
      Log.class.getResource("/org/slf4j/LoggerFactory.class") != null;

  private Log() {}

  public static void info(String message) {
    if (HOST_LOGS) {
      LoggerFactory.getLogger(NAME).info(PREFIX + message);
    } else {
      System.err.println(PREFIX + message);
    }
  }

  public static void warn(String message) {
    warn(message, null);
  }

  public static void warn(String message, Throwable cause) {
    if (HOST_LOGS) {
      LoggerFactory.getLogger(NAME).warn(PREFIX + message, cause);
    } else {
      System.err.println(PREFIX + message + (cause == null ? "" : " (" + cause + ")"));
    }
  }

  public static void error(String message) {
    error(message, null);
  }

  public static void error(String message, Throwable cause) {
    if (HOST_LOGS) {
      LoggerFactory.getLogger(NAME).error(PREFIX + message, cause);
    } else {
      warn(message, cause);
    }
  }

  /** Quotes a name from a user, so that it cannot break a log line or drive a terminal. */
  public static String quote(String name) {
    StringBuilder text = new StringBuilder("\"");
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      int type = Character.getType(c);
      if (c == '"' || c == '\\') {
        text.append('\\').append(c);
      } else if (type == Character.CONTROL
          || type == Character.FORMAT
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        text.append(String.format("\\u%04x", (int) c));
      } else {
        text.append(c);
      }
    }
    return text.append('"').toString();
  }
}
