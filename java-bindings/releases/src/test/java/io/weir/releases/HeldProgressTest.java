package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.backfill.Marks;
import io.weir.releases.classes.HostLoader;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import io.weir.releases.classes.WholeRelease;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Commits around the events of a WAL file that was open at a crash, and around a backfill. */
class HeldProgressTest {
  private static final int NODE = 1;
  private static final int PEER = 2;
  private static final int OWN_STAND_IN = (1 << 16) + 2 * NODE;
  private static final int PEERS_STAND_IN = OWN_STAND_IN + 1;

  private static final HostLoader STOCK = host();
  private static final HostLoader WOVEN = host();

  @BeforeAll
  static void installAgent() throws Exception {
    WOVEN.installAgent("");
  }

  private static HostLoader host() {
    return new HostLoader(ServerJar.of(WholeRelease.VERSION), Siblings.RELEASE);
  }

  private static HostCommits withLaterEventCommitted(HostLoader host) throws Exception {
    HostCommits commits = new HostCommits(host);
    commits.make(OWN_STAND_IN, 1);
    commits.make(NODE, 2);
    commits.commit(NODE, 2);
    return commits;
  }

  @Test
  void stockLetsTheNodePassAStandIn() throws Exception {
    assertEquals(2, withLaterEventCommitted(STOCK).progress(NODE));
  }

  @Test
  void theNodeWaitsAndThenCatchesUpWithoutAnotherCommit() throws Exception {
    HostCommits commits = withLaterEventCommitted(WOVEN);
    assertEquals(0, commits.progress(NODE));
    commits.commit(OWN_STAND_IN, 1);
    assertEquals(2, commits.progress(NODE));
  }

  @Test
  void everyNodeWaitsForTheLastStandInAndStopsAtItsOwnOpenEvent() throws Exception {
    HostCommits commits = withLaterEventCommitted(WOVEN);
    commits.make(PEERS_STAND_IN, 1);
    for (long number = 3; number <= 5; number++) {
      commits.make(PEER, number);
    }
    commits.commit(PEER, 3);
    commits.commit(PEER, 5);

    commits.commit(OWN_STAND_IN, 1);
    assertEquals(List.of(1L, 0L, 0L), progress(commits, OWN_STAND_IN, NODE, PEER));
    commits.commit(PEERS_STAND_IN, 1);
    assertEquals(List.of(1L, 2L, 3L), progress(commits, PEERS_STAND_IN, NODE, PEER));
    commits.commit(PEER, 4);
    assertEquals(5, commits.progress(PEER));
  }

  @Test
  void entriesWaitForASnapshotButItsOwnEventsDoNot() throws Exception {
    HostCommits commits = new HostCommits(WOVEN);
    commits.make(Marks.SNAPSHOT, 0);
    int[] writers = {Marks.EVENTS, OWN_STAND_IN, NODE, PEER};
    for (int writer : writers) {
      commits.make(writer, 2);
      commits.commit(writer, 2);
    }
    assertEquals(List.of(2L, 0L, 0L, 0L), progress(commits, writers));
    commits.commit(Marks.SNAPSHOT, 0);
    assertEquals(List.of(2L, 2L, 2L, 2L), progress(commits, writers));
  }

  @Test
  void aNodeStillWaitsForAStandInAfterASnapshot() throws Exception {
    HostCommits commits = withLaterEventCommitted(WOVEN);
    commits.make(Marks.SNAPSHOT, 0);
    commits.commit(Marks.SNAPSHOT, 0);
    assertEquals(0, commits.progress(NODE));
  }

  @Test
  void nodesDoNotWaitForEachOther() throws Exception {
    HostCommits commits = new HostCommits(WOVEN);
    commits.make(NODE, 1);
    commits.make(PEER, 2);
    commits.commit(PEER, 2);
    assertEquals(List.of(0L, 2L), progress(commits, NODE, PEER));
  }

  private static List<Long> progress(HostCommits commits, int... writers) throws Exception {
    List<Long> numbers = new ArrayList<>();
    for (int writer : writers) {
      numbers.add(commits.progress(writer));
    }
    return numbers;
  }
}
