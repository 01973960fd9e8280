package dev.slotgate.schemas;

import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** A recorded request for people: each field that it sets, but its kind and id. */
public final class RequestFacts {
    public record Fact(String name, String value) {}

    private RequestFacts() {}

    /** Words are quoted as for a shell, so that it is clear where each ends. */
    public static List<Fact> of(Request request, long stdinBytes) {
        List<Fact> facts = new ArrayList<>();
        for (Schema.Field field : EventModule.fieldsSet(request)) {
            String name = field.name();
            switch (name) {
                case "id", "kind" -> {}
                case "env" ->
                    facts.add(
                            new Fact(name, words(new TreeSet<>(request.getEnv().keySet()))));
                case "stdin" -> facts.add(new Fact(name, stdinBytes + " bytes"));
                case "limits" -> facts.add(new Fact(name, Limit.spell(request.getLimits())));
                case "expectedDenials" ->
                    request.getExpectedDenials().forEach(each -> facts.add(new Fact("expected", spell(each))));
                default -> facts.add(new Fact(name, spell(request.get(field.pos()))));
            }
        }
        return facts;
    }

    public static String words(Collection<?> words) {
        return words.stream().map(Object::toString).map(Shell::quote).collect(Collectors.joining(" "));
    }

    public static String pairs(Map<?, ?> map) {
        return words(new TreeMap<>(map)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .toList());
    }

    private static String spell(Object value) {
        if (value instanceof ExpectedDenial expected) {
            return pairs(EventModule.fieldsSet(expected).stream()
                    .collect(Collectors.toMap(Schema.Field::name, member -> expected.get(member.pos()))));
        }
        if (value instanceof List<?> list) {
            return words(list);
        }
        return value instanceof Map<?, ?> map ? pairs(map) : value.toString();
    }
}
