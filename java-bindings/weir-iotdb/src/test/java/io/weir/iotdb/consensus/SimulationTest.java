package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.KIB;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Consumers of every kind share two Regions, in seeded steps, under a {@link Witness} for each. */
class SimulationTest extends Fixture {
  private static final int STEPS = 1500;
  private static final int DEVICES = 12;
  private static final int FRAME = 32 * KIB;

  private enum Kind {
    /** It works before it polls again, and its timer commits later. */
    AUTO_COMMIT,
    /** It collects responses, works, and then commits. */
    BATCHING,
    /** Its listener fails now and then. It commits the rest of a response, and then nacks. */
    PUSH,
    /** As one that batches, but it may die at any step. */
    DYING
  }

  private final Map<MemoryQueue, Witness> witnesses = new LinkedHashMap<>();
  private final List<Worker> workers = new ArrayList<>();
  private Random random;
  private boolean calm;
  private int names;

  private final class Worker {
    private final Kind kind;
    private final List<Delivery> inbox = new ArrayList<>();
    private final List<Delivery> uncommitted = new ArrayList<>();
    private final List<Delivery> failed = new ArrayList<>();
    private Client client = new Client(node, "c" + names++, FRAME);

    Worker(Kind kind) {
      this.kind = kind;
    }

    void step() {
      if (kind == Kind.DYING && !calm && random.nextInt(15) == 0) {
        die();
      } else if (kind == Kind.AUTO_COMMIT && random.nextInt(25) == 0) {
        Collections.reverse(uncommitted);
        commit();
      } else if (kind != Kind.AUTO_COMMIT && kind != Kind.PUSH && random.nextInt(3) == 0) {
        poll();
      } else if (!inbox.isEmpty()) {
        work(1 + random.nextInt(inbox.size()));
      } else if (kind != Kind.AUTO_COMMIT && uncommitted.size() + failed.size() > 0) {
        commit();
        client.nack(failed);
        failed.clear();
      } else {
        poll();
      }
    }

    private void poll() {
      List<Delivery> response = client.poll();
      witnesses.values().forEach(witness -> witness.received(response));
      inbox.addAll(response);
    }

    private void work(int count) {
      for (Delivery message : inbox.subList(0, count)) {
        boolean succeeds = kind != Kind.PUSH || calm || random.nextInt(4) > 0;
        tell(message, witness -> witness.worked(message, succeeds));
        (succeeds ? uncommitted : failed).add(message);
      }
      inbox.subList(0, count).clear();
    }

    private void commit() {
      uncommitted.forEach(message -> tell(message, witness -> witness.committed(message)));
      client.commit(uncommitted);
      uncommitted.clear();
    }

    private void die() {
      node.group().consumers().lose(client.name, random.nextBoolean());
      inbox.clear();
      uncommitted.clear();
      client = new Client(node, "c" + names++, FRAME);
    }
  }

  private void tell(Delivery message, Consumer<Witness> call) {
    witnesses.values().stream().filter(witness -> witness.concerns(message)).forEach(call);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachDeviceKeepsItsOrderAndNothingIsCommittedEarlyOrLeftOver(int seed) {
    random = new Random(seed * 7919L);
    start("replay-memory-mb=" + seed % 2);
    List<MemoryQueue> queues = Arrays.asList(queue, node.bind("t", "r2"));
    queues.forEach(one -> witnesses.put(one, new Witness(one)));
    for (Kind kind : Kind.values()) {
      workers.addAll(Arrays.asList(new Worker(kind), new Worker(kind)));
    }
    for (int step = 0; step < STEPS; step++) {
      change(queues.get(random.nextInt(queues.size())));
      step();
    }

    calm = true;
    queues.forEach(one -> lead(one, true));
    for (int step = 0; !witnesses.values().stream().allMatch(Witness::isThrough); step++) {
      assertTrue(step < 20 * STEPS, () -> "no end: " + node.group().broker().status());
      step();
    }
    workers.forEach(worker -> worker.work(worker.inbox.size()));
    witnesses.values().forEach(Witness::assertEachDevicePassedInOrder);
    assertNothingIsKept();
  }

  private void step() {
    workers.get(random.nextInt(workers.size())).step();
    node.clock.advanceMs(random.nextInt(20));
    if (random.nextInt(100) == 0) {
      node.pass(0);
    }
  }

  private void change(MemoryQueue region) {
    int draw = random.nextInt(1000);
    if (draw < 150) {
      List<String> devices = new ArrayList<>();
      random.ints(1 + random.nextInt(20), 0, DEVICES).forEach(one -> devices.add("d" + one));
      int bytes = random.nextInt(10) == 0 ? 3 * KIB : Row.USUAL_BYTES;
      witnesses.get(region).written(region.write(bytes, devices));
    } else if (draw < 160) {
      region.addWatermark();
    } else if (draw < 161) {
      region.seek(random.nextInt(region.writes() + 1));
      witnesses.put(region, new Witness(region));
    } else if (draw < 162 || (draw < 200 && !region.isLeader())) {
      lead(region, !region.isLeader());
    }
  }

  private void lead(MemoryQueue region, boolean leads) {
    if (leads != region.isLeader()) {
      node.announce(region.region(), leads ? 1 : 2);
      witnesses.put(region, new Witness(region));
    }
  }
}
