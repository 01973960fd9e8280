package dev.slotgate.schemas.egress;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Orders and events travel as lines of JSON, over a Unix socket. A field that the reader does not know is an error. */
public final class EgressWire {
    /** The socket's name in egress-svc's folder. */
    public static final String SOCKET = "socket";

    private static final ObjectMapper JSON = new ObjectMapper();

    private EgressWire() {}

    public static byte[] line(Object orderOrEvent) {
        try {
            return (JSON.writeValueAsString(orderOrEvent) + "\n").getBytes(UTF_8);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(Class<T> type, String line) throws IOException {
        return JSON.readValue(line, type);
    }
}
