package io.weir.iotdb.ops.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One DataNode's folder. It holds {@code ID.request} and {@code ID.answer} files, and a file that
 * the DataNode keeps locked: the system ends a lock with its process, whereas a PID is used again.
 */
public final class Mailbox {
  static final String REQUEST = ".request";
  static final String ANSWER = ".answer";
  static final String LOCK = "lock";
  private static final String DRAFT = ".draft";

  private final Path folder;
  private final long pid;

  Mailbox(Path folder, long pid) {
    this.folder = folder;
    this.pid = pid;
  }

  public long pid() {
    return pid;
  }

  /**
   * Empty if this is gone, or is a link or anything else but a folder. On Windows also if it is
   * another user's, whose owner may not be read.
   */
  public Optional<UserPrincipal> owner() throws IOException {
    try {
      UserPrincipal owner = Files.getOwner(folder, NOFOLLOW_LINKS);
      return Files.isDirectory(folder, NOFOLLOW_LINKS) ? Optional.of(owner) : Optional.empty();
    } catch (NoSuchFileException | AccessDeniedException goneOrHidden) {
      return Optional.empty();
    }
  }

  /** Not for the serving process itself, which would lose its lock by closing the file. */
  public boolean isServed() throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve(LOCK), READ)) {
      return file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) == null;
    } catch (NoSuchFileException gone) {
      return false;
    }
  }

  /** The mailbox is served until the result is closed. The file is never seen unlocked before. */
  FileChannel lock() throws IOException {
    Path draft = folder.resolve(LOCK + DRAFT);
    FileChannel file = FileChannel.open(draft, CREATE_NEW, WRITE);
    try {
      file.lock();
      Files.move(draft, folder.resolve(LOCK), ATOMIC_MOVE);
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  boolean has(String name) {
    return Files.exists(folder.resolve(name));
  }

  /** The file appears whole or not at all. */
  void put(String name, String text) throws IOException {
    Path draft = folder.resolve(name + DRAFT);
    try {
      Files.write(draft, text.getBytes(UTF_8), CREATE_NEW, WRITE);
      Files.move(draft, folder.resolve(name), ATOMIC_MOVE);
    } catch (IOException e) {
      // A failed write does not name its file.
      throw new IOException("cannot write in " + this + ": " + e.getMessage(), e);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Reads and removes a file. If two processes try at once, only one gets it. */
  Optional<String> take(String name) throws IOException {
    try {
      byte[] text = Files.readAllBytes(folder.resolve(name));
      Files.delete(folder.resolve(name));
      return Optional.of(new String(text, UTF_8));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.collect(Collectors.toList());
    }
  }

  void remove() throws IOException {
    for (Path file : files()) {
      Files.deleteIfExists(file);
    }
    Files.deleteIfExists(folder);
  }

  @Override
  public String toString() {
    return Log.quote(folder.toString());
  }
}
