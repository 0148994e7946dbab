package io.weir.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * How well an assignor did over a run of changes in membership.
 *
 * @param moves how many Regions changed owner
 * @param totalSpread the widest gap in total load that it ever left
 * @param topicSpread the widest gap within one topic
 */
record Quality(long moves, int totalSpread, int topicSpread) {
  static Quality of(Assignor assignor, Shape shape, List<List<String>> run) {
    long moves = 0;
    int totalSpread = 0;
    int topicSpread = 0;
    List<String> before = null;
    for (List<String> members : run) {
      List<String> owners = assignor.assign(members);
      if (before != null) {
        moves += Shape.moves(before, owners);
      }
      totalSpread = Math.max(totalSpread, Shape.spread(owners, members));
      topicSpread = Math.max(topicSpread, shape.worstTopicSpread(owners, members));
      before = owners;
    }
    return new Quality(moves, totalSpread, topicSpread);
  }

  static Quality ofWeir(Shape shape, List<List<String>> run) {
    try (WeirAssignor weir = new WeirAssignor(shape)) {
      return of(weir, shape, run);
    }
  }

  /** The members after each of the single joins and leaves, between 2 and twice the first count. */
  static List<List<String>> joinsAndLeaves(int first, int steps, long seed) {
    Random random = new Random(seed);
    List<String> members = new ArrayList<>(Shape.consumers(first));
    List<List<String>> run = new ArrayList<>(List.of(List.copyOf(members)));
    for (int step = 0; step < steps; step++) {
      boolean joins = members.size() <= 2 || (members.size() < 2 * first && random.nextBoolean());
      if (joins) {
        members.add("late-" + Long.toHexString(random.nextLong()));
      } else {
        members.remove(random.nextInt(members.size()));
      }
      run.add(List.copyOf(members));
    }
    return run;
  }

  /**
   * At how many steps Weir moved more than the peer does from the same assignment. Totals over a
   * run cannot say that: once the two differ, it is chance which of them gave a leaver the larger
   * share.
   */
  static int stepsWhereWeirMovesMore(KafkaAssignor peer, List<List<String>> run) {
    try (WeirAssignor weir = new WeirAssignor(peer.shape)) {
      List<String> before = weir.assign(run.get(0));
      int worse = 0;
      for (List<String> members : run) {
        List<String> after = weir.assign(members);
        List<String> peers = peer.prepare(members, before).run().get();
        worse += Shape.moves(before, after) > Shape.moves(before, peers) ? 1 : 0;
        before = after;
      }
      return worse;
    }
  }
}
