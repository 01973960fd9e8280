package dev.slotgate.schemas.egress;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.net.IDN;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host's name and a port. Every spelling is made into one here, and nothing else is ever compared.
 *
 * @param host in lower-case ASCII, with no final dot. A leading {@code *.} stands for every name below the rest
 */
public record EgressDestination(String host, int port) implements Comparable<EgressDestination> {
    public static final int USUAL_PORT = 443;

    private static final int LAST_PORT = 65_535;
    private static final int LONGEST_NAME = 253;
    private static final String ANY = "*.";
    private static final Pattern WRITTEN =
            Pattern.compile("(?:([a-zA-Z][a-zA-Z0-9+.-]*)://)?([^:/@]*)(?::([^:/@]*))?/?");
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,63}(\\.[a-z0-9_-]{1,63})*");
    private static final Pattern NUMERIC = Pattern.compile("(.*\\.)?([0-9]+|0x[0-9a-f]*)");
    private static final Pattern REGISTRY = Pattern.compile("[^.]+|(ac|co|com|edu|go|gov|ne|net|or|org)\\.[a-z]{2}");

    /** The two editions of IDNA turn these into different names. */
    private static final Pattern AMBIGUOUS = Pattern.compile("[\\u00df\\u1e9e\\u03c2\\u200c\\u200d]");

    private static final Map<String, Integer> SCHEMES =
            Map.of("https", 443, "wss", 443, "http", 80, "ws", 80, "ssh", 22);

    /**
     * Takes a URL too, if it has no path.
     *
     * @throws IllegalArgumentException with the rest of a sentence about the text
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static EgressDestination parse(String written) {
        Matcher parts = WRITTEN.matcher(written.replace('\u00a0', ' ').strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("is not NAME or NAME:PORT; a destination has no path, login or address");
        }
        return new EgressDestination(pattern(parts.group(2)), port(parts.group(1), parts.group(3)));
    }

    /** The one spelling of a name that a step has sent, if it is a name at all. */
    public static Optional<String> nameIn(String sent) {
        boolean ascii = sent.chars().allMatch(character -> character < 128);
        String name = (sent.endsWith(".") ? sent.substring(0, sent.length() - 1) : sent).toLowerCase(Locale.ROOT);
        return Optional.of(name)
                .filter(text -> ascii
                        && text.length() <= LONGEST_NAME
                        && NAME.matcher(text).matches());
    }

    public static boolean isLoopbackName(String name) {
        return name.equals("localhost") || name.endsWith(".localhost");
    }

    private static String pattern(String written) {
        boolean wildcard = written.startsWith(ANY);
        String name = nameIn(toAscii(wildcard ? written.substring(ANY.length()) : written))
                .orElseThrow(() -> new IllegalArgumentException("is not a host's name"
                        + (written.contains("*") ? "; a wildcard is written *.example.com" : "")));
        if (NUMERIC.matcher(name).matches()) {
            throw new IllegalArgumentException("is an address; give it a name under egress.addresses, and use that");
        }
        if (isLoopbackName(name)) {
            throw new IllegalArgumentException(
                    "is the step's own loopback; to reach the host's, give 127.0.0.1 another name");
        }
        if (wildcard && REGISTRY.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "would allow names that anyone can register; name a domain below " + name);
        }
        return wildcard ? ANY + name : name;
    }

    private static String toAscii(String name) {
        if (AMBIGUOUS.matcher(name).find()) {
            throw new IllegalArgumentException("has a letter that programs spell in two ways; write its xn-- form");
        }
        try {
            return IDN.toASCII(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("is not a host's name", e);
        }
    }

    private static int port(@Nullable String scheme, @Nullable String written) {
        if (written == null) {
            return Optional.ofNullable(SCHEMES.get(scheme == null ? "https" : scheme.toLowerCase(Locale.ROOT)))
                    .orElseThrow(() -> new IllegalArgumentException("needs a port"));
        }
        if (!written.matches("[1-9][0-9]{0,4}") || Integer.parseInt(written) > LAST_PORT) {
            throw new IllegalArgumentException("has a port that is not a number from 1 to " + LAST_PORT);
        }
        return Integer.parseInt(written);
    }

    public boolean isWildcard() {
        return host.startsWith(ANY);
    }

    /** The argument may be a wildcard too. */
    public boolean coversHost(String name) {
        return isWildcard() ? name.endsWith(host.substring(1)) : name.equals(host);
    }

    public boolean isCoveredBy(Collection<EgressDestination> list) {
        return list.stream().anyMatch(entry -> entry.port == port && entry.coversHost(host));
    }

    /** As people write it in a list. */
    public String brief() {
        return port == USUAL_PORT ? host : toString();
    }

    @Override
    public int compareTo(EgressDestination other) {
        return toString().compareTo(other.toString());
    }

    @JsonValue
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
