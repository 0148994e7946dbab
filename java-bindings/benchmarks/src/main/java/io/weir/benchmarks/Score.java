package io.weir.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JMH measurement, the same way for Weir and its peers.
 *
 * @param iterations the mean time for one operation in each iteration, sorted
 * @param heapBytes what one operation allocates in Java
 */
record Score(List<Double> iterations, double heapBytes) {
  /** Runs the method with parameters given as {@code name=value}. A wrong result fails the run. */
  static Score of(Class<?> benchmark, String method, String... parameters) throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(2)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(10)
            .measurementTime(TimeValue.milliseconds(100))
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    Arrays.stream(parameters)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> options.param(pair[0], pair[1]));
    RunResult result = new Runner(options.build()).runSingle();
    Score score =
        new Score(
            result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .map(iteration -> iteration.getPrimaryResult().getScore())
                .sorted()
                .toList(),
            result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
    System.out.printf(
        "  %s.%s %s: %s%n",
        benchmark.getSimpleName(), method, String.join(" ", parameters), Row.time(score.nanos()));
    return score;
  }

  /** The median. */
  double nanos() {
    return iterations.get(iterations.size() / 2);
  }

  /** The median, and half of the range in which the middle half of the iterations lie. */
  String withSpread() {
    double range =
        iterations.get(iterations.size() * 3 / 4) - iterations.get(iterations.size() / 4);
    return Row.time(nanos()) + " ±" + Math.round(50 * range / nanos()) + "%";
  }

  Score and(Score other) {
    return new Score(
        Stream.concat(iterations.stream(), other.iterations.stream()).sorted().toList(),
        Math.min(heapBytes, other.heapBytes));
  }
}
