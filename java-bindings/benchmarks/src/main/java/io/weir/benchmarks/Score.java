package io.weir.benchmarks;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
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
 * @param nanos the mean time for one operation in the best iteration. A neighbour on a shared
 *     machine can halve the speed for seconds on end, and would otherwise decide the ratios.
 * @param heapBytes what one operation allocates in Java
 */
record Score(double nanos, double heapBytes) {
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
            .measurementIterations(25)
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
            result.getPrimaryResult().getStatistics().getMin(),
            result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
    System.out.printf(
        "  %s.%s %s: %s%n",
        benchmark.getSimpleName(), method, String.join(" ", parameters), Row.time(score.nanos()));
    return score;
  }

  Score orFaster(Score other) {
    return nanos <= other.nanos ? this : other;
  }
}
