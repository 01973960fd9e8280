package dev.slotgate.sandbox.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.slotgate.events.OutputFile;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads an output once, in bounded memory: the bytes that are parsed are the bytes that are hashed and returned. */
final class OutputContent {
    private static final int MOST_TEXT_BYTES = 64 * 1024;
    private static final String FIX = "have the step write exactly one JSON value, in UTF-8";

    // Each open level keeps its key, so depth times key length bounds the memory. Strings are skipped, never held.
    private static final int MOST_DEPTH = 1_000;
    private static final int MOST_TOKEN_CHARS = 50_000;
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MOST_DEPTH)
                    .maxNameLength(MOST_TOKEN_CHARS)
                    .maxNumberLength(MOST_TOKEN_CHARS)
                    .maxStringLength(MOST_TOKEN_CHARS)
                    .build())
            .build();

    private OutputContent() {}

    static OutputFile read(Output output, InputStream bytes, long size) throws IOException, RefusedException {
        MessageDigest digest = Digests.sha256();
        InputStream hashed = new DigestInputStream(bytes, digest);
        byte[] head = hashed.readNBytes(MOST_TEXT_BYTES);
        if (output.isJson()) {
            requireJson(output, new SequenceInputStream(new ByteArrayInputStream(head), hashed));
        } else {
            hashed.transferTo(OutputStream.nullOutputStream());
        }
        return new OutputFile(
                output.name(),
                size,
                HexFormat.of().formatHex(digest.digest()),
                size <= MOST_TEXT_BYTES ? text(head) : null);
    }

    // The parser's own messages quote the file, and no content may reach the audit trail.
    private static void requireJson(Output output, InputStream bytes) throws IOException, RefusedException {
        try (JsonParser parser = JSON.createParser(new InputStreamReader(bytes, UTF_8.newDecoder()))) {
            if (parser.nextToken() == null) {
                throw output.invalid("is not JSON: it is empty", FIX);
            }
            parser.skipChildren();
            if (parser.nextToken() != null) {
                throw output.invalid("is not JSON: a second value starts" + at(parser.currentTokenLocation()), FIX);
            }
        } catch (StreamConstraintsException e) {
            throw output.invalid(
                    "nests deeper than %d levels, or has a key or number longer than %d characters"
                            .formatted(MOST_DEPTH, MOST_TOKEN_CHARS),
                    "simplify it, or give it a name that does not end in .json");
        } catch (JsonProcessingException e) {
            throw output.invalid("is not JSON: it is malformed or cut short" + at(e.getLocation()), FIX);
        } catch (CharacterCodingException e) {
            throw output.invalid("is not JSON: it is not UTF-8", FIX);
        }
    }

    private static String at(@Nullable JsonLocation location) {
        return location == null ? "" : " at line %d, column %d".formatted(location.getLineNr(), location.getColumnNr());
    }

    private static @Nullable String text(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException binary) {
            return null;
        }
    }
}
