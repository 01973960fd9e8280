package dev.slotgate.policy;

import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.egress.EgressDestination;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of {@code expectedDenials}, resolved. An empty member matches anything. */
public record Expectation(
        Optional<Code> code, Optional<AbsolutePath> path, Optional<EgressDestination> destination, boolean anyPort) {
    /** Throws {@link IllegalArgumentException} with the rest of a sentence about a bad entry. */
    public static Expectation of(ExpectedDenial entry, AbsolutePath workspace) {
        if (entry.equals(new ExpectedDenial())) {
            throw new IllegalArgumentException("is empty, and would match every denial");
        }
        if ("".equals(entry.getPath())) {
            throw new IllegalArgumentException("has an empty path");
        }
        Optional<String> destination = Optional.ofNullable(entry.getDestination());
        return new Expectation(
                Optional.ofNullable(entry.getCode()).map(Expectation::code),
                Optional.ofNullable(entry.getPath()).map(workspace::resolve),
                destination.map(Expectation::destination),
                destination.filter(written -> written.contains(":")).isEmpty());
    }

    private static Code code(String written) {
        List<String> names = Arrays.stream(Code.values()).map(Code::name).toList();
        String name = written.strip().toUpperCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw new IllegalArgumentException("has the unknown code " + Names.quote(written) + " (the nearest is "
                    + Spelling.nearest(name, names) + ")");
        }
        return Code.valueOf(name);
    }

    private static EgressDestination destination(String written) {
        try {
            return EgressDestination.parse(written);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "has the destination " + Names.quote(written) + ", which " + e.getMessage(), e);
        }
    }

    /** {@code denied} is HOST:PORT, or a host that was only looked up. */
    public boolean matches(Code cause, @Nullable AbsolutePath resolved, @Nullable String denied) {
        return code.map(cause::equals).orElse(true)
                && path.map(folder -> resolved != null && resolved.isWithin(folder))
                        .orElse(true)
                && destination
                        .map(named -> denied != null && covers(named, denied))
                        .orElse(true);
    }

    private boolean covers(EgressDestination named, String denied) {
        int colon = denied.lastIndexOf(':');
        return colon < 0
                ? named.coversHost(denied)
                : named.coversHost(denied.substring(0, colon)) && (anyPort || denied.endsWith(":" + named.port()));
    }
}
