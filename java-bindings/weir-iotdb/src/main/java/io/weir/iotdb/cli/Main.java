package io.weir.iotdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.support.Clock;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code java -jar weir-iotdb.jar}. */
@Command(
    name = "java -jar weir-iotdb.jar",
    description = "Shows and mends the subscriptions of DataNodes that run with Weir.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    sortSynopsis = false,
    usageHelpWidth = 100,
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:status --check: a warning; check: a warning; settings --check: refused",
      "2:status --check: critical",
      "3:bad arguments, no answer, or the command was refused"
    },
    footer = {
      "",
      "Without --nodes, run it on the DataNode's machine, as its user. It talks through a private",
      "folder in /tmp (on Windows, in LOCALAPPDATA), or in $"
          + RunFolder.VARIABLE
          + " if the DataNode was",
      "started with that variable."
    },
    subcommands = {
      CheckCommand.class,
      StatusCommand.class,
      ExplainCommand.class,
      SettingsCommand.class,
      ReleaseCommand.class,
      AcknowledgeCommand.class,
      ParkedCommand.class,
      RetryCommand.class,
      DiscardCommand.class,
      ReplayCommand.class,
      UnsubscribeCommand.class,
      HelpCommand.class
    })
public final class Main {
  /**
   * What monitoring plugins call unknown, so that a mistyped check is never taken for a verdict.
   */
  static final int FAILED = 3;

  final RunFolder runFolder;
  final Clock clock = Clock.SYSTEM;

  private Main(RunFolder runFolder) {
    this.runFolder = runFolder;
  }

  /** In this machine's zone. */
  ZonedDateTime now() {
    return Instant.ofEpochMilli(clock.wallMs()).atZone(ZoneId.systemDefault());
  }

  public static void main(String[] arguments) {
    System.exit(
        run(
            RunFolder.fromEnvironment(),
            writer(FileDescriptor.out),
            writer(FileDescriptor.err),
            arguments));
  }

  /** Not System.out, which would hide from {@code --watch} that its reader has gone. */
  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), true);
  }

  static int run(RunFolder runFolder, PrintWriter out, PrintWriter err, String... arguments) {
    return new CommandLine(new Main(runFolder))
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setSubcommandsCaseInsensitive(true)
        .setParameterExceptionHandler((e, given) -> misuse(e, given.length == 0, err))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              err.println(
                  e instanceof RefusedException ? e.getMessage() : "The command failed: " + e);
              return FAILED;
            })
        .execute(arguments);
  }

  private static int misuse(ParameterException e, boolean bare, PrintWriter err) {
    if (bare) {
      e.getCommandLine().usage(err);
    } else {
      err.println(e.getMessage());
      UnmatchedArgumentException.printSuggestions(e, err);
      err.println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    }
    return FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Weir " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
