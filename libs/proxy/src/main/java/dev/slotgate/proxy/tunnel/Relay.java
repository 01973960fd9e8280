package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressEvent.Reason;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes what one channel reads to its peer, with its end. While the peer is behind, this one is not read. */
public final class Relay extends ChannelInboundHandlerAdapter {
    private final Channel peer;
    private final Consumer<Throwable> failure;
    private final Semaphore room;
    private ChannelFuture lastWrite;
    private @Nullable Http2ResetFrame streamReset;

    public Relay(Channel peer, Consumer<Throwable> failure) {
        this(peer, failure, new Semaphore(Integer.MAX_VALUE));
    }

    /** One read is small, but what a compressed one expands to need not be. {@code room} bounds the bytes that wait. */
    public Relay(Channel peer, Consumer<Throwable> failure, Semaphore room) {
        this.room = room;
        this.peer = peer;
        this.failure = failure;
        this.lastWrite = peer.newSucceededFuture();
    }

    /** Closes at once, so that the other side cannot take a part for the whole. */
    public static void reset(Channel channel) {
        if (!channel.isOpen()) {
            return;
        }
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
        if (channel.isRegistered()) {
            // Past TLS and HTTP/2, which would say goodbye first.
            channel.unsafe().close(channel.voidPromise());
        } else {
            channel.unsafe().closeForcibly();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!peer.isOpen() || !(message instanceof ByteBuf || message instanceof HttpObject)) {
            ReferenceCountUtil.release(message);
            return;
        }
        int size = message instanceof ByteBufHolder part ? part.content().readableBytes() : 0;
        if (!room.tryAcquire(size)) {
            ReferenceCountUtil.release(message);
            failure.accept(new Rejection(Reason.TOO_MANY, "too many unread responses"));
            return;
        }
        lastWrite = peer.writeAndFlush(message).addListener(written -> {
            room.release(size);
            if (!written.isSuccess()) {
                reset(peer);
            }
        });
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        peer.config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && peer instanceof DuplexChannel duplex) {
            lastWrite.addListener(written -> duplex.shutdownOutput().addListener(shut -> {
                if (!shut.isSuccess() || ((DuplexChannel) context.channel()).isOutputShutdown()) {
                    context.close();
                }
            }));
        } else if (event instanceof Http2ResetFrame frame) {
            streamReset = new DefaultHttp2ResetFrame(frame.errorCode());
        } else if (event instanceof Http2GoAwayFrame frame) {
            // Only a stream that was never taken up hears of it, so the client may send that one again.
            streamReset = new DefaultHttp2ResetFrame(Http2Error.REFUSED_STREAM);
            frame.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lastWrite.addListener(written -> {
            if (streamReset != null && peer.isActive()) {
                peer.writeAndFlush(streamReset);
            }
            peer.close();
        });
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Rejection) {
            failure.accept(cause);
        } else {
            // The peer still gets what came before the failure, such as the response that explains it.
            lastWrite.addListener(written -> reset(peer));
            reset(context.channel());
        }
    }
}
