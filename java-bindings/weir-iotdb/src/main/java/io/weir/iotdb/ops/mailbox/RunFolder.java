package io.weir.iotdb.ops.mailbox;

import io.weir.iotdb.support.Os;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder that holds the mailboxes of a machine's DataNodes. Other users may write to it. */
public final class RunFolder {
  public static final String VARIABLE = "WEIR_RUN_DIR";

  private static final String PREFIX = "weir-iotdb-";
  private static final Pattern MAILBOX_NAME = Pattern.compile(PREFIX + "(\\d{1,18})-\\d+");

  private final String path;

  public RunFolder(String path) {
    this.path = path;
  }

  public static RunFolder fromEnvironment() {
    String chosen = System.getenv(VARIABLE);
    return new RunFolder(chosen == null || chosen.isEmpty() ? standard() : chosen);
  }

  /**
   * Not {@code java.io.tmpdir}, on which a DataNode and the command line need not agree: on Windows
   * and macOS it can differ between two logins of one user.
   */
  private static String standard() {
    if (!Os.IS_WINDOWS) {
      return "/tmp";
    }
    String local = System.getenv("LOCALAPPDATA");
    return local == null ? System.getProperty("user.home") : local;
  }

  /** The folder is private, and its random name cannot be taken beforehand by another user. */
  Mailbox create(long pid) throws IOException {
    String prefix = PREFIX + pid + "-";
    return new Mailbox(
        Os.IS_WINDOWS
            ? WindowsFolder.createPrivate(path(), prefix, currentUser())
            : Files.createTempDirectory(path(), prefix),
        pid);
  }

  /** All that is named like a mailbox, by PID, whoever owns it and whether or not it is served. */
  public List<Mailbox> list() throws IOException {
    List<Mailbox> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path(), PREFIX + "*")) {
      for (Path entry : entries) {
        Matcher name = MAILBOX_NAME.matcher(entry.getFileName().toString());
        if (name.matches()) {
          found.add(new Mailbox(entry, Long.parseLong(name.group(1))));
        }
      }
    }
    found.sort(Comparator.comparingLong(Mailbox::pid));
    return found;
  }

  /** Asks the file system, because a user in a container often has no name to look up. */
  public UserPrincipal currentUser() throws IOException {
    Path probe = Files.createTempFile(path(), "weir-", null);
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private Path path() {
    return Paths.get(path);
  }

  @Override
  public String toString() {
    return path;
  }
}
