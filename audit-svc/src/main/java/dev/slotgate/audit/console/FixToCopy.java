package dev.slotgate.audit.console;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A denial's fix, with the part to copy apart from the words around it, which a shell must not get. */
public record FixToCopy(String before, String toCopy, String after) {
    /** Only at the start: later in a fix, a step's own file name could pose as these words. */
    private static final Pattern COMMAND = Pattern.compile(
            "((?:on the host|in the step), run:) ((?:'[^']*+'|\\\\.|(?!, and |; )[^'\\\\])++)(?:[,;] (.*))?",
            Pattern.DOTALL);

    static FixToCopy of(String fix) {
        Matcher command = COMMAND.matcher(fix);
        return command.matches()
                ? new FixToCopy(command.group(1), command.group(2), command.group(3) == null ? "" : command.group(3))
                : new FixToCopy("", fix, "");
    }
}
