package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One consumer joins a balanced group with ten Regions each, and so takes nine. */
public class JoinBenchmark {
  private static final int TAKEN = 9;

  /** The group's size. */
  @State(Scope.Thread)
  public static class Size {
    @Param("10000")
    public int consumers;

    @Param("1")
    public int topics;

    Shape shape() {
      return new Shape(topics, consumers * 10 / topics);
    }
  }

  /** Weir's side. The newcomer leaves again outside the timed part. */
  @State(Scope.Thread)
  public static class Weir {
    private WeirAssignor assignor;
    private List<String> members;
    private long newcomer;
    private long[] owned;
    private long movesBefore;

    @Setup
    public void open(Size size) {
      assignor = new WeirAssignor(size.shape());
      members = Shape.consumers(size.consumers);
      assignor.assign(members);
    }

    @TearDown(Level.Invocation)
    public void checkAndLeave() {
      long moves = assignor.group.counters().moves() - movesBefore;
      check(owned.length == TAKEN && moves == TAKEN, "the join did not move just nine Regions");
      assignor.group.leave(newcomer);
      movesBefore = assignor.group.counters().moves();
    }

    @TearDown
    public void close() {
      check(Shape.spread(assignor.assign(members), members) == 0, "the group is uneven");
      assignor.close();
    }
  }

  /** Kafka's side. */
  @State(Scope.Thread)
  public static class Kafka {
    @Param(KafkaAssignor.UNIFORM)
    public String peer;

    private List<String> before;
    private KafkaAssignor.Call call;
    private Supplier<List<String>> result;

    @Setup
    public void prepare(Size size) {
      KafkaAssignor assignor = KafkaAssignor.named(peer, size.shape());
      before = assignor.assign(Shape.consumers(size.consumers));
      call = assignor.prepare(Shape.consumers(size.consumers + 1));
    }

    @TearDown(Level.Iteration)
    public void checkResult() {
      check(Shape.moves(before, result.get()) == TAKEN, "the join did not move just nine Regions");
    }
  }

  @Benchmark
  public void weir(Weir state) {
    state.newcomer = state.assignor.group.addConsumer("newcomer");
    state.assignor.group.join(state.assignor.topicSet, state.newcomer);
    state.owned = state.assignor.group.owned(state.newcomer);
  }

  @Benchmark
  public void kafka(Kafka state) {
    state.result = state.call.run();
  }
}
