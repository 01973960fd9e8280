package dev.slotgate.proxy.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NameCheckTest {
    private static final String GOOD = "GET / HTTP/1.1\r\nHost: API.test.:443\r\n\r\n";
    private static final String OTHER = "GET / HTTP/1.1\r\nHost: other.test\r\n\r\n";
    private static final String UPGRADE = "GET / HTTP/1.1\r\nHost: api.test\r\nUpgrade: websocket\r\n\r\n";

    static Stream<String> harmless() throws Exception {
        return Stream.of(
                GOOD + GOOD,
                hello("api.test") + OTHER,
                inSmallRecords(hello("api.test")),
                UPGRADE + "\u0081\5hello",
                http2("api.test"),
                "POST / HTTP/1.1\r\nHost: api.test\r\nContent-Length: " + OTHER.length() + "\r\n\r\n" + OTHER,
                "hello",
                "SSH-2.0-OpenSSH_9.2 Debian\r\n",
                "KEYS *\r\n",
                "\0\0\0\10\4\u00d2\26/");
    }

    @ParameterizedTest
    @MethodSource("harmless")
    void passesAtOnceAndUnchanged(String sent) {
        for (int size : List.of(1, 7, sent.length())) {
            assertThat(passed(sent, size)).isEqualTo(sent);
        }
    }

    static Stream<String> namingAnother() throws Exception {
        return Stream.of(
                OTHER,
                GOOD + OTHER,
                "\r\n" + OTHER,
                UPGRADE + OTHER,
                OTHER.replace("GET", "get"),
                GOOD.replace("GET", "X1") + OTHER,
                GOOD.replace("GET", "X".repeat(40)) + OTHER,
                hello("other.test"),
                inSmallRecords(hello("other.test")),
                hello(null),
                "\25\3\1\0\2\1p" + hello("other.test"),
                http2("other.test"),
                "GET http://other.test/ HTTP/1.1\r\nHost: api.test\r\n\r\n",
                "GET http://api.test@other.test/ HTTP/1.1\r\nHost: api.test\r\n\r\n",
                "GET / HTTP/1.1\r\nHost: api.test\r\nHost: other.test\r\n\r\n",
                "CONNECT other.test:443 HTTP/1.1\r\n\r\n",
                "POST / HTTP/1.1\r\nHost: api.test\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n");
    }

    @ParameterizedTest
    @MethodSource("namingAnother")
    void neverArrivesWhole(String sent) {
        for (int size : List.of(1, 7, sent.length())) {
            assertThat(passed(sent, size)).hasSizeLessThan(sent.length());
        }
    }

    @Property(tries = 3000)
    void damagedMessagesEndInARejectionOrPassUnchanged(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        char[] sent = List.of(Samples.HELLO, GOOD + GOOD, UPGRADE + GOOD, http2("api.test"))
                .get(random.nextInt(4))
                .toCharArray();
        for (int i = random.nextInt(6); i >= 0; i--) {
            sent[random.nextInt(sent.length)] = (char) random.nextInt(256);
        }
        String text = new String(sent);

        assertThat(text).startsWith(passed(text, 1 + random.nextInt(sent.length)));
        try {
            ClientHello.peek(Unpooled.copiedBuffer(text, ISO_8859_1));
        } catch (RuntimeException e) {
            assertThat(e).isInstanceOf(Rejection.class);
        }
    }

    private static final class Samples {
        static final String HELLO = hello("api.test");
    }

    private static String passed(String sent, int size) {
        EmbeddedChannel channel = new EmbeddedChannel(new NameCheck(EgressDestination.parse("api.test")));
        StringBuilder passed = new StringBuilder();
        for (int at = 0; at < sent.length(); at += size) {
            try {
                channel.writeInbound(
                        Unpooled.copiedBuffer(sent.substring(at, Math.min(sent.length(), at + size)), ISO_8859_1));
            } catch (Rejection e) {
                assertThat(e).message().isNotBlank();
            }
            for (ByteBuf part = channel.readInbound(); part != null; part = channel.readInbound()) {
                passed.append(part.toString(ISO_8859_1));
            }
        }
        return passed.toString();
    }

    private static String hello(String name) {
        try {
            SSLEngine client = SSLContext.getDefault().createSSLEngine(name, 443);
            client.setUseClientMode(true);
            ByteBuffer record = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
            client.wrap(ByteBuffer.allocate(0), record);
            return ISO_8859_1.decode(record.flip()).toString();
        } catch (IOException | java.security.GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    private static String inSmallRecords(String hello) {
        return Pattern.compile("(?s).{1,3}")
                .matcher(hello.substring(5))
                .results()
                .map(part -> "\26\3\1\0" + (char) part.group().length() + part.group())
                .collect(Collectors.joining());
    }

    private static String http2(String authority) {
        String headers = "\u0082\u0086\u0084\1" + (char) authority.length() + authority;
        return "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + "\0\0\0\4\0\0\0\0\0" + "\0\0" + (char) headers.length()
                + "\1\5\0\0\0\1" + headers;
    }
}
