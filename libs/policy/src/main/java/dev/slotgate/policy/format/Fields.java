package dev.slotgate.policy.format;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.EventModule;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.RefusedException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** The fields of one kind of request. Any other is refused, not ignored: its sender may have meant a restriction. */
record Fields(List<String> required, List<String> optional) {
    private static final List<String> COMMON = List.of("kind", "id", "host", "labels", "user", "slot", "account");

    private static final List<String> STEP = List.of(
            "cwd",
            "read",
            "write",
            "blocked",
            "readOnly",
            "outputDir",
            "outputs",
            "env",
            "secrets",
            "stdin",
            "network",
            "egress",
            "timeoutSeconds",
            "limits",
            "trace",
            "failOnDenial",
            "expectedDenials",
            "connection",
            "terminal");

    /** All else is the target's. */
    private static final List<String> WITHIN =
            List.of("within", "cwd", "env", "stdin", "terminal", "timeoutSeconds", "failOnDenial");

    static void check(Kind kind, Request request) throws RefusedException {
        Fields fields = of(kind, request);
        List<String> own = Stream.concat(fields.required.stream(), fields.optional.stream())
                .toList();
        List<String> set =
                EventModule.fieldsSet(request).stream().map(Schema.Field::name).toList();

        List<String> foreign = set.stream()
                .filter(field -> !COMMON.contains(field) && !own.contains(field))
                .toList();
        if (!foreign.isEmpty()) {
            String name = kind.word() + (own.contains("within") ? " within another launch" : "");
            throw RequestFormat.invalid(
                    name + " does not take " + String.join(", ", foreign),
                    "use only the fields of " + name + ": " + String.join(", ", own));
        }
        List<String> missing =
                fields.required.stream().filter(field -> !set.contains(field)).toList();
        if (!missing.isEmpty()) {
            String names = String.join(" and ", missing);
            throw RequestFormat.invalid(kind.word() + " needs " + names + ", which must not be empty", "set " + names);
        }
    }

    private static Fields of(Kind kind, Request request) {
        List<String> step = request.getWithin() == null ? STEP : WITHIN;
        return switch (kind) {
            case LAUNCH -> new Fields(List.of("command"), step);
            case PREPARE -> new Fields(List.of("write"), List.of());
            case EXPLAIN ->
                new Fields(request.getDestination() == null ? List.of("path", "access") : List.of("destination"), step);
            case CANCEL -> new Fields(List.of("target"), List.of());
            case OPEN_SCOPE -> new Fields(List.of("connection", "transport"), List.of("leaseSeconds"));
            case CLOSE_SCOPE -> new Fields(List.of("connection"), List.of());
            case PUBLISH ->
                new Fields(
                        List.of("connection", "source", "destination"),
                        List.of("write", "blocked", "readOnly", "overwrite"));
        };
    }
}
