package io.weir.benchmarks;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** One of Kafka's assignors, with the building of its input kept apart from its own work. */
abstract class KafkaAssignor implements Assignor {
  static final String UNIFORM = "UniformAssignor";
  static final String STICKY = "CooperativeStickyAssignor";

  final Shape shape;
  private List<String> owners;

  KafkaAssignor(Shape shape) {
    this.shape = shape;
    this.owners = Collections.nCopies(shape.regions(), null);
  }

  static KafkaAssignor named(String name, Shape shape) {
    return name.equals(UNIFORM) ? new KafkaUniform(shape) : new KafkaSticky(shape);
  }

  /** A call of the assignor on a ready input. Converting its result is left until it is read. */
  interface Call {
    Supplier<List<String>> run();
  }

  /** Builds the input for these members, who hold what {@code owners} says; null is no owner. */
  abstract Call prepare(List<String> members, List<String> owners);

  final Call prepare(List<String> members) {
    return prepare(members, owners);
  }

  @Override
  public final List<String> assign(List<String> members) {
    owners = prepare(members).run().get();
    // The cooperative protocol revokes in one round and grants in the next.
    if (owners.contains(null)) {
      owners = prepare(members).run().get();
    }
    return owners;
  }
}
