package dev.slotgate.audit.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A page and its filters, from which links to narrower and wider searches are made. */
public record Address(String page, Map<String, List<String>> parameters) {
    private static final String CURSOR = "cursor";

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
