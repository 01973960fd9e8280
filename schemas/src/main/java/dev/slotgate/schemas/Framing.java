package dev.slotgate.schemas;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;

/**
 * Walks an encoded event without building it. Avro's readers allocate whatever a length prefix claims, so a dozen bad
 * bytes could otherwise ask for gigabytes.
 */
final class Framing {
    private static final int MAX_DEPTH = 32;

    private final BinaryDecoder in;
    private long itemsLeft;

    private Framing(BinaryDecoder in, int size) {
        this.in = in;
        this.itemsLeft = size;
    }

    /** Throws unless the decoder's {@code size} bytes hold exactly one value of the schema. */
    static void check(Schema schema, BinaryDecoder in, int size) throws IOException {
        new Framing(in, size).walk(schema, 0);
        if (!in.isEnd()) {
            throw new IOException("bytes follow the event");
        }
    }

    private void walk(Schema schema, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("nested deeper than " + MAX_DEPTH);
        }
        switch (schema.getType()) {
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    walk(field.schema(), depth + 1);
                }
            }
            case UNION -> walk(schema.getTypes().get(in.readIndex()), depth + 1);
            case ARRAY -> {
                for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
                    for (long i = claim(block); i > 0; i--) {
                        walk(schema.getElementType(), depth + 1);
                    }
                }
            }
            case MAP -> {
                for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
                    for (long i = claim(block); i > 0; i--) {
                        in.skipString();
                        walk(schema.getValueType(), depth + 1);
                    }
                }
            }
            default -> GenericDatumReader.skip(schema, in);
        }
    }

    private long claim(long items) throws IOException {
        if (items > itemsLeft) {
            throw new IOException("it claims " + items + " items, more than it has bytes");
        }
        itemsLeft -= items;
        return items;
    }
}
