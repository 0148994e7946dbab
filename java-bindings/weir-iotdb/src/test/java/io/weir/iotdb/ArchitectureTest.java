package io.weir.iotdb;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between the agent's packages point one way. */
class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.weir.iotdb");

  @Test
  void noPackagesImportEachOtherInACircle() {
    slices().matching("io.weir.(**)").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void onlyTheHostsSideNamesIotdb() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.weir.iotdb.host..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache..")
        .check(AGENT);
  }

  @Test
  void onlyStartUpAndTheCommandLineReachTheHostsSide() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.weir.iotdb", "io.weir.iotdb.cli", "io.weir.iotdb.host..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.weir.iotdb.host..")
        .check(AGENT);
  }

  /** Otherwise a repair, or one of the brokers, could not drop out alone. */
  @ParameterizedTest
  @CsvSource({"repairs,repairs", "pipe,pipe", "backfill,backfill", "consensus,(repairs|backfill)"})
  void onlyTheTableOfPartsKnowsEveryPart(String part, String friend) {
    String host = "io.weir.iotdb.host";
    noClasses()
        .that()
        .resideOutsideOfPackages(host, host + "." + part, host + "." + friend)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(host + "." + part)
        .check(AGENT);
  }
}
