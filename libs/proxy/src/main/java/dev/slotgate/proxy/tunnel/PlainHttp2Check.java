package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2FrameTypes;
import io.netty.handler.codec.http2.Http2Headers;
import java.util.List;
import java.util.stream.Stream;

/** Checks the host of each request in HTTP/2 without TLS, as gRPC often uses it. */
final class PlainHttp2Check extends ByteToMessageDecoder {
    private static final int PREFACE_BYTES = 24;
    private static final int MOST_BYTES = 64 * 1024;

    private final DefaultHttp2FrameReader frames =
            new DefaultHttp2FrameReader(new DefaultHttp2HeadersDecoder(true, MOST_BYTES));
    private final Http2FrameAdapter requests;
    private int toSkip = PREFACE_BYTES;

    PlainHttp2Check(EgressDestination destination) throws Http2Exception {
        // The server's settings are not read, so these allow for generous ones.
        frames.maxFrameSize(MOST_BYTES);
        frames.headersConfiguration().maxHeaderTableSize(MOST_BYTES);
        requests = new Http2FrameAdapter() {
            @Override
            public void onHeadersRead(
                    ChannelHandlerContext context, int stream, Http2Headers headers, int padding, boolean last) {
                Stream.concat(Stream.ofNullable(headers.authority()), headers.getAll(HttpHeaderNames.HOST).stream())
                        .forEach(host -> ClaimedNames.requireAuthority(host.toString(), destination));
            }

            @Override
            public void onHeadersRead(
                    ChannelHandlerContext context,
                    int stream,
                    Http2Headers headers,
                    int parent,
                    short weight,
                    boolean exclusive,
                    int padding,
                    boolean last) {
                onHeadersRead(context, stream, headers, padding, last);
            }
        };
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Http2Exception {
        if (toSkip > 0) {
            int skipped = Math.min(toSkip, in.readableBytes());
            in.skipBytes(skipped);
            toSkip -= skipped;
        } else if (in.readableBytes() >= Http2CodecUtil.FRAME_HEADER_LENGTH) {
            int length = Http2CodecUtil.FRAME_HEADER_LENGTH + in.getUnsignedMedium(in.readerIndex());
            if (in.getByte(in.readerIndex() + 3) == Http2FrameTypes.DATA) {
                in.skipBytes(Http2CodecUtil.FRAME_HEADER_LENGTH);
                toSkip = length - Http2CodecUtil.FRAME_HEADER_LENGTH;
            } else if (length > MOST_BYTES) {
                throw Rejection.malformed("its HTTP/2 has a frame of over 64 KiB that is not data");
            } else if (in.readableBytes() >= length) {
                frames.readFrame(context, in.readSlice(length), requests);
            }
        }
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        frames.close();
    }
}
