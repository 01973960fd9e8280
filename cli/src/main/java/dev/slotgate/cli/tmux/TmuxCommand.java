package dev.slotgate.cli.tmux;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.run.LaunchFlags;
import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

@Command(
        name = "tmux",
        sortOptions = false,
        customSynopsis = "slotgate tmux [FLAGS OF run] TMUX-ARGUMENTS...",
        description = {
            "Stand in for tmux, with each session in a sandbox of its own.",
            "The flags are those of new-session's launch. Its -c folder is cwd and, if no grant is named, the write grant."
                    + " A link to slotgate named slottmux does the same, with the flags in SLOTGATE_TMUX_FLAGS.%n"
        },
        footer = {
            "%nExample:",
            "  slotgate tmux --user alice new-session -d -s agent -c /srv/agents/workspace/_users/alice"
        })
public final class TmuxCommand implements Callable<Integer> {
    private static final String LINK = "slottmux";
    private static final String FLAGS = "SLOTGATE_TMUX_FLAGS";
    private static final Pattern PIECE =
            Pattern.compile("\\G(?:(\\s+)|'([^']*)'|\"([^\"]*)\"|\\\\(.)|([^\\s'\"\\\\]+))");

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    RequestFlags common = new RequestFlags();

    @Mixin
    LaunchFlags launch = new LaunchFlags();

    @Unmatched
    List<String> words = new ArrayList<>();

    /** The arguments of {@code slotgate} that those of the link stand for. Any others stay as they are. */
    public static String[] fromLink(String[] arguments) {
        if (arguments.length == 0 || !arguments[0].equals(LINK)) {
            return arguments;
        }
        List<String> all = new ArrayList<>(List.of("tmux"));
        all.addAll(split(System.getenv().getOrDefault(FLAGS, "")));
        all.addAll(List.of(arguments).subList(1, arguments.length));
        return all.toArray(String[]::new);
    }

    /** As a shell splits words and removes quotes. Nothing is expanded. */
    static List<String> split(String flags) {
        List<String> words = new ArrayList<>();
        Matcher piece = PIECE.matcher(flags);
        int end = 0;
        for (boolean inWord = false; piece.find(); inWord = piece.group(1) == null) {
            end = piece.end();
            if (piece.group(1) == null) {
                String text = IntStream.rangeClosed(2, piece.groupCount())
                        .mapToObj(piece::group)
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining());
                words.add(inWord ? words.remove(words.size() - 1) + text : text);
            }
        }
        if (end < flags.length()) {
            throw new Fault(FLAGS + " has a quote that is not closed");
        }
        return words;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        CommandLine cli = spec.commandLine();
        Request flagged = launch.addTo(common.request(Kind.LAUNCH, cli), cli).build();
        if (flagged.getTerminal() || flagged.getWithin() != null || flagged.getStdin() != null) {
            throw new ParameterException(cli, "a tmux session takes no --terminal, --within or --stdin");
        }
        try {
            TmuxArguments arguments = TmuxArguments.parse(words);
            HostTmux tmux = HostTmux.find();
            return arguments.version() ? tmux.printVersion() : dispatch(arguments, flagged, new SandboxScripts(tmux));
        } catch (TmuxError e) {
            new ResultPrinter(cli.getErr()).line(String.valueOf(e.getMessage()));
            return ExitCode.FAILED;
        }
    }

    private int dispatch(TmuxArguments arguments, Request flagged, SandboxScripts scripts)
            throws IOException, TmuxError {
        CommandLine cli = spec.commandLine();
        OutputStream stdout = new FileOutputStream(FileDescriptor.out);
        LocalLauncher launcher = LocalLauncher.locate();
        SessionDirectory sessions = new SessionDirectory(launcher, arguments.server(), flagged);
        try (Clients clients = new Clients(launcher, scripts, arguments, cli, stdout)) {
            ResultPrinter err = new ResultPrinter(cli.getErr());
            return new Dispatcher(
                            new NewSession(sessions, SharedState.of(sessions), scripts, clients, arguments, err),
                            stdout)
                    .run();
        }
    }
}
