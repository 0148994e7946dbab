package io.weir.iotdb.weave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeaveTest {
  private static final String COUNTER = "io.weir.iotdb.weave.WeaveTest$Counter";
  private static final String OTHER = "io.weir.iotdb.weave.WeaveTest$Other";

  private final ClassLoader loader = getClass().getClassLoader();
  private final HookFailures failures = new HookFailures();
  private final Set<String> loaded = new HashSet<>();
  private final List<ClassFileTransformer> installed = new ArrayList<>();

  /** The class to be changed. */
  public static class Counter {
    private int total;

    private int add(int amount) {
      return total += amount;
    }

    @SuppressWarnings("UnusedMethod") // A view calls it.
    private static int twice(int amount) {
      return 2 * amount;
    }

    public long addLengthOf(String text) {
      return add(text.length());
    }
  }

  public static class Other {}

  public interface View {
    @Reads("total")
    long read();

    @Calls("add")
    int callPrivate(int amount);

    long addLengthOf(Object text);

    @Calls("twice")
    int callStatic(int amount);
  }

  public interface Resettable {
    @Writes("total")
    void reset(int total);
  }

  public interface WrongType {
    @Reads("total")
    String read();
  }

  public interface Missing {
    void subtract(int amount);
  }

  public static class Doubling {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) int amount) {
      amount *= 2;
    }

    public static int plusHundred(int length, Object self) {
      return length + 100;
    }
  }

  public static class Adding {
    private final int amount;

    Adding(int amount) {
      this.amount = amount;
    }

    public int plusTotal(int length, View self) {
      return length + amount + (int) self.read();
    }

    public static int ofOther(int length, String self) {
      return length;
    }
  }

  public static class WrongArgument {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String amount) {}
  }

  /** Each of these fails, with an Error so that no narrower catch would do. */
  @SuppressWarnings("DoNotCallSuggester") // The woven code is to call it.
  public static class Failing {
    public static int fail() {
      throw new NoSuchMethodError("a fault of the agent's");
    }

    public static int hook(int length, Object self) {
      return fail();
    }

    static class BothEnds {
      @Advice.OnMethodEnter
      static String enter() {
        return "" + fail();
      }

      @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = IllegalStateException.class)
      static void exit(@Advice.Enter String entered) {
        fail();
      }
    }

    static class SkipUnlessTrue {
      @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
      static boolean enter() {
        return fail() > 0;
      }
    }

    static class SkipOnNull {
      @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
      static String enter() {
        return "" + fail();
      }

      @Advice.OnMethodExit(onThrowable = Throwable.class)
      static void exit(@Advice.Enter String entered) {}
    }

    static class SkipOnTrue {
      @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
      static boolean enter() {
        return fail() > 0;
      }
    }

    static class AfterTheBodyRan {
      @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
      static boolean enter() {
        return true;
      }

      @Advice.OnMethodExit
      static void exit() {
        fail();
      }
    }

    static class Repeat {
      @Advice.OnMethodExit(repeatOn = Advice.OnNonDefaultValue.class)
      static boolean exit() {
        return fail() > 0;
      }
    }

    static class Result {
      @Advice.OnMethodExit
      static void exit(@Advice.Return(readOnly = false) long result) {
        result += fail();
      }
    }
  }

  static class Refusing {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String text) {
      if (text.length() > 3) {
        throw new Refusal("too long");
      }
      Failing.fail();
    }
  }

  static class RepeatUnlessTrue {
    @Advice.OnMethodExit(repeatOn = Advice.OnDefaultValue.class)
    static boolean exit() {
      return true;
    }
  }

  @BeforeEach
  void countFailures() {
    failures.install();
  }

  private View instantiate(byte[] bytes) throws ReflectiveOperationException {
    return (View)
        new ClassLoader(loader) {
          final Class<?> changed = defineClass(COUNTER, bytes, 0, bytes.length);
        }.changed.getConstructor().newInstance();
  }

  public interface Tagged {
    @Keeps("tag")
    long tag();

    @Keeps("tag")
    void tag(long value);
  }

  private static Part part(String name, Consumer<Weave> seams, String... needs) {
    return new Part(name, needs) {

      @Override
      public Optional<String> unneeded(HostClasses host) {
        return name.equals("unneeded") ? Optional.of("no such fault") : Optional.empty();
      }

      @Override
      public void describe(Weave weave) {
        seams.accept(weave);
      }
    };
  }

  private Plan plan(Part... parts) {
    return new Plan(
        new HostClasses(loader),
        Arrays.asList(parts),
        part -> part.name().equals("vetoed") ? Optional.of("not wanted") : Optional.empty(),
        part -> Optional.empty(),
        () -> loaded);
  }

  private Plan plan(Consumer<Weave> seams) {
    return plan(part("only", seams));
  }

  private View counter(Plan plan) throws ReflectiveOperationException {
    return instantiate(plan.classFiles().get(COUNTER));
  }

  private static String states(Plan plan) {
    return plan.reports().stream()
        .map(part -> part.state().name())
        .collect(Collectors.joining(" "));
  }

  private void install(Plan plan) {
    plan.install(
        (Instrumentation)
            Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Instrumentation.class},
                (proxy, method, arguments) -> installed.add((ClassFileTransformer) arguments[0])));
  }

  private static void assertMisfits(Plan plan, String... expected) {
    List<String> misfits = plan.reports().get(0).misfits();
    assertEquals(expected.length, misfits.size(), misfits.toString());
    for (int i = 0; i < expected.length; i++) {
      assertTrue(misfits.get(i).contains(expected[i]), misfits.get(i));
    }
    assertEquals("OFF", states(plan));
    assertEquals(Collections.emptyMap(), plan.classFiles());
  }

  @Test
  void aViewReachesPrivateMembers() throws Exception {
    View counter = counter(plan(weave -> weave.on(COUNTER).implement(View.class)));
    assertEquals(5, counter.callPrivate(5));
    assertEquals(8, counter.addLengthOf("abc"));
    assertEquals(8, counter.read());
    assertEquals(6, counter.callStatic(3));
  }

  @Test
  void aViewKeepsAFieldOfItsOwn() throws Exception {
    Tagged counter =
        (Tagged)
            counter(plan(weave -> weave.on(COUNTER).implement(View.class).implement(Tagged.class)));
    counter.tag(7);
    assertEquals(7, counter.tag());
  }

  @Test
  void aViewSetsAPrivateField() throws Exception {
    View counter =
        counter(plan(weave -> weave.on(COUNTER).implement(View.class).implement(Resettable.class)));
    ((Resettable) counter).reset(7);
    assertEquals(9, counter.callPrivate(2));
  }

  @Test
  void adviceAndCallFiltersTakeEffect() throws Exception {
    Plan plan =
        plan(
            weave ->
                weave
                    .on(COUNTER)
                    .implement(View.class)
                    .advise("add", 1, Doubling.class)
                    .filterCall("addLengthOf", 1, "length", Doubling.class, "plusHundred"));
    assertEquals(206, counter(plan).addLengthOf("abc"));
  }

  @Test
  void aHookIsCalledOnTheWiredObjectWithAViewOfItsHost() throws Exception {
    Plan plan =
        plan(
            weave -> {
              weave.wire(new Adding(100));
              weave
                  .on(COUNTER)
                  .implement(View.class)
                  .filterCall("addLengthOf", 1, "length", Adding.class, "plusTotal");
            });
    install(plan);
    View counter = counter(plan);
    assertEquals(103, counter.addLengthOf("abc"));
    assertEquals(309, counter.addLengthOf("abc"));
  }

  @Test
  void aHookThatTakesAnotherClassIsAMisfit() {
    assertMisfits(
        plan(
            weave ->
                weave.on(COUNTER).filterCall("addLengthOf", 1, "length", Adding.class, "ofOther")),
        "ofOther that take");
  }

  @Test
  void aHostsCallsAreFound() {
    HostClasses host = new HostClasses(loader);
    assertTrue(host.calls(COUNTER, "addLengthOf", "length"));
    assertFalse(host.calls(COUNTER, "add", "length"));
  }

  @Test
  void everySeamThatDoesNotFitIsNamedAndNoneThatFitsIsApplied() {
    Plan plan =
        plan(
            weave -> {
              weave.on(OTHER).implement(Cloneable.class);
              weave.on("no.Such").implement(View.class);
              weave
                  .on(COUNTER)
                  .advise("add", 2, Doubling.class)
                  .implement(Missing.class)
                  .implement(WrongType.class)
                  .requireOverridable("add", "(I)I")
                  .advise("add", 1, WrongArgument.class)
                  .filterCall("addLengthOf", 1, "size", Doubling.class, "plusHundred");
            });
    assertMisfits(
        plan,
        "no.Such is missing",
        "add with 2 parameters",
        "subtract",
        "no field total that fits",
        "add to override",
        "does not fit",
        "does not call size");
  }

  @Test
  void aClassThatIsLoadedAlreadyIsAMisfit() {
    loaded.add(COUNTER);
    assertMisfits(plan(weave -> weave.on(COUNTER).implement(View.class)), "was loaded before");
  }

  @Test
  void aPartDropsOutWithThoseThatNeedItAndNoOthers() throws Exception {
    List<String> prepared = new ArrayList<>();
    Consumer<Weave> doubling =
        weave -> {
          weave.on(COUNTER).advise("add", 1, Doubling.class);
          weave.prepare(() -> prepared.add("doubling"));
        };
    Plan plan =
        plan(
            part("misfit", doubling.andThen(weave -> weave.on(COUNTER).implement(Missing.class))),
            part("needs the misfit", doubling, "misfit"),
            part("vetoed", doubling),
            part("needs the vetoed", doubling, "vetoed"),
            part(
                "throws",
                doubling.andThen(
                    weave -> {
                      throw new NoClassDefFoundError();
                    })),
            part("unneeded", doubling),
            part(
                "view",
                weave -> {
                  weave.on(COUNTER).implement(View.class);
                  weave.prepare(() -> prepared.add("view"));
                },
                "unneeded"));
    assertEquals("OFF OFF OFF OFF OFF NOT_NEEDED ON", states(plan));
    assertEquals("it needs misfit, which is off", plan.reports().get(1).reason());
    assertEquals(5, counter(plan).callPrivate(5));
    assertEquals(Collections.emptyList(), prepared);
    install(plan);
    assertEquals(Collections.singletonList("view"), prepared);
  }

  @Test
  void aSeamThatTwoPartsShareIsWovenOnce() throws Exception {
    Consumer<Weave> seams =
        weave -> weave.on(COUNTER).implement(View.class).advise("add", 1, Doubling.class);
    assertEquals(10, counter(plan(part("a", seams), part("b", seams))).callPrivate(5));
  }

  @Test
  void anEarlierAgentsChangesAreKept() throws Exception {
    Plan earlier = plan(weave -> weave.on(COUNTER).advise("add", 1, Doubling.class));
    install(plan(weave -> weave.on(COUNTER).implement(View.class)));
    byte[] both =
        installed
            .get(0)
            .transform(
                loader, COUNTER.replace('.', '/'), null, null, earlier.classFiles().get(COUNTER));
    assertEquals(10, instantiate(both).callPrivate(5));
  }

  private View counterWith(Consumer<Seams> seams) throws ReflectiveOperationException {
    Plan plan = plan(weave -> seams.accept(weave.on(COUNTER).implement(View.class)));
    assertEquals(Collections.emptyList(), plan.reports().get(0).misfits());
    return counter(plan);
  }

  private long failures() {
    return failures.all().stream().mapToLong(HookFailures.Failure::count).sum();
  }

  /** The body runs once a call, its result and its exception pass, and each failure is counted. */
  private void assertGoesOnAsStock(View counter, long failuresInEachCall) {
    long before = failures();
    assertEquals(3, counter.addLengthOf("abc"));
    assertEquals(5, counter.addLengthOf("de"));
    assertEquals(2 * failuresInEachCall, failures() - before);
    assertThrows(NullPointerException.class, () -> counter.addLengthOf(null));
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Failing.SkipUnlessTrue.class,
        Failing.SkipOnNull.class,
        Failing.SkipOnTrue.class,
        Failing.AfterTheBodyRan.class,
        Failing.Repeat.class,
        Failing.Result.class
      })
  void theHostGoesOnWhenAnAdviceFails(Class<?> advice) throws Exception {
    assertGoesOnAsStock(counterWith(seams -> seams.advise("addLengthOf", 1, advice)), 1);
  }

  @Test
  void theHostGoesOnWhenBothEndsFailWhateverTheyAskToSuppress() throws Exception {
    assertGoesOnAsStock(
        counterWith(seams -> seams.advise("addLengthOf", 1, Failing.BothEnds.class)), 2);
  }

  @Test
  void theHostsBodyRunsWhenItsReplacementFails() throws Exception {
    assertGoesOnAsStock(
        counterWith(seams -> seams.replace("addLengthOf", 1, Failing.Result.class)), 1);
  }

  @Test
  void aFilterThatFailsLeavesTheHostsResult() throws Exception {
    assertGoesOnAsStock(
        counterWith(seams -> seams.filterCall("addLengthOf", 1, "length", Failing.class, "hook")),
        1);
    assertTrue(
        failures.all().stream()
            .anyMatch(
                failure ->
                    failure
                            .place()
                            .equals("WeaveTest.Failing.hook in WeaveTest$Counter.addLengthOf")
                        && failure.firstCause().endsWith("a fault of the agent's")));
  }

  @Test
  void adviceThatFailsInsideOtherAdviceIsCaughtToo() throws Exception {
    assertGoesOnAsStock(
        counterWith(
            seams ->
                seams
                    .advise("addLengthOf", 1, Failing.BothEnds.class)
                    .advise("addLengthOf", 1, Failing.SkipOnTrue.class)
                    .replace("addLengthOf", 1, Failing.Result.class)),
        4);
  }

  @Test
  void aRefusalGetsOutOnlyWhereItIsDeclared() throws Exception {
    View declared = counterWith(seams -> seams.adviseRefusing("addLengthOf", 1, Refusing.class));
    long before = failures();
    assertEquals(
        "too long", assertThrows(Refusal.class, () -> declared.addLengthOf("abcd")).getMessage());
    assertEquals(before, failures());
    assertGoesOnAsStock(declared, 1);

    View undeclared = counterWith(seams -> seams.advise("addLengthOf", 1, Refusing.class));
    before = failures();
    assertEquals(4, undeclared.addLengthOf("abcd"));
    assertEquals(before + 1, failures());
  }

  @Test
  void adviceThatWouldRepeatOnFailureIsNotWoven() {
    assertMisfits(
        plan(weave -> weave.on(COUNTER).advise("add", 1, RepeatUnlessTrue.class)), "for ever");
  }
}
