package io.weir.iotdb;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.weir.iotdb.host.Parts;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Wired;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between the agent's packages point one way, and each part is handed what it uses. */
class ArchitectureTest {
  private static final String COMMAND_LINE = "io.weir.iotdb.cli";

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

  @Test
  void onlyTheClockReadsTheTime() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Clock.class)
        .and()
        .resideOutsideOfPackage(COMMAND_LINE)
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the time is read",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            "java.lang.System.(nanoTime|currentTimeMillis).*|java.time.*\\.now\\(.*")))
        .check(AGENT);
  }

  @Test
  void onlyStartUpAndTheCommandLineChooseTheClock() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Clock.class, Parts.class)
        .and()
        .resideOutsideOfPackage(COMMAND_LINE)
        .should()
        .accessField(Clock.class, "SYSTEM")
        .check(AGENT);
  }

  @Test
  void noStaticFieldHoldsStateButTheOneWayIn() {
    noFields()
        .that(DescribedPredicate.describe("can change", ArchitectureTest::canChange))
        .and()
        .areNotDeclaredIn(Wired.class)
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage(COMMAND_LINE)
        .should()
        .beStatic()
        .check(AGENT);
  }

  private static boolean canChange(JavaField field) {
    JavaClass type = field.getRawType();
    return !isFinal(field)
        || (Stream.of(Map.class, Collection.class, ThreadLocal.class).anyMatch(type::isAssignableTo)
            && !type.isEquivalentTo(EnumSet.class))
        || type.getPackageName().startsWith("java.util.concurrent")
        || (type.getPackageName().startsWith("io.weir.")
            && !type.getFields().stream().allMatch(ArchitectureTest::isFinal));
  }

  private static boolean isFinal(JavaField field) {
    return field.getModifiers().contains(JavaModifier.FINAL);
  }

  @Test
  void onlyAdviceTakesTheStaticWayIn() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.weir.iotdb.weave")
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "code other than advice asks Wired",
                access ->
                    access.getTargetOwner().isEquivalentTo(Wired.class)
                        && !isAdvice(access.getOrigin())))
        .check(AGENT);
  }

  private static boolean isAdvice(JavaCodeUnit method) {
    return method.isAnnotatedWith(Advice.OnMethodEnter.class)
        || method.isAnnotatedWith(Advice.OnMethodExit.class);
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
