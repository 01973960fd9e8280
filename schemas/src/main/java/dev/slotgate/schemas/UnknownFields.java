package dev.slotgate.schemas;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Finds, at any depth, the fields that a writer set to other than their default and that the reader lacks. */
final class UnknownFields {
    private UnknownFields() {}

    static List<String> setIn(Object written, Schema reader) {
        Set<String> found = new TreeSet<>();
        collect(written, reader, "", found);
        return List.copyOf(found);
    }

    private static void collect(@Nullable Object written, Schema reader, String prefix, Set<String> found) {
        if (reader.isUnion()) {
            reader.getTypes().forEach(branch -> collect(written, branch, prefix, found));
        } else if (written instanceof Collection<?> items && reader.getType() == Schema.Type.ARRAY) {
            items.forEach(item -> collect(item, reader.getElementType(), prefix, found));
        } else if (written instanceof Map<?, ?> map && reader.getType() == Schema.Type.MAP) {
            map.values().forEach(value -> collect(value, reader.getValueType(), prefix, found));
        } else if (written instanceof GenericRecord record
                && record.getSchema().getName().equals(reader.getName())) {
            for (Schema.Field field : record.getSchema().getFields()) {
                Object value = record.get(field.pos());
                Schema.Field known = reader.getField(field.name());
                if (known != null) {
                    collect(value, known.schema(), prefix + field.name() + ".", found);
                } else if (!field.hasDefaultValue()
                        || !Objects.equals(value, GenericData.get().getDefaultValue(field))) {
                    found.add(prefix + field.name());
                }
            }
        }
    }
}
