package io.weir.iotdb.weave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.Test;

class WeaveTest {
  private static final String COUNTER = "io.weir.iotdb.weave.WeaveTest$Counter";
  private static final String OTHER = "io.weir.iotdb.weave.WeaveTest$Other";

  private final ClassLoader loader = getClass().getClassLoader();
  private final Weave weave = new Weave(loader);
  private final List<ClassFileTransformer> installed = new ArrayList<>();

  /** The class to be changed. */
  public static class Counter {
    private int total;

    private int add(int amount) {
      return total += amount;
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

  public static class WrongArgument {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String amount) {}
  }

  private View instantiate(byte[] bytes) throws ReflectiveOperationException {
    return (View)
        new ClassLoader(loader) {
          final Class<?> changed = defineClass(COUNTER, bytes, 0, bytes.length);
        }.changed.getConstructor().newInstance();
  }

  private Instrumentation jvm(Class<?>... loaded) {
    return (Instrumentation)
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Instrumentation.class},
            (proxy, method, arguments) ->
                method.getName().equals("addTransformer")
                    ? installed.add((ClassFileTransformer) arguments[0])
                    : loaded);
  }

  private static void assertMismatch(String expected, Runnable step) {
    String message = assertThrows(HostMismatchException.class, step::run).getMessage();
    assertTrue(message.contains(expected), message);
  }

  @Test
  void aViewReachesPrivateMembers() throws Exception {
    weave.on(COUNTER).implement(View.class);
    View counter = instantiate(weave.rewrite().get(COUNTER));
    assertEquals(5, counter.callPrivate(5));
    assertEquals(8, counter.addLengthOf("abc"));
    assertEquals(8, counter.read());
  }

  @Test
  void adviceAndCallFiltersTakeEffect() throws Exception {
    weave
        .on(COUNTER)
        .implement(View.class)
        .advise("add", 1, Doubling.class)
        .filterCall("addLengthOf", 1, "length", Doubling.class, "plusHundred");
    assertEquals(206, instantiate(weave.rewrite().get(COUNTER)).addLengthOf("abc"));
  }

  @Test
  void staticMembersAreReached() {
    assertEquals(
        101, weave.on(Doubling.class.getName()).staticMethod("plusHundred", 2).call(1, null));
  }

  @Test
  void eachMissingSeamIsNamed() {
    Seams counter = weave.on(COUNTER);
    assertMismatch("no class no.Such", () -> weave.on("no.Such"));
    assertMismatch("add with 2 parameters", () -> counter.advise("add", 2, Doubling.class));
    assertMismatch("subtract", () -> counter.implement(Missing.class));
    assertMismatch("no field total that fits", () -> counter.implement(WrongType.class));
    assertMismatch("add to override", () -> counter.requireOverridable("add", "(I)I"));
  }

  @Test
  void aFilterNeedsItsCall() {
    weave.on(COUNTER).filterCall("addLengthOf", 1, "size", Doubling.class, "plusHundred");
    assertMismatch("does not call size", weave::rewrite);
  }

  @Test
  void oneSeamThatDoesNotFitChangesNothing() {
    weave.on(OTHER).implement(Cloneable.class);
    weave.on(COUNTER).advise("add", 1, WrongArgument.class);
    assertMismatch(COUNTER, () -> weave.install(jvm()));
    assertEquals(Collections.emptyList(), installed);
  }

  @Test
  void aClassThatIsLoadedAlreadyChangesNothing() {
    weave.on(COUNTER).implement(View.class);
    assertMismatch("was loaded before", () -> weave.install(jvm(Counter.class)));
    assertEquals(Collections.emptyList(), installed);
  }

  @Test
  void anEarlierAgentsChangesAreKept() throws Exception {
    Weave earlier = new Weave(loader);
    earlier.on(COUNTER).advise("add", 1, Doubling.class);
    weave.on(COUNTER).implement(View.class);
    weave.install(jvm());
    byte[] both =
        installed
            .get(0)
            .transform(
                loader, COUNTER.replace('.', '/'), null, null, earlier.rewrite().get(COUNTER));
    assertEquals(10, instantiate(both).callPrivate(5));
  }
}
