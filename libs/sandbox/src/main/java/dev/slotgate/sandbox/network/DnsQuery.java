package dev.slotgate.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.egress.EgressDestination;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A DNS query with one question, as RFC 1035 lays it out. Whatever follows the question is ignored. */
final class DnsQuery {
    private static final int HEADER_BYTES = 12;
    private static final int TYPE_AND_CLASS_BYTES = 4;
    private static final int LONGEST_LABEL = 63;
    private static final int LONGEST_NAME = 255;
    private static final short TYPE_A = 1;
    private static final short INTERNET = 1;
    private static final int RESPONSE_OR_OTHER_OPERATION = 0xF800;
    private static final int AUTHORITATIVE_RESPONSE = 0x8580;
    private static final int NO_SUCH_NAME = 3;
    private static final short THE_QUESTIONS_NAME = (short) 0xC00C;
    private static final int SECONDS_TO_KEEP = 60;
    private static final int ANSWER_BYTES = 16;

    private final byte[] headerAndQuestion;
    private final List<String> labels;

    private DnsQuery(byte[] headerAndQuestion, List<String> labels) {
        this.headerAndQuestion = headerAndQuestion;
        this.labels = labels;
    }

    /** Empty for anything else, a compressed name included. */
    static Optional<DnsQuery> parse(byte[] packet) {
        ByteBuffer in = ByteBuffer.wrap(packet);
        if (packet.length <= HEADER_BYTES
                || (in.getShort(2) & RESPONSE_OR_OTHER_OPERATION) != 0
                || in.getShort(4) != 1) {
            return Optional.empty();
        }
        List<String> labels = new ArrayList<>();
        int at = HEADER_BYTES;
        while (packet[at] != 0) {
            int length = Byte.toUnsignedInt(packet[at]);
            int next = at + 1 + length;
            if (length > LONGEST_LABEL || next >= packet.length || next - HEADER_BYTES >= LONGEST_NAME) {
                return Optional.empty();
            }
            labels.add(new String(packet, at + 1, length, ISO_8859_1));
            at = next;
        }
        int end = at + 1 + TYPE_AND_CLASS_BYTES;
        return end > packet.length ? Optional.empty() : Optional.of(new DnsQuery(Arrays.copyOf(packet, end), labels));
    }

    /** Empty if no host could have it, as when a label holds a dot or a NUL. */
    Optional<String> name() {
        return labels.stream().anyMatch(label -> label.contains("."))
                ? Optional.empty()
                : EgressDestination.nameIn(String.join(".", labels));
    }

    /** For a message. */
    String spelling() {
        return Text.printable(
                labels.stream().map(label -> label.replace(".", "\\.")).collect(Collectors.joining(".")));
    }

    /** A question about any other kind of record is told that the name has none. */
    byte[] answer(InetAddress address) {
        ByteBuffer question = ByteBuffer.wrap(headerAndQuestion);
        int end = headerAndQuestion.length;
        if (question.getShort(end - TYPE_AND_CLASS_BYTES) != TYPE_A || question.getShort(end - 2) != INTERNET) {
            return response(0, 0).array();
        }
        return response(0, 1)
                .putShort(THE_QUESTIONS_NAME)
                .putShort(TYPE_A)
                .putShort(INTERNET)
                .putInt(SECONDS_TO_KEEP)
                .putShort((short) Integer.BYTES)
                .put(address.getAddress())
                .array();
    }

    byte[] noSuchName() {
        return response(NO_SUCH_NAME, 0).array();
    }

    private ByteBuffer response(int error, int answers) {
        return ByteBuffer.allocate(headerAndQuestion.length + answers * ANSWER_BYTES)
                .put(headerAndQuestion)
                .putShort(2, (short) (AUTHORITATIVE_RESPONSE | error))
                .putShort(6, (short) answers)
                .putInt(8, 0);
    }
}
