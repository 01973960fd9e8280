package dev.slotgate.cli.tmux;

import dev.slotgate.schemas.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What runs in a session's sandbox. A script's own arguments are only there for the identity rules to see. */
record SandboxScripts(HostTmux tmux) {
    /** The index of the first of those arguments in a command. */
    static final int WITNESSES = 4;

    private static final String SOCKET = "/tmp/.tmux-socket";
    private static final String CONFIG = "/tmp/.tmux.conf";

    /** The audit trail has a command's text but not the values of its variables, so what is typed goes in those. */
    record Script(String text, Map<String, String> env, boolean mayWait) {
        List<String> command(List<String> witnesses) {
            return Stream.concat(Stream.of("/bin/sh", "-c", text, "slottmux"), witnesses.stream())
                    .toList();
        }
    }

    /**
     * When the server has gone, its panes' programs get two seconds to act on the hangup. The three processes that are
     * always there are PID 1, the spawner and this shell.
     */
    Script server(Optional<String> config) {
        String start = config.isEmpty()
                ? "%s -D -S %s".formatted(tmux.program(), SOCKET)
                : "printf %%s \"$SLOTTMUX_CONFIG\" >%3$s; env -u SLOTTMUX_CONFIG %1$s -D -S %2$s -f %3$s"
                        .formatted(tmux.program(), SOCKET, CONFIG);
        String end =
                "; code=$?; n=40; while set -- /proc/[0-9]*; [ $# -gt 3 ] && [ $((n -= 1)) -gt 0 ]; do sleep 0.05; done; exit $code";
        return new Script(
                start + end, config.map(text -> Map.of("SLOTTMUX_CONFIG", text)).orElse(Map.of()), true);
    }

    Script client(List<String> flags, List<TmuxCall> calls) {
        Map<String, String> env = new TreeMap<>();
        return new Script(
                "exec " + line(flags, calls, env),
                env,
                flags.contains("-C") || calls.stream().anyMatch(TmuxCall::mayWait));
    }

    /** It waits for the server, which stays until this client has left, and from then on only while it has a session. */
    Script firstClient(List<TmuxCall> settings, List<String> flags, List<TmuxCall> calls) throws TmuxError {
        Map<String, String> env = new TreeMap<>();
        String stay = line(List.of(), List.of(exitWhenEmpty(false)), env);
        String leave = line(List.of(), List.of(exitWhenEmpty(true)), env);
        String text =
                "leave() { %s 2>/dev/null; }; trap leave EXIT; trap 'exit 1' HUP TERM; until %s 2>/dev/null; do sleep 0.01; done; "
                                .formatted(leave, stay)
                        + (settings.isEmpty() ? "" : line(List.of(), settings, env) + " && ")
                        + line(flags, calls, env);
        return new Script(text, env, true);
    }

    static TmuxCall exitWhenEmpty(boolean on) throws TmuxError {
        return TmuxCall.of("set-option", "-s", "exit-empty", on ? "on" : "off");
    }

    /** With -N, no client starts a server of its own. */
    private String line(List<String> flags, List<TmuxCall> calls, Map<String, String> env) {
        UnaryOperator<String> inVariable = word -> {
            String name = "SLOTTMUX_" + env.size();
            env.put(name, word);
            return "\"$" + name + "\"";
        };
        List<String> words = new ArrayList<>(List.of(tmux.program().toString(), "-N", "-S", SOCKET));
        flags.forEach(flag -> words.add(quote(flag)));
        words.add(calls.stream()
                .map(call -> String.join(" ", call.words(SandboxScripts::quote, inVariable)))
                .collect(Collectors.joining(" \\; ")));
        return String.join(" ", words);
    }

    /** Not {@link Shell#quote}, whose form for control characters a plain sh lacks. */
    private static String quote(String word) {
        return Shell.quote(word).equals(word) ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
