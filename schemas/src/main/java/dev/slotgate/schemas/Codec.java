package dev.slotgate.schemas;

import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.OutputEvent;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.SignedDecision;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Avro single-object encoding: a marker, the fingerprint of the writer's schema, and the event. It reads events of any
 * version whose schema the source can find. Safe for concurrent use, and safe to hand any bytes.
 */
public final class Codec {
    private static final byte[] MARKER = {(byte) 0xC3, 0x01};
    private static final int HEADER_BYTES = MARKER.length + Long.BYTES;
    private static final int USUAL_BYTES = 512;
    private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(USUAL_BYTES);

    private static final ClassValue<Binding> BINDINGS = new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
            SpecificData model = SpecificData.getForClass(type);
            Schema schema = model.getSchema(type);
            return new Binding(model, schema, fingerprint(schema), new SpecificDatumWriter<>(schema, model));
        }
    };

    private final SchemaSource writers;
    private final Map<Pairing, DatumReader<Object>> readers = new ConcurrentHashMap<>();

    /**
     * An event, and the fields that its writer set and this version lacks. Any of those may be a restriction, so
     * whoever acts on the event must refuse it.
     */
    public record Decoded<T>(T event, List<String> unknownFields) {}

    private record Binding(SpecificData model, Schema schema, long fingerprint, DatumWriter<Object> writer) {}

    private record Pairing(long writer, Class<?> reader) {}

    public Codec(SchemaSource writers) {
        this.writers = writers;
    }

    /** The schemas of all that travels on a topic or is signed. */
    public static List<Schema> schemas() {
        return List.of(
                Request.getClassSchema(),
                SignedDecision.getClassSchema(),
                Decision.getClassSchema(),
                Result.getClassSchema(),
                OutputEvent.getClassSchema(),
                ArtifactEvent.getClassSchema(),
                AuditEvent.getClassSchema(),
                Heartbeat.getClassSchema());
    }

    public static long fingerprint(Schema schema) {
        return SchemaNormalization.parsingFingerprint64(schema);
    }

    /** A schema's key on {@code slotgate.schemas}: the fingerprint in hex, its bytes in the order of an event's header. */
    public static String schemaKey(long fingerprint) {
        return HexFormat.of().toHexDigits(Long.reverseBytes(fingerprint));
    }

    public static byte[] encode(SpecificRecord event) {
        Binding binding = BINDINGS.get(event.getClass());
        ByteArrayOutputStream out = new ByteArrayOutputStream(USUAL_BYTES);
        out.writeBytes(ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MARKER)
                .putLong(binding.fingerprint())
                .array());
        try {
            BinaryEncoder encoder = ENCODERS.binaryEncoder(out, null);
            binding.writer().write(event, encoder);
            encoder.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** The content of a bytes field, which is left as it was. */
    public static byte[] bytes(ByteBuffer field) {
        byte[] bytes = new byte[field.remaining()];
        field.duplicate().get(bytes);
        return bytes;
    }

    /** Reads an event, passing over any fields that are newer than this version. */
    public <T extends SpecificRecord> T decode(Class<T> type, byte @Nullable [] bytes) throws UndecodableException {
        return inspect(type, bytes).event();
    }

    public <T extends SpecificRecord> Decoded<T> inspect(Class<T> type, byte @Nullable [] bytes)
            throws UndecodableException {
        if (bytes == null) {
            throw new UndecodableException("the record has no value");
        }
        if (bytes.length < HEADER_BYTES || bytes[0] != MARKER[0] || bytes[1] != MARKER[1]) {
            throw new UndecodableException("the record does not start with Avro's single-object marker C3 01");
        }
        Binding own = BINDINGS.get(type);
        long fingerprint = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(MARKER.length);
        boolean foreign = fingerprint != own.fingerprint();
        Schema writer = foreign ? writerSchema(fingerprint, own.schema()) : own.schema();
        try {
            Framing.check(writer, body(bytes), bytes.length);
            DatumReader<Object> reader = readers.computeIfAbsent(
                    new Pairing(fingerprint, type),
                    pairing -> new SpecificDatumReader<>(writer, own.schema(), own.model()));
            T event = type.cast(reader.read(null, body(bytes)));
            if (!foreign) {
                return new Decoded<>(event, List.of());
            }
            Object written = new GenericDatumReader<>(writer).read(null, body(bytes));
            return new Decoded<>(event, UnknownFields.setIn(written, own.schema()));
        } catch (IOException | RuntimeException e) {
            throw new UndecodableException(
                    "the record is not a whole " + own.schema().getName() + ": " + e, e);
        }
    }

    private Schema writerSchema(long fingerprint, Schema wanted) throws UndecodableException {
        Schema writer = writers.find(fingerprint)
                .orElseThrow(() -> new UndecodableException(
                        "the writer's schema " + schemaKey(fingerprint) + " is not on " + Topic.SCHEMAS.name()));
        if (!writer.getName().equals(wanted.getName())) {
            throw new UndecodableException("the record is a " + writer.getName() + ", not a " + wanted.getName());
        }
        return writer;
    }

    private static BinaryDecoder body(byte[] bytes) {
        return DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
    }
}
