package dev.slotgate.policy.format;

import dev.slotgate.events.Request;
import dev.slotgate.policy.Names;
import dev.slotgate.schemas.RefusedException;
import java.util.Collection;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Refuses text that the kernel would read differently from the rules: C stops at a NUL, and UTF-8 has no surrogates. */
final class Characters {
    private Characters() {}

    static void check(Request request) throws RefusedException {
        for (Schema.Field field : request.getSchema().getFields()) {
            Object value = request.get(field.pos());
            // Standard input travels by length, through a pipe.
            if (!field.name().equals("stdin") && anyText(value, text -> text.indexOf('\0') >= 0)) {
                throw RequestFormat.invalid(
                        field.name() + " holds a NUL character", "remove it; pass binary data in a file");
            }
            if (anyText(value, text -> !Names.isUnicode(text))) {
                throw RequestFormat.invalid(field.name() + " holds half of a surrogate pair", "send valid Unicode");
            }
        }
    }

    private static boolean anyText(@Nullable Object value, Predicate<String> test) {
        if (value instanceof Collection<?> items) {
            return !items.isEmpty() && items.stream().anyMatch(item -> anyText(item, test));
        }
        if (value instanceof IndexedRecord record) {
            return record.getSchema().getFields().stream().anyMatch(field -> anyText(record.get(field.pos()), test));
        }
        if (value instanceof Map<?, ?> map) {
            return anyText(map.keySet(), test) || anyText(map.values(), test);
        }
        return value instanceof String text && test.test(text);
    }
}
