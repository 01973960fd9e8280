package dev.slotgate.cli.tmux;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * A whole tmux command line.
 *
 * @param server what {@code -L} or {@code -S} names, or empty; each has sessions of its own
 * @param clientFlags those that the confined client gets too
 */
record TmuxArguments(
        boolean version,
        boolean control,
        String server,
        Optional<String> config,
        List<String> clientFlags,
        List<TmuxCall> calls) {

    static TmuxArguments parse(List<String> arguments) throws TmuxError {
        Deque<String> words = new ArrayDeque<>(arguments);
        boolean version = false;
        boolean control = false;
        String server = "";
        Optional<String> config = Optional.empty();
        List<String> clientFlags = new ArrayList<>();
        for (TmuxCall.Flag flag : TmuxCall.takeFlags(words, "cfLST", "tmux")) {
            String value = requireNonNullElse(flag.value(), "");
            switch (flag.letter()) {
                case 'V' -> version = true;
                case 'L' -> server = value.equals("default") ? "" : value;
                case 'S' -> server = Path.of(value).toAbsolutePath().normalize().toString();
                case 'f' -> config = Optional.of(value);
                case '2', 'u', 'T' -> clientFlags.add("-" + flag.letter() + value);
                case 'l', 'N', 'q' -> {}
                case 'C' -> {
                    if (control) {
                        throw TmuxError.unsupported("-CC", "use -C, which needs no terminal");
                    }
                    control = true;
                }
                default ->
                    throw TmuxError.unsupported(
                            "the flag -" + flag.letter(), "it takes -2, -C, -f, -L, -S, -T, -u and -V");
            }
        }
        return new TmuxArguments(version, control, server, config, clientFlags, calls(words));
    }

    private static List<TmuxCall> calls(Collection<String> words) throws TmuxError {
        List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
        for (String word : words) {
            List<String> current = commands.get(commands.size() - 1);
            if (word.endsWith("\\;")) {
                current.add(word.substring(0, word.length() - 2) + ";");
            } else if (word.endsWith(";")) {
                if (word.length() > 1) {
                    current.add(word.substring(0, word.length() - 1));
                }
                commands.add(new ArrayList<>());
            } else {
                current.add(word);
            }
        }
        List<TmuxCall> calls = new ArrayList<>();
        for (List<String> command : commands) {
            if (!command.isEmpty()) {
                calls.add(supported(TmuxCall.parse(command)));
            }
        }
        return calls.isEmpty() ? List.of(TmuxCall.of("new-session")) : calls;
    }

    private static TmuxCall supported(TmuxCall call) throws TmuxError {
        return switch (call.name()) {
            case "rename-session" ->
                throw TmuxError.unsupported(call.name(), "a session's name is a label of its launch");
            case "switch-client", "server-access", "choose-buffer", "lock-server" ->
                throw TmuxError.unsupported(call.name(), "each session has a server and a sandbox of its own");
            default -> {
                if (call.is("new-session") && call.has('t')) {
                    throw TmuxError.unsupported("session groups", "each session has a server and a sandbox of its own");
                }
                yield call;
            }
        };
    }
}
