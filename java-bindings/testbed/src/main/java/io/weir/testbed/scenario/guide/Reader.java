package io.weir.testbed.scenario.guide;

import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Someone who does what the guide says, section by section. */
final class Reader {
  private static final String TOPIC = "readings";
  private static final long REPLAYED_FROM = 2000;

  /** The testbed's jar is in java-bindings/testbed/target. */
  private final Path project =
      Path.of(System.getProperty("testbed.jar"), "../../../..").toAbsolutePath().normalize();

  private final Page page = new Page(project.resolve("docs/guide.md"));
  private final List<Terminal> dashboard = new ArrayList<>();
  private final List<String> stored = new ArrayList<>();
  private final Bench bench;
  private final Findings findings;

  Reader(Bench bench, Findings findings) {
    this.bench = bench;
    this.findings = findings;
  }

  void follow() {
    page.next("sh");
    runStatements();
    // The test of the manual's snippets compares this one with the program.
    page.next("java");
    consume();
    redeploy();
    // What follows needs Weir's commands.
    if (bench.cluster().side() == Side.STOCK) {
      dashboard.forEach(Terminal::interrupt);
      bench.sql().execute("drop topic " + TOPIC);
      bench.sql().execute("delete database root.factory");
      return;
    }
    scale();
    replay();
    cleanUp(startFromBeginning());
    findings.expect("blocks of the page that were not tried", page.blocksLeft(), 0);
  }

  private void consume() {
    Terminal first = start(page.next("sh").get(0));
    runStatements();
    List<String> shown = page.next("text");
    first.awaitRows(shown.size());
    first.interrupt();
    expectOutput("the first consumer prints what the page shows", first.rows(), shown);
  }

  private void redeploy() {
    runStatements();
    List<String> commands = page.next("sh");
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect("lag while it is away", bench.awaitLag(TOPIC, 1), 1);
      findings.expect(
          "status says unattended",
          bench.await(() -> weir(commands.get(0)).output().contains("unattended")),
          true);
    }
    Terminal next = start(commands.get(1));
    dashboard.add(next);
    List<String> shown = page.next("text");
    expectOutput("so does the redeployed one", next.awaitRows(shown.size()), shown);
  }

  private void scale() {
    dashboard.add(start(page.next("sh").get(0)));
    int before = printed().size();
    int written = runStatements();
    bench.await(() -> printed().size() >= before + written);
    findings.expect("rows that two consumers print", printed().size() - before, written);
    printed().stream().filter(row -> !stored.contains(row)).forEach(stored::add);
    findings.expect("each once", stored.size(), 3 + written);
    findings.expect(
        "owners",
        bench.awaitStatus(TOPIC, Reader::owners, owners -> owners.size() == 2),
        "[worker2, worker3]");
    findings.expect(
        "status shows them", weir(page.next("sh").get(0)).output().contains("worker3"), true);
  }

  private static Set<String> owners(List<Status.Queue> queues) {
    return queues.stream()
        .map(queue -> String.valueOf(queue.owner()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void replay() {
    List<String> before = printed();
    findings.expect("replay exits with", weir(page.next("sh").get(0)).exitCode(), 0);
    List<String> wanted = stored.stream().filter(row -> time(row) >= REPLAYED_FROM).toList();
    bench.await(() -> printed().size() >= before.size() + wanted.size());
    List<String> again = new ArrayList<>(printed());
    before.forEach(again::remove);
    expectRows("the rows from that time on come again", again, wanted);
  }

  private Terminal startFromBeginning() {
    Path settings = bench.node().settingsFile();
    bench.atEnd(() -> settings.toFile().delete());
    try {
      Files.write(settings, page.next("properties"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bench.await(() -> weir("weir settings").output().contains("beginning"));
    Terminal archive = start(page.next("sh").get(0));
    expectRows("a new group gets all rows", archive.awaitRows(stored.size()), stored);
    return archive;
  }

  private void cleanUp(Terminal archive) {
    archive.interrupt();
    dashboard.forEach(Terminal::interrupt);
    findings.expect("unsubscribe exits with", weir(page.next("sh").get(0)).exitCode(), 0);
    runStatements();
    findings.expect(
        "the topic is gone",
        bench.sql().query("show topics").stream().noneMatch(row -> row.containsValue(TOPIC)),
        true);
  }

  private Terminal start(String command) {
    return new Terminal(bench, project.resolve("examples/guide"), command);
  }

  private WeirCommand weir(String command) {
    return WeirCommand.on(bench.node(), command.replaceFirst("^weir ", "").split(" ", -1));
  }

  /** Returns how many there were. */
  private int runStatements() {
    List<String> statements = page.next("sql");
    statements.forEach(line -> bench.sql().execute(line.replaceFirst(";$", "")));
    return statements.size();
  }

  private List<String> printed() {
    return dashboard.stream().flatMap(terminal -> terminal.rows().stream()).toList();
  }

  private void expectOutput(String label, List<String> rows, List<String> shown) {
    stored.addAll(shown);
    expectSame(label, rows, shown);
  }

  /** Devices may come in any order. */
  private void expectRows(String label, List<String> rows, List<String> wanted) {
    expectSame(label, byDevice(rows), byDevice(wanted));
  }

  private void expectSame(String label, Object rows, Object wanted) {
    findings.expect(label, rows.equals(wanted) ? "yes" : rows, "yes");
  }

  private static Object byDevice(List<String> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row.split("\t", -1)[0]));
  }

  private static long time(String row) {
    return Long.parseLong(row.split("\t", -1)[1]);
  }
}
