package dev.slotgate.policy.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Request;
import dev.slotgate.policy.Spelling;
import dev.slotgate.policy.reading.RequestValue.Field;
import dev.slotgate.policy.reading.RequestValue.Mapping;
import dev.slotgate.policy.reading.RequestValue.Scalar;
import dev.slotgate.policy.reading.RequestValue.Sequence;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request of a value, by the Avro schema. It refuses only what the wire could not carry: unknown, repeated and
 * wrongly typed fields. All other judgement is admission's, which also audits it.
 */
final class RequestMapper {
    private static final Set<String> KEYWORDS = Set.of("kind", "account", "network", "trace", "access", "transport");
    private static final int QUOTE_LIMIT = 80;
    private static final int PROBLEM_LIMIT = 10;

    private final List<String> problems = new ArrayList<>();

    private RequestMapper() {}

    static Entry map(RequestValue value) {
        if (!(value instanceof Mapping mapping)) {
            return Entry.refused(null, Code.INVALID_REQUEST, "a request must be an object, not " + describe(value));
        }
        RequestMapper mapper = new RequestMapper();
        Request request = (Request) mapper.record(Request.getClassSchema(), mapping, "");
        if (request.getId() == null) {
            request.put("id", Requests.newId());
        }
        if (request.getKind() == null && mapper.problems.isEmpty()) {
            mapper.problems.add("the field \"kind\" is missing: it is one of " + Keyword.choices(Kind.class));
        }
        if (mapper.problems.isEmpty()) {
            return new Entry.Sendable(request);
        }
        String message = String.join("; ", mapper.problems);
        Subject subject = new Subject(
                request.getId(), message, request.getKind(), null, request.getUser(), null, request.getLabels());
        return Entry.refusedAs(subject, Code.INVALID_REQUEST, message);
    }

    private IndexedRecord record(Schema schema, Mapping mapping, String prefix) {
        SpecificData model = SpecificData.get();
        IndexedRecord record = (IndexedRecord) model.newRecord(null, schema);
        schema.getFields().stream()
                .filter(Schema.Field::hasDefaultValue)
                .forEach(
                        field -> record.put(field.pos(), model.deepCopy(field.schema(), model.getDefaultValue(field))));
        for (Field written : distinct(mapping, prefix)) {
            Schema.Field field = schema.getField(written.name());
            String name = prefix + written.name();
            if (field == null) {
                unknown(written, name, schema);
            } else if (!(written.value() instanceof Scalar scalar && scalar.type() == RequestValue.Type.NULL)) {
                Object value = convert(field.schema(), written.value(), name, written.line());
                if (value != null) {
                    record.put(
                            field.pos(),
                            KEYWORDS.contains(name) ? value.toString().strip().toLowerCase(Locale.ROOT) : value);
                }
            }
        }
        return record;
    }

    private void unknown(Field written, String name, Schema schema) {
        if (problems.size() < PROBLEM_LIMIT) {
            String nearest = Spelling.nearest(
                    written.name(),
                    schema.getFields().stream().map(Schema.Field::name).toList());
            problem(written.line(), "unknown field " + quote(name) + " (the nearest is " + quote(nearest) + ")");
        }
    }

    private List<Field> distinct(Mapping mapping, String prefix) {
        Set<String> seen = new HashSet<>();
        List<Field> fields = new ArrayList<>();
        for (Field field : mapping.fields()) {
            if (seen.add(field.name())) {
                fields.add(field);
            } else {
                problem(field.line(), "the field " + quote(prefix + field.name()) + " is repeated");
            }
        }
        return fields;
    }

    /** Returns null after noting a problem. */
    private @Nullable Object convert(Schema declared, RequestValue value, String name, int line) {
        Schema schema = declared.isUnion() ? declared.getTypes().get(1) : declared;
        Object converted = switch (schema.getType()) {
            case STRING -> value instanceof Scalar scalar ? text(scalar, name, line) : null;
            case LONG -> value instanceof Scalar scalar ? wholeNumber(scalar) : null;
            case DOUBLE -> value instanceof Scalar scalar ? decimal(scalar) : null;
            case BOOLEAN -> value instanceof Scalar scalar ? truth(scalar) : null;
            case ARRAY -> value instanceof Sequence items ? list(schema, items, name, line) : null;
            case MAP -> value instanceof Mapping entries ? entries(schema, entries, name) : null;
            case RECORD -> value instanceof Mapping fields ? record(schema, fields, name + ".") : null;
            default -> throw new IllegalStateException("no reader for the type of " + name);
        };
        if (converted == null) {
            problem(line, quote(name) + " must be " + describe(schema) + ", not " + describe(value));
        }
        return converted;
    }

    private List<Object> list(Schema schema, Sequence sequence, String name, int line) {
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < sequence.items().size(); i++) {
            RequestValue written = sequence.items().get(i);
            // A dash with nothing after it is a slip, or a value that # has turned into a comment.
            RequestValue given = written.equals(new Scalar(RequestValue.Type.NULL, ""))
                    ? new Scalar(RequestValue.Type.NULL, "null")
                    : written;
            Object item = convert(schema.getElementType(), given, name + "[" + i + "]", line);
            if (item != null) {
                items.add(item);
            }
        }
        return items;
    }

    private Map<String, Object> entries(Schema schema, Mapping mapping, String name) {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Field field : distinct(mapping, name + ".")) {
            requireUnicode(field.name(), name, field.line());
            Object value = convert(schema.getValueType(), field.value(), name + "." + field.name(), field.line());
            if (value != null) {
                entries.put(field.name(), value);
            }
        }
        return entries;
    }

    private @Nullable String text(Scalar scalar, String name, int line) {
        requireUnicode(scalar.text(), name, line);
        // In YAML, "NAME:" with nothing after it is null, and its writer means the empty text.
        boolean spelledNull =
                scalar.type() == RequestValue.Type.NULL && !scalar.text().isEmpty();
        return scalar.type() == RequestValue.Type.BOOLEAN || spelledNull ? null : scalar.text();
    }

    /** The wire would turn a lone surrogate into a question mark, and so name another file. */
    private void requireUnicode(String text, String name, int line) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            problem(line, quote(name) + " is not valid Unicode: save the file as UTF-8");
        }
    }

    private static @Nullable Long wholeNumber(Scalar scalar) {
        if (scalar.text().length() > QUOTE_LIMIT) {
            return null;
        }
        try {
            return new BigDecimal(scalar.text().strip()).longValueExact();
        } catch (NumberFormatException | ArithmeticException notWhole) {
            return null;
        }
    }

    private static @Nullable Double decimal(Scalar scalar) {
        try {
            return scalar.text().length() > QUOTE_LIMIT
                    ? null
                    : new BigDecimal(scalar.text().strip()).doubleValue();
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    private static @Nullable Boolean truth(Scalar scalar) {
        return switch (scalar.text().strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Boolean.TRUE;
            case "false", "no", "off" -> Boolean.FALSE;
            default -> null;
        };
    }

    private void problem(int line, String message) {
        if (problems.size() < PROBLEM_LIMIT) {
            problems.add("line " + line + ": " + message);
        }
    }

    private static String describe(Schema schema) {
        return switch (schema.getType()) {
            case LONG -> "a whole number";
            case DOUBLE -> "a number";
            case BOOLEAN -> "true or false";
            case ARRAY -> "a list";
            case MAP, RECORD -> "an object";
            default -> "text";
        };
    }

    /** Names the type and not the value, which may be a credential. */
    private static String describe(RequestValue value) {
        if (value instanceof Scalar scalar) {
            return switch (scalar.type()) {
                case NUMBER -> "the number " + Text.shorten(scalar.text(), QUOTE_LIMIT);
                case BOOLEAN -> scalar.text();
                case NULL -> "null";
                case TEXT -> "text";
            };
        }
        return value instanceof Sequence ? "a list" : "an object";
    }

    private static String quote(String name) {
        return '"' + Text.shorten(name, QUOTE_LIMIT).replace("\u00A0", "<no-break space>") + '"';
    }
}
