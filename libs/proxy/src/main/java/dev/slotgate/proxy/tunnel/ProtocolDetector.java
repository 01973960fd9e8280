package dev.slotgate.proxy.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Exception;
import java.util.List;
import java.util.regex.Pattern;

/** Tells TLS and HTTP by their first bytes. It leaves its pipeline empty once there is nothing more to check. */
final class ProtocolDetector extends ByteToMessageDecoder {
    private static final int LONGEST_LINE = 32 * 1024;
    private static final int TELLING_BYTES = 32;
    private static final Pattern METHOD_SO_FAR = Pattern.compile("[\\w!#$%&'*+.^`|~-]+(\\s.*)?", Pattern.DOTALL);
    private static final Pattern REQUEST_LINE = Pattern.compile("(?i).*\\sHTTP/.*|GET\\s+[a-z]+://.*", Pattern.DOTALL);
    private static final Pattern REQUEST_START = Pattern.compile("\\S+\\s+(/|[A-Za-z]+://)");

    private final EgressDestination destination;

    ProtocolDetector(EgressDestination destination) {
        this.destination = destination;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Http2Exception {
        // Servers pass over blank lines before a request.
        while (in.isReadable() && " \t\r\n".indexOf(in.getByte(in.readerIndex())) >= 0) {
            in.skipBytes(1);
        }
        if (!in.isReadable()) {
            return;
        }
        if (!ClientHello.mayBeTls(in)) {
            detectHttp(context, in);
        } else if (in.readableBytes() >= ClientHello.TELLING_BYTES && !ClientHello.isTls(in, destination)) {
            context.pipeline().remove(this);
        } else {
            ClientHello.peek(in).ifPresent(hello -> {
                hello.requireNames(destination);
                context.pipeline().remove(this);
            });
        }
    }

    private void detectHttp(ChannelHandlerContext context, ByteBuf in) throws Http2Exception {
        if (!METHOD_SO_FAR.matcher(start(in, TELLING_BYTES)).matches()) {
            context.pipeline().remove(this);
            return;
        }
        int length = in.bytesBefore(Math.min(in.readableBytes(), LONGEST_LINE), (byte) '\n');
        if (length < 0 && in.readableBytes() < LONGEST_LINE) {
            return;
        }
        String line = start(in, length < 0 ? LONGEST_LINE : length);
        if (line.startsWith("PRI * HTTP/2")) {
            context.pipeline().replace(this, null, new PlainHttp2Check(destination));
        } else if (length < 0
                ? REQUEST_START.matcher(line).lookingAt()
                : REQUEST_LINE.matcher(line).matches()) {
            context.pipeline()
                    .addLast(new RequestCheck())
                    .replace(this, null, new HttpRequestDecoder(ClaimedNames.httpLimits()) {
                        /** The server might end the body elsewhere, and so find a request that was never checked. */
                        @Override
                        protected void handleTransferEncodingChunkedWithContentLength(HttpMessage message) {
                            throw new IllegalArgumentException("two lengths");
                        }
                    });
        } else {
            context.pipeline().remove(this);
        }
    }

    private static String start(ByteBuf in, int length) {
        return in.toString(in.readerIndex(), Math.min(length, in.readableBytes()), ISO_8859_1);
    }

    private final class RequestCheck extends SimpleChannelInboundHandler<HttpObject> {
        private boolean upgrading;

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
            ClaimedNames.require(part, destination);
            if (part instanceof HttpRequest request) {
                upgrading = request.headers().contains(HttpHeaderNames.UPGRADE);
            }
            // If the server declines, what follows is HTTP again, and is found to be.
            if (upgrading && part instanceof LastHttpContent) {
                context.pipeline()
                        .remove(this)
                        .replace(HttpRequestDecoder.class, null, new ProtocolDetector(destination));
            }
        }
    }
}
