package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Assigns 100,000 Regions to 10,000 consumers from nothing, and brings the result to Java. */
public class FreshBenchmark {
  private static final Shape SHAPE = new Shape(1, 100_000);
  private static final List<String> MEMBERS = Shape.consumers(10_000);

  /** Weir's side: a new group each time, which knows the names and has assigned nothing. */
  @State(Scope.Thread)
  public static class Weir {
    private WeirAssignor assignor;
    private long[] consumers;
    private long[] owners;

    @Setup(Level.Invocation)
    public void open() {
      // Weir sorts those who join together by name, which would be cheap if they came in order.
      List<String> shuffled = new ArrayList<>(MEMBERS);
      Collections.shuffle(shuffled, new Random(1));
      assignor = new WeirAssignor(SHAPE);
      consumers = shuffled.stream().mapToLong(assignor::register).toArray();
    }

    @TearDown(Level.Invocation)
    public void close() {
      checkEven(assignor.named(owners));
      assignor.close();
    }
  }

  /** Kafka's side. */
  @State(Scope.Thread)
  public static class Kafka {
    @Param(KafkaAssignor.UNIFORM)
    public String peer;

    private KafkaAssignor.Call call;
    private Supplier<List<String>> result;

    @Setup
    public void prepare() {
      call = KafkaAssignor.named(peer, SHAPE).prepare(MEMBERS);
    }

    @TearDown(Level.Iteration)
    public void checkResult() {
      checkEven(result.get());
    }
  }

  @Benchmark
  public void weir(Weir state) {
    state.assignor.group.join(state.assignor.topicSet, state.consumers);
    state.owners = state.assignor.group.owners(state.assignor.queues);
  }

  @Benchmark
  public void kafka(Kafka state) {
    state.result = state.call.run();
  }

  private static void checkEven(List<String> owners) {
    check(Shape.spread(owners, MEMBERS) == 0, "the assignment is uneven");
  }
}
