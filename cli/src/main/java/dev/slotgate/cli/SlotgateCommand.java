package dev.slotgate.cli;

import dev.slotgate.cli.audit.AuditCommand;
import dev.slotgate.cli.browser.PublishCommand;
import dev.slotgate.cli.browser.ScopeCommand;
import dev.slotgate.cli.clients.ClientConfigCommand;
import dev.slotgate.cli.clients.SchemaCommand;
import dev.slotgate.cli.demo.DemoCommand;
import dev.slotgate.cli.doctor.DoctorCommand;
import dev.slotgate.cli.hosts.HostsCommand;
import dev.slotgate.cli.keys.GatewayCommand;
import dev.slotgate.cli.keys.KeygenCommand;
import dev.slotgate.cli.keys.TokenCommand;
import dev.slotgate.cli.policy.PolicyCommand;
import dev.slotgate.cli.prepare.PrepareCommand;
import dev.slotgate.cli.run.CancelCommand;
import dev.slotgate.cli.run.ExecCommand;
import dev.slotgate.cli.run.ExplainCommand;
import dev.slotgate.cli.run.LogsCommand;
import dev.slotgate.cli.run.RunCommand;
import dev.slotgate.cli.send.SendCommand;
import dev.slotgate.cli.terminal.AttachCommand;
import dev.slotgate.cli.terminal.CaptureCommand;
import dev.slotgate.cli.terminal.KeysCommand;
import dev.slotgate.cli.terminal.PsCommand;
import dev.slotgate.cli.tmux.TmuxCommand;
import dev.slotgate.cli.up.UpCommand;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Version;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The root command. A subcommand prints through its {@link CommandLine}'s writers, which are UTF-8 under any locale,
 * and fails by throwing a {@link Fault} (exit 125) or a {@link ParameterException} (exit 2).
 */
@Command(
        name = "slotgate",
        description = "Runs agent steps in a kernel sandbox, and explains every denial.",
        footer = {"%nExample:", "  slotgate run -- python3 step.py"})
public final class SlotgateCommand {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            DemoCommand.class,
            RunCommand.class,
            ExecCommand.class,
            TmuxCommand.class,
            UpCommand.class,
            SendCommand.class,
            PrepareCommand.class,
            ExplainCommand.class,
            CancelCommand.class,
            LogsCommand.class,
            PsCommand.class,
            AttachCommand.class,
            KeysCommand.class,
            CaptureCommand.class,
            ScopeCommand.class,
            PublishCommand.class,
            AuditCommand.class,
            PolicyCommand.class,
            DoctorCommand.class,
            HostsCommand.class,
            TokenCommand.class,
            GatewayCommand.class,
            KeygenCommand.class,
            ClientConfigCommand.class,
            SchemaCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    public static void main(String[] args) {
        PrintWriter out = StandardStreams.out();
        PrintWriter err = StandardStreams.err();
        int exit;
        try {
            String[] words = TmuxCommand.fromLink(Arguments.exact(args));
            exit = commandLine(words).setOut(out).setErr(err).execute(words);
        } catch (Arguments.NotUtf8Exception | Fault e) {
            err.println("slotgate: " + e.getMessage());
            exit = ExitCode.USAGE;
        }
        out.flush();
        err.flush();
        System.exit(exit);
    }

    /** A parser for these arguments. Reflecting on a subcommand takes time, so a named one is loaded alone. */
    public static CommandLine commandLine(String... args) {
        List<Class<?>> named = SUBCOMMANDS.stream()
                .filter(type -> args.length > 0
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        CommandLine root = new CommandLine(new SlotgateCommand());
        root.getCommandSpec().version("slotgate " + Version.CURRENT);
        (named.isEmpty() ? SUBCOMMANDS : named).forEach(root::addSubcommand);
        CommandLine run = root.getSubcommands().get("run");
        if (run != null) {
            run.setStopAtPositional(true);
        }
        CommandLine tmux = root.getSubcommands().get("tmux");
        if (tmux != null) {
            tmux.setStopAtUnmatched(true);
        }
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(SlotgateCommand::usageError)
                .setExecutionExceptionHandler(SlotgateCommand::fault);
    }

    private static int usageError(ParameterException error, String[] args) {
        CommandLine command = error.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("slotgate: " + Text.printable(String.valueOf(error.getMessage())));
        if (args.length == 0) {
            command.usage(err);
        } else {
            UnmatchedArgumentException.printSuggestions(error, err);
            err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCode.USAGE;
    }

    private static int fault(Exception error, CommandLine command, ParseResult parsed) {
        PrintWriter err = command.getErr();
        String message = error instanceof Fault ? String.valueOf(error.getMessage()) : Fault.describe(error);
        Arrays.stream(("slotgate: " + message).split("\n")).map(Text::printable).forEach(err::println);
        if (System.getenv("SLOTGATE_DEBUG") != null) {
            error.printStackTrace(err);
        }
        return ExitCode.FAULT;
    }
}
