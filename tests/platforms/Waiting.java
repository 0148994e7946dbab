import java.io.IOException;

/** Keeps a JVM and its agent running until its input ends. */
public final class Waiting {
  private Waiting() {}

  public static void main(String[] arguments) throws IOException {
    System.in.read();
  }
}
