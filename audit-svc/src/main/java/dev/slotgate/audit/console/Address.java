package dev.slotgate.audit.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.schemas.Moments;
import java.net.URLEncoder;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A page and its filters, from which links to narrower and wider searches are made. */
public record Address(String page, Map<String, List<String>> parameters) {
    private static final String CURSOR = "cursor";
    private static final Pattern SHOWN_ESCAPE = Pattern.compile("\\\\u\\{([0-9a-f]{2,5})}|\\\\x([01][0-9a-f]|7f)");
    private static final Pattern SHOWN_TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d)( UTC)?");

    /** A form sends its empty fields too, and they filter nothing. */
    static Address of(String page, Map<String, List<String>> query) {
        Map<String, List<String>> filled = new TreeMap<>();
        query.forEach((name, values) -> filled.put(
                name, values.stream().filter(value -> !value.isBlank()).toList()));
        filled.values().removeIf(List::isEmpty);
        return new Address(page, filled);
    }

    static Address of(String page) {
        return new Address(page, Map.of());
    }

    static Address ofRequest(String id) {
        return of("/request").with("id", id);
    }

    /** For filters that were typed or copied from a page: no spaces around them, and each escape as its character. */
    Address tidied() {
        Map<String, List<String>> tidy = new TreeMap<>();
        parameters.forEach((name, values) ->
                tidy.put(name, values.stream().map(Address::tidy).toList()));
        return new Address(page, tidy);
    }

    private static String tidy(String value) {
        return SHOWN_ESCAPE
                .matcher(value.replace('\u00a0', ' ').strip())
                .replaceAll(escape -> Matcher.quoteReplacement(Character.toString(
                        Integer.parseInt(requireNonNullElse(escape.group(1), escape.group(2)), 16))));
    }

    /** The pages show times to the second, so a search until such a time takes in all of that second. */
    Map<String, List<String>> search() {
        Map<String, List<String>> search = new TreeMap<>(parameters);
        search.computeIfPresent(
                "until",
                (name, values) -> values.stream().map(Address::endOfSecond).toList());
        return search;
    }

    private static String endOfSecond(String time) {
        try {
            return SHOWN_TIME.matcher(time.strip()).matches()
                    ? Moments.parse(time, Clock.systemUTC()).plusSeconds(1).toString()
                    : time;
        } catch (IllegalArgumentException reportedBySearch) {
            return time;
        }
    }

    /** Another search, so it starts at its first page. */
    public Address with(String name, String value) {
        Map<String, List<String>> changed = new TreeMap<>(parameters);
        changed.remove(CURSOR);
        changed.put(name, List.of(value));
        return of(page, changed);
    }

    public Address without(String name) {
        return with(name, "");
    }

    public String value(String name) {
        return values(name).get(0);
    }

    /** Never empty, so that a form has a field for it. */
    public List<String> values(String name) {
        return parameters.getOrDefault(name, List.of(""));
    }

    public boolean isFiltered() {
        return !parameters.isEmpty();
    }

    public boolean showsNoise() {
        return Boolean.parseBoolean(value("noise"));
    }

    public boolean isFirstPage() {
        return !parameters.containsKey(CURSOR);
    }

    @Override
    public String toString() {
        String query = parameters.entrySet().stream()
                .flatMap(each -> each.getValue().stream().map(value -> encode(each.getKey()) + "=" + encode(value)))
                .collect(Collectors.joining("&"));
        return query.isEmpty() ? page : page + "?" + query;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
