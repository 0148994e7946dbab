package io.weir.testbed.scenario.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Findings;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ProofTest {
  @Test
  void eachRepairOfTheHostHasOneProof() {
    assumeTrue(Host.isAtLeast2012());
    List<String> repairs = repairsOfAnyHost();
    List<String> made =
        check(Cluster.agentOptions(Setup.PLAIN)).json(Status.Report.class).parts().stream()
            .filter(part -> part.state().equals("on"))
            .map(Status.Part::name)
            .filter(repairs::contains)
            .sorted()
            .toList();
    assertEquals(made, Proof.ALL.stream().map(Proof::repair).sorted().toList());
  }

  @Test
  void eachProofNamesAScenario() {
    List<String> scenarios = Catalog.all().stream().map(Catalog.Entry::name).toList();
    assertEquals(
        List.of(),
        Proof.ALL.stream().filter(proof -> !scenarios.contains(proof.scenario())).toList());
  }

  @Test
  void onlyTheNamedPromiseProves() {
    Proof proof = new Proof("a-repair", "a-scenario", "rows repeated");
    Findings findings = new Findings();
    findings.expect("error", "IllegalStateException", null);
    findings.expect("status --check", 1, 0);
    findings.expect("rows repeated", 0, 0);
    assertFalse(proof.isShownBy(findings));
    findings.expect("rows repeated", 20, 0);
    assertTrue(proof.isShownBy(findings));
  }

  /** The agent lists them when it refuses a name. */
  private static List<String> repairsOfAnyHost() {
    String refusal = check("repairs=-unknown").output();
    Matcher list = Pattern.compile("the repairs are (.+)").matcher(refusal);
    assertTrue(list.find(), refusal);
    return List.of(list.group(1).split(", ", -1));
  }

  private static WeirCommand check(String options) {
    return WeirCommand.run("check", Host.lib().toString(), "--json", "--options=" + options);
  }
}
