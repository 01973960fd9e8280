package dev.slotgate.audit.store;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A destination as the store keeps it and is searched for it: a name or an address, and perhaps a port. */
public record DestinationKey(String host, @Nullable Integer port) {
    private static final Pattern PARTS =
            Pattern.compile("(?:[a-z]+://)?(.*?)\\.?(?::([0-9]{1,5}))?/?\\z", Pattern.DOTALL);

    public static DestinationKey of(String written) {
        MatchResult parts = PARTS.matcher(written.strip().toLowerCase(Locale.ROOT))
                .results()
                .findFirst()
                .orElseThrow();
        return new DestinationKey(parts.group(1), parts.group(2) == null ? null : Integer.valueOf(parts.group(2)));
    }
}
