package dev.slotgate.audit.api;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Cursor;
import dev.slotgate.audit.store.DenialFilter;
import dev.slotgate.audit.store.DestinationKey;
import dev.slotgate.audit.store.Paging;
import dev.slotgate.audit.store.RequestFilter;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Moments;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query parameters of one call. A misspelt or repeated one is an error: ignoring it would widen the search. */
public final class Parameters {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LABELS = 32;
    public static final List<String> STATUSES = Stream.concat(
                    Stream.of(Attempt.PENDING, Attempt.RUNNING),
                    Arrays.stream(Status.values()).map(Status::name))
            .toList();

    private final Map<String, List<String>> given;
    private final Set<String> known = new TreeSet<>();

    /** The caller's mistake. */
    public static final class BadParameterException extends RuntimeException {
        private static final long serialVersionUID = 1;

        BadParameterException(String message) {
            super(message);
        }
    }

    public Parameters(Map<String, List<String>> given) {
        this.given = given;
    }

    public DenialFilter denialFilter() {
        return new DenialFilter(
                text("request").orElse(null),
                name("user").orElse(null),
                name("host").orElse(null),
                code(),
                labels(),
                text("path").orElse(null),
                name("destination").map(DestinationKey::of).orElse(null),
                moment("since").orElse(null),
                moment("until").orElse(null),
                noise());
    }

    public RequestFilter requestFilter() {
        return new RequestFilter(
                labels(),
                name("user").orElse(null),
                choice("status", STATUSES).orElse(null),
                name("host").orElse(null),
                code(),
                text("within").orElse(null),
                moment("since").orElse(null),
                moment("until").orElse(null));
    }

    public Paging newestFirst(int limit) {
        return new Paging(limit, parsed("cursor", Cursor::parse).orElse(null), true);
    }

    Paging paging() {
        return new Paging(
                parsed("limit", Parameters::limit).orElse(DEFAULT_LIMIT),
                parsed("cursor", Cursor::parse).orElse(null),
                choice("order", List.of("asc", "desc")).orElse("asc").equals("desc"));
    }

    public boolean noise() {
        return choice("noise", List.of("true", "false")).orElse("false").equals("true");
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> new BadParameterException("the parameter \"" + name + "\" is missing"));
    }

    /** To be called once all that the route understands has been read. */
    public void rejectOthers() {
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new BadParameterException("\"" + name + "\" is not one of the parameters " + known);
            }
        }
    }

    private @Nullable String code() {
        return name("code").map(code -> code.toUpperCase(Locale.ROOT)).orElse(null);
    }

    /** No such name begins or ends with a space. */
    private Optional<String> name(String parameter) {
        return text(parameter).map(written -> written.replace('\u00a0', ' ').strip());
    }

    private Optional<Instant> moment(String name) {
        return parsed(name, text -> Moments.parse(text, Clock.systemUTC()));
    }

    private List<RequestFilter.Label> labels() {
        List<String> labels = all("label");
        if (labels.size() > MAX_LABELS) {
            throw new BadParameterException("at most " + MAX_LABELS + " labels can be searched for at once");
        }
        return labels.stream().map(Parameters::label).toList();
    }

    private static int limit(String text) {
        int limit = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > Paging.MAX_LIMIT) {
            throw new IllegalArgumentException("is not a number from 1 to " + Paging.MAX_LIMIT);
        }
        return limit;
    }

    private static RequestFilter.Label label(String text) {
        int equals = text.indexOf('=');
        if (equals < 0) {
            throw new BadParameterException("label \"" + text + "\" is not NAME=VALUE");
        }
        return new RequestFilter.Label(text.substring(0, equals), text.substring(equals + 1));
    }

    private Optional<String> choice(String name, List<String> choices) {
        return parsed(
                name,
                text -> choices.stream()
                        .filter(text.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(
                                () -> new IllegalArgumentException("is not one of " + String.join(", ", choices))));
    }

    private <T> Optional<T> parsed(String name, Function<String, T> parser) {
        return text(name).map(text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new BadParameterException(name + " \"" + text + "\" " + e.getMessage());
            }
        });
    }

    private Optional<String> text(String name) {
        List<String> values = all(name);
        if (values.size() > 1) {
            throw new BadParameterException("the parameter \"" + name + "\" is given more than once");
        }
        return values.stream().findFirst();
    }

    private List<String> all(String name) {
        known.add(name);
        return given.getOrDefault(name, List.of());
    }
}
