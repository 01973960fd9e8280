package dev.slotgate.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.events.Remedy;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Version;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;

/** The OpenAPI document. Its routes are a file, and its types are made from the Avro schemas, so that the two cannot drift. */
final class ApiDescription {
    private static final String JSON = build();

    private final ObjectNode types;

    private ApiDescription(ObjectNode types) {
        this.types = types;
    }

    static String json() {
        return JSON;
    }

    private static String build() {
        try (InputStream routes = ApiDescription.class.getResourceAsStream("openapi.json")) {
            JsonNode document = new ObjectMapper().readTree(routes);
            document.withObject("/info").put("version", Version.CURRENT);
            ApiDescription description = new ApiDescription(document.withObject("/components/schemas"));
            description.define(Request.getClassSchema(), true);
            description.define(Result.getClassSchema(), false);
            return document.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What a caller sends may leave out every field but the kind. What it gets has them all, but in a remedy. */
    private void define(Schema record, boolean isSent) {
        ObjectNode type =
                types.putObject(record.getName()).put("type", "object").put("description", record.getDoc());
        for (Schema.Field field : record.getFields()) {
            type.withObject("/properties")
                    .set(field.name(), typeOf(field.schema(), isSent).put("description", field.doc()));
            if (isSent ? field.name().equals("kind") : !record.equals(Remedy.getClassSchema())) {
                type.withArray("/required").add(field.name());
            }
        }
    }

    private ObjectNode typeOf(Schema schema, boolean isSent) {
        ObjectNode type = types.objectNode();
        switch (schema.getType()) {
            case RECORD -> {
                define(schema, isSent);
                type.put("$ref", "#/components/schemas/" + schema.getName());
            }
            case UNION ->
                type.putArray("anyOf")
                        .add(typeOf(schema.getTypes().get(1), isSent))
                        .addObject()
                        .put("type", "null");
            case ARRAY -> type.put("type", "array").set("items", typeOf(schema.getElementType(), isSent));
            case MAP -> type.put("type", "object").set("additionalProperties", typeOf(schema.getValueType(), isSent));
            case ENUM ->
                schema.getEnumSymbols().forEach(type.put("type", "string").putArray("enum")::add);
            case INT -> type.put("type", "integer");
            case LONG -> {
                boolean isTime = schema.getLogicalType() != null;
                type.put("type", isTime ? "string" : "integer").put("format", isTime ? "date-time" : "int64");
            }
            case DOUBLE -> type.put("type", "number");
            default -> type.put("type", schema.getType().getName());
        }
        return type;
    }
}
