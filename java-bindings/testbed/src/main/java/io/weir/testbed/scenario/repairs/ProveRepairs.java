package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Runner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the scenario of each named repair, or of all, with that repair off. It must fail. */
public final class ProveRepairs {
  /** Longer than any delay that the repairs leave, so that a late row is not taken for a proof. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private ProveRepairs() {}

  public static void main(String[] repairs) {
    int status;
    try {
      List<Proof> proofs =
          repairs.length == 0 ? Proof.ALL : Stream.of(repairs).map(Proof::of).toList();
      status = prove(proofs) ? 0 : 1;
    } catch (IllegalArgumentException | IllegalStateException e) {
      System.err.println(e.getMessage());
      status = 2;
    }
    // The stock client leaves threads behind.
    System.exit(status);
  }

  private static boolean prove(List<Proof> proofs) {
    List<String> unproven = new ArrayList<>();
    for (Proof proof : proofs) {
      System.out.println("repairs=-" + proof.repair());
      Findings findings;
      try (Runner runner = new Runner(Side.WEIR, PATIENCE)) {
        findings = runner.run(proof.withRepairOff());
      }
      findings.all().forEach(ProveRepairs::print);
      if (proof.isShownBy(findings)) {
        System.out.println("  proven");
      } else {
        System.out.println("  NOT PROVEN: '" + proof.promise() + "' was not broken");
        unproven.add(proof.repair());
      }
    }
    System.out.printf(
        "%d of %d repairs are proven%s%n",
        proofs.size() - unproven.size(),
        proofs.size(),
        unproven.isEmpty() ? "" : "; not " + String.join(", ", unproven));
    return unproven.isEmpty();
  }

  private static void print(Findings.Finding finding) {
    System.out.printf(
        "    %s: %s%s%n",
        finding.label(),
        finding.value(),
        finding.kept() ? "" : " (!) in place of " + finding.promise());
  }
}
