package dev.slotgate.proxy.secrets;

import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.proxy.tunnel.Relay;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContentDecompressor;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.codec.http2.Http2UnknownFrame;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Gives each of the step's HTTP/2 streams one to the server. Each pair has its own flow control, so none holds up another. */
final class Http2Relay {
    /** Of one step. */
    static final int MOST_STREAMS = 512;

    private static final int STREAMS_OF_A_CONNECTION = 100;
    private static final int MOST_HEADER_BYTES = 64 * 1024;
    private static final int STREAM_WINDOW = 256 * 1024;

    private final Link link;
    private final SecretSwap swap;
    private final Semaphore streams;
    private final Semaphore unread;

    Http2Relay(Link link, SecretSwap swap, Semaphore streams, Semaphore unread) {
        this.unread = unread;
        this.link = link;
        this.swap = swap;
        this.streams = streams;
    }

    void start() {
        link.server()
                .pipeline()
                .addLast(
                        Http2FrameCodecBuilder.forClient()
                                .initialSettings(settings().pushEnabled(false))
                                .encoderEnforceMaxConcurrentStreams(true)
                                .gracefulShutdownTimeoutMillis(-1)
                                .build(),
                        new DropUnknownFrames(),
                        new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()),
                        new EndTogether(link.step()));
        link.step()
                .pipeline()
                .addLast(
                        Http2FrameCodecBuilder.forServer()
                                .initialSettings(settings().maxConcurrentStreams(STREAMS_OF_A_CONNECTION))
                                .gracefulShutdownTimeoutMillis(-1)
                                .build(),
                        new DropUnknownFrames(),
                        new Http2MultiplexHandler(new ChannelInitializer<Http2StreamChannel>() {
                            @Override
                            protected void initChannel(Http2StreamChannel stream) {
                                pair(stream);
                            }
                        }),
                        new EndTogether(link.server()));
        // Room for every stream's window, so that one that has stalled takes none from another.
        Stream.of(link.step(), link.server())
                .forEach(end ->
                        end.writeAndFlush(new DefaultHttp2WindowUpdateFrame(STREAMS_OF_A_CONNECTION * STREAM_WINDOW)));
    }

    private static Http2Settings settings() {
        return new Http2Settings().maxHeaderListSize(MOST_HEADER_BYTES).initialWindowSize(STREAM_WINDOW);
    }

    private void pair(Http2StreamChannel inner) {
        if (!streams.tryAcquire()) {
            link.failure().accept(new Rejection(Reason.TOO_MANY, MOST_STREAMS + " HTTP/2 streams"));
            return;
        }
        inner.config().setAutoRead(false);
        Future<Http2StreamChannel> opened = new Http2StreamChannelBootstrap(link.server()).open();
        opened.addListener(done -> {
            if (!done.isSuccess()) {
                streams.release();
                inner.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.REFUSED_STREAM));
                return;
            }
            Http2StreamChannel outer = opened.getNow();
            inner.closeFuture().addListener(one -> outer.closeFuture().addListener(both -> streams.release()));
            outer.pipeline()
                    .addLast(
                            new Http2StreamFrameToHttpObjectCodec(false),
                            new HttpContentDecompressor(0),
                            new IncomingResponses(link, swap),
                            new Relay(inner, link.failure(), unread));
            inner.pipeline()
                    .addLast(
                            new Http2StreamFrameToHttpObjectCodec(true),
                            new OutgoingRequests(link, swap),
                            new Relay(outer, link.failure()));
            inner.config().setAutoRead(true);
        });
    }

    /** Flow control does not count them, so they could pile up in a stream that is not being read. */
    private static final class DropUnknownFrames extends SimpleChannelInboundHandler<Http2UnknownFrame> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2UnknownFrame frame) {}
    }

    /** Closing a connection says GOAWAY, and lets its streams finish. */
    private static final class EndTogether extends ChannelInboundHandlerAdapter {
        private final Channel peer;

        EndTogether(Channel peer) {
            this.peer = peer;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            if (frame instanceof Http2GoAwayFrame) {
                peer.close();
            }
            ReferenceCountUtil.release(frame);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            peer.close();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Relay.reset(context.channel());
        }
    }
}
