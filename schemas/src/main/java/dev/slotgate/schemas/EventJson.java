package dev.slotgate.schemas;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecord;

/** Events as plain JSON, in the form that {@link EventModule} gives them. */
public final class EventJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new EventModule())
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private EventJson() {}

    /** An event on one line, or a record, list or map that holds some. */
    public static String of(Object value) {
        return write(JSON.writer(), value);
    }

    /** The same as a tree. */
    public static ObjectNode tree(SpecificRecord event) {
        return JSON.valueToTree(event);
    }

    /** Only the fields that are set, so that a later version's new fields do not change it. */
    static String canonical(IndexedRecord event) {
        return write(JSON.writer().withAttribute(EventModule.SET_FIELDS_ONLY, true), event);
    }

    /** Throws an {@link IllegalArgumentException} if the JSON is no such event. */
    public static <T extends SpecificRecord> T read(Class<T> type, JsonNode json) {
        return JSON.convertValue(json, type);
    }

    public static <T extends SpecificRecord> List<T> readAll(Class<T> type, JsonNode list) {
        return list.valueStream().map(json -> read(type, json)).toList();
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
