package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.cli.Fault;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads back the JSON that {@link dev.slotgate.schemas.EventJson} wrote, perhaps in another version: fields that are
 * unknown are passed over, and missing ones take their defaults.
 */
final class JsonEvents {
    private JsonEvents() {}

    static <T extends SpecificRecord> T read(Class<T> type, JsonNode json) {
        return type.cast(record(SpecificData.get().getSchema(type), json));
    }

    static <T extends SpecificRecord> List<T> readAll(Class<T> type, JsonNode list) {
        return list.valueStream().map(json -> read(type, json)).toList();
    }

    private static IndexedRecord record(Schema schema, JsonNode json) {
        IndexedRecord event = (IndexedRecord) SpecificData.get().newRecord(null, schema);
        for (Schema.Field field : schema.getFields()) {
            JsonNode value = json.get(field.name());
            if (value == null && !field.hasDefaultValue()) {
                throw new Fault("audit-svc sent a " + schema.getName() + " without its " + field.name());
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
                        () -> new Fault("audit-svc sent an event that this version cannot read: upgrade slotgate"));
    }
}
