package dev.slotgate.schemas;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.jspecify.annotations.Nullable;

/** Events as plain JSON: no union wrappers, absent values as null, times in ISO 8601 and bytes in base64. */
public final class EventJson {
    private static final JsonFactory JSON = new JsonFactory();

    private static final Map<Schema, List<Default>> DEFAULTS = new ConcurrentHashMap<>();

    private record Default(Schema.Field field, @Nullable Object value) {}

    private EventJson() {}

    /** The event on one line. */
    public static String of(IndexedRecord event) {
        return render(event, false);
    }

    /** Writes an event, or a list or value from one, into a larger document. */
    public static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        write(out, value, false);
    }

    /** The fields that differ from their defaults, in the order of their names. */
    public static List<Schema.Field> fieldsSet(IndexedRecord event) {
        List<Schema.Field> set = new ArrayList<>();
        for (Default usual : DEFAULTS.computeIfAbsent(event.getSchema(), EventJson::defaultsByName)) {
            Schema.Field field = usual.field();
            if (!field.hasDefaultValue() || !Objects.equals(event.get(field.pos()), usual.value())) {
                set.add(field);
            }
        }
        return set;
    }

    private static List<Default> defaultsByName(Schema schema) {
        return schema.getFields().stream()
                .sorted(Comparator.comparing(Schema.Field::name))
                .map(field -> new Default(
                        field, field.hasDefaultValue() ? SpecificData.get().getDefaultValue(field) : null))
                .toList();
    }

    static String canonical(IndexedRecord event) {
        return render(event, true);
    }

    private static String render(IndexedRecord event, boolean canonical) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(out, event, canonical);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(JsonGenerator out, @Nullable Object value, boolean canonical) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof IndexedRecord event) {
            out.writeStartObject();
            for (Schema.Field field :
                    canonical ? fieldsSet(event) : event.getSchema().getFields()) {
                out.writeFieldName(field.name());
                write(out, event.get(field.pos()), canonical);
            }
            out.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : new TreeMap<>(map).entrySet()) {
                out.writeFieldName(entry.getKey().toString());
                write(out, entry.getValue(), canonical);
            }
            out.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(out, item, canonical);
            }
            out.writeEndArray();
        } else if (value instanceof ByteBuffer bytes) {
            out.writeBinary(Codec.bytes(bytes));
        } else if (value instanceof Number number) {
            out.writeNumber(number.toString());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else {
            out.writeString(value.toString());
        }
    }
}
