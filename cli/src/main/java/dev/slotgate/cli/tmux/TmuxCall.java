package dev.slotgate.cli.tmux;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tmux command with its arguments. Flags that are not known here are kept, for tmux to judge. */
record TmuxCall(Syntax syntax, List<Flag> flags, List<String> operands) {
    private static final Set<String> SETTINGS =
            Set.of("set-option", "set-window-option", "set-hook", "set-environment");
    private static final Set<String> WAITING = Set.of(
            "wait-for",
            "run-shell",
            "if-shell",
            "source-file",
            "command-prompt",
            "confirm-before",
            "display-menu",
            "display-panes",
            "display-popup");
    private static final Set<String> QUERIES = Set.of(
            "has-session",
            "display-message",
            "list-commands",
            "list-keys",
            "show-options",
            "show-window-options",
            "show-hooks",
            "start-server");

    record Flag(char letter, @Nullable String value) {}

    static TmuxCall of(String... words) throws TmuxError {
        return parse(List.of(words));
    }

    static TmuxCall parse(List<String> words) throws TmuxError {
        Syntax syntax = Syntax.of(words.get(0));
        Deque<String> rest = new ArrayDeque<>(words.subList(1, words.size()));
        List<Flag> flags = takeFlags(rest, syntax.valueFlags(), "command " + syntax.name());
        return new TmuxCall(syntax, flags, List.copyOf(rest));
    }

    /** As getopt does, up to the first operand. */
    static List<Flag> takeFlags(Deque<String> words, String valueFlags, String owner) throws TmuxError {
        List<Flag> flags = new ArrayList<>();
        while (!words.isEmpty() && words.getFirst().matches("(?s)-.+")) {
            String word = words.removeFirst();
            if (word.equals("--")) {
                break;
            }
            for (int i = 1; i < word.length(); i++) {
                char letter = word.charAt(i);
                if (letter == '-') {
                    throw new TmuxError(owner + ": invalid flag " + word);
                }
                if (valueFlags.indexOf(letter) >= 0) {
                    String value = i + 1 < word.length() ? word.substring(i + 1) : words.pollFirst();
                    if (value == null) {
                        throw new TmuxError(owner + ": -" + letter + " expects an argument");
                    }
                    flags.add(new Flag(letter, value));
                    break;
                }
                flags.add(new Flag(letter, null));
            }
        }
        return flags;
    }

    String name() {
        return syntax.name();
    }

    boolean is(String command) {
        return name().equals(command);
    }

    boolean has(char letter) {
        return flags.stream().anyMatch(flag -> flag.letter() == letter);
    }

    /** The last that was given. */
    Optional<String> value(char letter) {
        return flags.stream()
                .filter(flag -> flag.letter() == letter)
                .reduce((earlier, later) -> later)
                .map(Flag::value);
    }

    TmuxCall without(char letter) {
        return new TmuxCall(
                syntax, flags.stream().filter(flag -> flag.letter() != letter).toList(), operands);
    }

    TmuxCall with(char letter, @Nullable String value) {
        return new TmuxCall(
                syntax,
                Stream.concat(without(letter).flags.stream(), Stream.of(new Flag(letter, value)))
                        .toList(),
                operands);
    }

    /** Empty if the command leaves the choice of a session to tmux. */
    Optional<String> target() {
        Optional<String> named = is("detach-client")
                ? value('s')
                : value('t').or(() -> takesSourcePane() ? value('s') : Optional.empty());
        return named.filter(target -> !target.isEmpty() && !target.startsWith(":") && !target.startsWith("."));
    }

    private boolean takesSourcePane() {
        return name().matches("(break|join|move|swap|link)-(pane|window)");
    }

    /** Whether plain tmux would apply it to every session, present and future. */
    boolean setsForAll() {
        return is("bind-key") || is("unbind-key") || (SETTINGS.contains(name()) && (has('g') || has('s')));
    }

    /** Equal for settings of which a later one replaces an earlier one. */
    TmuxCall withoutValue() {
        return has('a') || operands.isEmpty() ? this : new TmuxCall(syntax, flags, operands.subList(0, 1));
    }

    /** Whether it names both where a pane or window is, and where it goes. */
    boolean hasTwoEnds() {
        return takesSourcePane() && has('t') && without('t').target().isPresent();
    }

    /** Whether it waits for a person, a program or its input, and so may take any time. */
    boolean mayWait() {
        return attaches() || readsStdin() || WAITING.contains(name());
    }

    /** Whether it does no harm in a session that was not meant. */
    boolean onlyAsks() {
        return QUERIES.contains(name());
    }

    boolean attaches() {
        return is("attach-session") || (is("new-session") && !has('d'));
    }

    boolean readsStdin() {
        return (is("source-file") && operands.contains("-"))
                || ((is("split-window") || is("display-message")) && has('I'));
    }

    /** Its words for tmux. What is typed, and the values of variables, pass through {@code secret}, and all else through {@code plain}. */
    List<String> words(UnaryOperator<String> plain, UnaryOperator<String> secret) {
        List<String> words = new ArrayList<>(List.of(name()));
        for (Flag flag : flags) {
            words.add(plain.apply("-" + flag.letter()));
            if (flag.value() != null) {
                words.add((flag.letter() == 'e' ? secret : plain).apply(escaped(flag.value())));
            }
        }
        if (!operands.isEmpty()) {
            words.add("--");
        }
        operands.forEach(operand ->
                words.add((is("send-keys") || is("set-environment") ? secret : plain).apply(escaped(operand))));
        return words;
    }

    /** To tmux, a semicolon at the end of any word ends the command. */
    private static String escaped(String word) {
        return word.endsWith(";") ? word.substring(0, word.length() - 1) + "\\;" : word;
    }
}
