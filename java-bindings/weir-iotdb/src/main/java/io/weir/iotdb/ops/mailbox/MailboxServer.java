package io.weir.iotdb.ops.mailbox;

import io.weir.iotdb.support.Clock;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** The DataNode's end of its mailbox. One thread calls {@link #serve}; any may close. */
public final class MailboxServer implements AutoCloseable {
  private static final long UNCLAIMED_MS = TimeUnit.MINUTES.toMillis(10);

  private final RunFolder runFolder;
  private final UnaryOperator<String> commands;
  private final Clock clock;
  private Mailbox mailbox;
  private FileChannel lock;
  private boolean closed;

  public MailboxServer(RunFolder runFolder, UnaryOperator<String> commands, Clock clock) {
    this.runFolder = runFolder;
    this.commands = commands;
    this.clock = clock;
  }

  /** Answers the requests that are waiting. */
  public void serve() throws IOException {
    Optional<Mailbox> open = open();
    if (!open.isPresent()) {
      return;
    }
    for (Path file : open.get().files()) {
      String name = file.getFileName().toString();
      if (name.endsWith(Mailbox.REQUEST)) {
        Optional<String> request = open.get().take(name);
        if (request.isPresent()) {
          answer(
              open.get(),
              name.replace(Mailbox.REQUEST, Mailbox.ANSWER),
              commands.apply(request.get()));
        }
      } else if (!name.equals(Mailbox.LOCK) && isUnclaimed(file)) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** An empty file fits on a full disk, and saves the command from waiting. */
  private static void answer(Mailbox open, String name, String text) throws IOException {
    try {
      open.put(name, text);
    } catch (IOException e) {
      open.put(name, "");
      throw e;
    }
  }

  /** What a command left behind when it was interrupted. */
  private boolean isUnclaimed(Path file) {
    long writtenMs = file.toFile().lastModified();
    return writtenMs != 0 && clock.wallMs() - writtenMs > UNCLAIMED_MS;
  }

  /** Makes the mailbox, and makes it anew when a cleaner of old temporary files has been there. */
  private synchronized Optional<Mailbox> open() throws IOException {
    if (!closed && (mailbox == null || !mailbox.has(Mailbox.LOCK))) {
      release();
      removeAbandoned();
      mailbox = runFolder.create(ownPid());
      lock = mailbox.lock();
    }
    return Optional.ofNullable(mailbox);
  }

  /** Removes the mailboxes of this user's DataNodes that were killed. */
  private void removeAbandoned() throws IOException {
    Optional<UserPrincipal> user = Optional.of(runFolder.currentUser());
    for (Mailbox other : runFolder.list()) {
      if (other.owner().equals(user) && other.has(Mailbox.LOCK) && !other.isServed()) {
        remove(other);
      }
    }
  }

  /** Java 8 has no ProcessHandle. */
  private static long ownPid() {
    String pidAtHost = ManagementFactory.getRuntimeMXBean().getName();
    return Long.parseLong(pidAtHost.substring(0, pidAtHost.indexOf('@')));
  }

  private static void remove(Mailbox unwanted) {
    try {
      unwanted.remove();
    } catch (IOException e) {
      // Another process got there first, or the next DataNode to start tries again.
    }
  }

  /** The lock first, since Windows may keep a folder while a deleted file in it is open. */
  private void release() throws IOException {
    if (lock != null) {
      lock.close();
    }
    if (mailbox != null) {
      remove(mailbox);
      mailbox = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      release();
    } catch (IOException e) {
      // The lock ends with the process.
    }
  }
}
