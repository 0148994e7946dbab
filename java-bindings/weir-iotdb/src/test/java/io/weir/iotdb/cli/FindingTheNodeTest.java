package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.iotdb.ops.SampleNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the command line finds a DataNode, and what it says when it cannot. */
class FindingTheNodeTest {
  private static final String NO_GROUPS =
      "Weir is active in IoTDB 2.0.12.\nOn: pipe\n"
          + "Off: keep-wal (turned off by repairs=-keep-wal)\n"
          + "Weir serves no group on this DataNode.\n";

  @TempDir Path runFolder;

  private SampleNode start() throws IOException, InterruptedException {
    return new SampleNode(runFolder, SampleNode.Content.NOTHING);
  }

  private Run run(String... arguments) {
    return new Run(runFolder, arguments);
  }

  @Test
  void withoutANode() {
    run("status").assertRefused("No DataNode runs with Weir");
    run("status", "4242").assertRefused("Process 4242 is not a running DataNode with Weir");
    new Run(runFolder.resolve("missing"), "status").assertRefused("Cannot look for DataNodes in");
  }

  @Test
  void aPidIsNeededOnlyAmongSeveralLiveNodes() throws IOException, InterruptedException {
    try (SampleNode first = start();
        SampleNode second = start()) {
      run("status").assertRefused(first.pid());
      run("status").assertRefused(second.pid());
      assertEquals(NO_GROUPS, run("status", second.pid()).output());

      second.signal("KILL");
      second.awaitEnd();
      assertEquals(NO_GROUPS, run("status").output());
      run("status", second.pid()).assertRefused("is not a running DataNode");
    }
  }

  @Test
  void aMailboxIsPrivateAndLeavesNothingBehind() throws IOException, InterruptedException {
    File ofKilled;
    try (SampleNode killed = start()) {
      ofKilled = killed.awaitMailbox(runFolder);
    }
    assertTrue(ofKilled.exists());
    try (SampleNode node = start()) {
      assertFalse(ofKilled.exists());
      File mailbox = node.awaitMailbox(runFolder);
      assertEquals(
          "rwx------",
          PosixFilePermissions.toString(Files.getPosixFilePermissions(mailbox.toPath())));
      for (int i = 0; i < 5; i++) {
        assertEquals(0, run("status", "--json").json().getAsJsonArray("queues").size());
      }
      assertEquals("[lock]", Arrays.toString(mailbox.list()));

      node.signal("TERM");
      node.awaitEnd();
      assertFalse(mailbox.exists());
    }
  }

  @Test
  void aNodeSurvivesACleanerOfTemporaryFiles() throws IOException, InterruptedException {
    try (SampleNode node = start()) {
      Files.delete(node.awaitMailbox(runFolder).toPath().resolve("lock"));
      node.awaitMailbox(runFolder);
      assertEquals(NO_GROUPS, run("status").output());
    }
  }

  @Test
  void aRequestToAFrozenNodeIsWithdrawn() throws IOException, InterruptedException {
    try (SampleNode node = start()) {
      node.signal("STOP");
      run("retry", "--timeout", "1").assertRefused("did not answer in 1 s. Nothing was changed.");
      assertEquals("[lock]", Arrays.toString(node.awaitMailbox(runFolder).list()));
      node.signal("CONT");
      assertEquals(NO_GROUPS, run("status").output());
    }
  }

  @Test
  void aLinkIsNoMailbox() throws IOException, InterruptedException {
    try (SampleNode node = start()) {
      Files.createSymbolicLink(
          runFolder.resolve("weir-iotdb-4242-1"), node.awaitMailbox(runFolder).toPath());
      run("status", "4242").assertRefused("is not a running DataNode");
      assertEquals(NO_GROUPS, run("status").output());
    }
  }

  @Test
  void anotherUsersMailboxIsNeitherUsedNorRemoved() throws IOException, InterruptedException {
    assumeTrue("root".equals(System.getProperty("user.name")), "only root can give a file away");
    Path foreign = Files.createDirectory(runFolder.resolve("weir-iotdb-4242-1"));
    Files.createFile(foreign.resolve("lock"));
    Files.setOwner(
        foreign,
        foreign.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    run("status").assertRefused("\"nobody\"");
    try (SampleNode node = start()) {
      run("status", "4242").assertRefused("Process 4242 is not yours");
      assertEquals(NO_GROUPS, run("status").output(), node.log());
      assertEquals("[lock]", Arrays.toString(foreign.toFile().list()));
    }
  }

  /** A limit on the size of its files fails a write as a full disk does. */
  @Test
  void aNodeThatCannotWriteItsAnswerNamesItsFolderAtOnce()
      throws IOException, InterruptedException {
    try (SampleNode node = start()) {
      assertEquals(
          0, new ProcessBuilder("prlimit", "--fsize=1", "--pid", node.pid()).start().waitFor());
      run("status").assertRefused("cannot write its answer in \"" + node.awaitMailbox(runFolder));
    }
  }
}
