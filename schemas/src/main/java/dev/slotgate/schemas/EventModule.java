package dev.slotgate.schemas;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.slotgate.events.Remedy;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Teaches Jackson the events: no union wrappers, absent values as null, times in ISO 8601 and bytes in base64. It reads what
 * another version wrote too: unknown fields are passed over, and missing ones take their defaults.
 */
public final class EventModule extends SimpleModule {
    static final String SET_FIELDS_ONLY = "setFieldsOnly";

    private static final long serialVersionUID = 1;
    private static final Map<Schema, List<Default>> DEFAULTS = new ConcurrentHashMap<>();

    private record Default(Schema.Field field, @Nullable Object value) {}

    public EventModule() {
        addSerializer(Instant.class, ToStringSerializer.instance);
        addSerializer(IndexedRecord.class, new EventWriter());
        setDeserializers(new EventReaders());
    }

    /** The fields that differ from their defaults, in the order of their names. */
    public static List<Schema.Field> fieldsSet(IndexedRecord event) {
        List<Schema.Field> set = new ArrayList<>();
        for (Default usual : DEFAULTS.computeIfAbsent(event.getSchema(), EventModule::defaultsByName)) {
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

    private static final class EventWriter extends JsonSerializer<IndexedRecord> {
        @Override
        public void serialize(IndexedRecord event, JsonGenerator out, SerializerProvider values) throws IOException {
            // A remedy has one of two forms, which its fields tell apart.
            boolean all = values.getAttribute(SET_FIELDS_ONLY) == null && !(event instanceof Remedy);
            out.writeStartObject();
            for (Schema.Field field : all ? event.getSchema().getFields() : fieldsSet(event)) {
                values.defaultSerializeField(field.name(), event.get(field.pos()), out);
            }
            out.writeEndObject();
        }
    }

    private static final class EventReaders extends SimpleDeserializers {
        private static final long serialVersionUID = 1;

        @Override
        public @Nullable JsonDeserializer<?> findBeanDeserializer(
                JavaType type, DeserializationConfig config, BeanDescription bean) {
            return !type.isTypeOrSubTypeOf(SpecificRecord.class)
                    ? null
                    : new JsonDeserializer<IndexedRecord>() {
                        @Override
                        public IndexedRecord deserialize(JsonParser in, DeserializationContext context)
                                throws IOException {
                            return record(SpecificData.get().getSchema(type.getRawClass()), context.readTree(in));
                        }
                    };
        }
    }

    private static IndexedRecord record(Schema schema, JsonNode json) {
        IndexedRecord event = (IndexedRecord) SpecificData.get().newRecord(null, schema);
        for (Schema.Field field : schema.getFields()) {
            JsonNode value = json.get(field.name());
            if (value == null && !field.hasDefaultValue()) {
                throw new IllegalArgumentException("a " + schema.getName() + " lacks its " + field.name());
            }
            event.put(
                    field.pos(),
                    value == null ? SpecificData.get().getDefaultValue(field) : value(field.schema(), value));
        }
        return event;
    }

    private static @Nullable Object value(Schema schema, JsonNode json) {
        return switch (schema.getType()) {
            case RECORD -> record(schema, json);
            case UNION -> json.isNull() ? null : value(branch(schema, json), json);
            case ARRAY ->
                json.valueStream()
                        .map(item -> value(schema.getElementType(), item))
                        .toList();
            case MAP -> map(schema.getValueType(), json);
            case ENUM ->
                SpecificData.get()
                        .createEnum(
                                schema.hasEnumSymbol(json.asText()) ? json.asText() : schema.getEnumDefault(), schema);
            case STRING -> json.asText();
            case BOOLEAN -> json.asBoolean();
            case DOUBLE -> json.asDouble();
            case INT -> json.asInt();
            case LONG -> schema.getLogicalType() == null ? (Object) json.asLong() : Instant.parse(json.asText());
            default -> throw new IllegalArgumentException("no audit event holds a " + schema.getType());
        };
    }

    private static Map<String, @Nullable Object> map(Schema values, JsonNode json) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        json.forEachEntry((key, value) -> map.put(key, value(values, value)));
        return map;
    }

    /** The JSON does not name a union's branch, but no two records of a union require the same fields. */
    private static Schema branch(Schema union, JsonNode json) {
        return union.getTypes().stream()
                .filter(type -> type.getType() != Schema.Type.NULL)
                .filter(type -> type.getType() != Schema.Type.RECORD
                        || type.getFields().stream()
                                .allMatch(field -> field.hasDefaultValue() || json.has(field.name())))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("this version cannot read the event: upgrade slotgate"));
    }
}
