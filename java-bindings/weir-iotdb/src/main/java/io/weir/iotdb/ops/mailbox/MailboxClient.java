package io.weir.iotdb.ops.mailbox;

import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The command line's end of a mailbox. */
public final class MailboxClient {
  private static final long LOOK_AGAIN_MS = 10;

  private static final String REMEDY =
      " If that disk is full, free some of it; " + RunFolder.VARIABLE + " chooses another.";

  private final Mailbox mailbox;

  private MailboxClient(Mailbox mailbox) {
    this.mailbox = mailbox;
  }

  /**
   * Finds the DataNode with that PID or, given null, the only one. Even root uses only its own
   * mailboxes: any user can make a folder that looks like one.
   */
  public static MailboxClient find(RunFolder runFolder, Long pid) throws IOException {
    UserPrincipal user = runFolder.currentUser();
    List<Mailbox> served = new ArrayList<>();
    Set<String> otherUsers = new TreeSet<>();
    for (Mailbox mailbox : runFolder.list()) {
      Optional<UserPrincipal> owner =
          pid == null || pid == mailbox.pid() ? mailbox.owner() : Optional.empty();
      if (owner.isPresent() && !owner.get().equals(user)) {
        otherUsers.add(Log.quote(owner.get().getName()));
      } else if (owner.isPresent() && mailbox.isServed()) {
        served.add(mailbox);
      }
    }
    if (served.size() > 1) {
      throw new RefusedException(
          "Several DataNodes run with Weir. Give one of these PIDs: "
              + served.stream().map(one -> "" + one.pid()).collect(Collectors.joining(", "))
              + ".");
    } else if (served.isEmpty()) {
      throw notFound(runFolder, pid, otherUsers);
    }
    return new MailboxClient(served.get(0));
  }

  private static RefusedException notFound(RunFolder runFolder, Long pid, Set<String> otherUsers) {
    if (!otherUsers.isEmpty()) {
      return new RefusedException(
          (pid == null ? "No DataNode with Weir is yours" : "Process " + pid + " is not yours")
              + ". Run this command as the DataNode's user, with `sudo -u`: "
              + String.join(" or ", otherUsers)
              + ".");
    }
    return new RefusedException(
        (pid == null
                ? "No DataNode runs with Weir"
                : "Process " + pid + " is not a running DataNode with Weir")
            + ". If it should be, look for \"Weir: active\" in the DataNode's log, and see that"
            + " both have the same user and the same "
            + RunFolder.VARIABLE
            + " (here "
            + runFolder
            + ").");
  }

  public long pid() {
    return mailbox.pid();
  }

  /** A request that the DataNode has not begun in time is withdrawn, so it cannot act later. */
  public String ask(String request, int timeoutSeconds, Clock clock)
      throws IOException, InterruptedException {
    String id = UUID.randomUUID().toString();
    long startNanos = clock.nanos();
    if (!mailbox.isServed()) {
      throw new RefusedException("DataNode " + pid() + " has stopped.");
    }
    try {
      mailbox.put(id + Mailbox.REQUEST, request);
    } catch (IOException e) {
      throw new RefusedException(
          "The command " + e.getMessage() + ". Nothing was changed." + REMEDY);
    }
    while (true) {
      Thread.sleep(LOOK_AGAIN_MS);
      boolean served = mailbox.isServed();
      Optional<String> answer = mailbox.take(id + Mailbox.ANSWER);
      if (answer.filter(String::isEmpty).isPresent()) {
        throw new RefusedException(
            "DataNode "
                + pid()
                + " has carried out the command, but cannot write its answer in "
                + mailbox
                + "; its log has the cause."
                + REMEDY);
      } else if (answer.isPresent()) {
        return answer.get();
      } else if (!served
          || clock.nanosSince(startNanos) > TimeUnit.SECONDS.toNanos(timeoutSeconds)) {
        boolean withdrawn = mailbox.take(id + Mailbox.REQUEST).isPresent();
        throw new RefusedException(
            "DataNode "
                + pid()
                + (served ? " did not answer in " + timeoutSeconds + " s." : " has stopped.")
                + (withdrawn ? " Nothing was changed." : " It may have carried out the command."));
      }
    }
  }
}
