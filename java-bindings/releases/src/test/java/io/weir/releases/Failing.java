package io.weir.releases;

import net.bytebuddy.asm.Advice;

/** Hooks and advice that always fail. */
public final class Failing {
  private Failing() {}

  @SuppressWarnings("DoNotCallSuggester") // The woven code is to call it.
  public static long hook(long result, Object self) {
    throw new NoSuchFieldError("a fault of the agent's");
  }

  static final class Gate {
    private Gate() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static boolean enter() {
      return hook(0, null) > 0;
    }
  }

  static final class BothEnds {
    private BothEnds() {}

    @Advice.OnMethodEnter
    static void enter() {
      hook(0, null);
    }

    @Advice.OnMethodExit
    static void exit() {
      hook(0, null);
    }
  }
}
