package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.util.ReferenceCountUtil;

/**
 * Reads a copy of what a step sends through a tunnel, and passes the original on only if no other host is named in it. The
 * part of a message that came earlier has passed already, so a protocol that it does not know is never held up. A server
 * acts on no message whose end is missing.
 */
final class NameCheck extends ChannelInboundHandlerAdapter {
    private final EmbeddedChannel reader;
    private boolean rejected;

    NameCheck(EgressDestination destination) {
        reader = new EmbeddedChannel(new ProtocolDetector(destination));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!rejected && accepts(context, (ByteBuf) message)) {
            context.fireChannelRead(message);
            if (reader.pipeline().first() == null && !context.isRemoved()) {
                context.pipeline().remove(this);
            }
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    private boolean accepts(ChannelHandlerContext context, ByteBuf bytes) {
        try {
            reader.writeInbound(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes)));
            reader.releaseInbound();
            return true;
        } catch (RuntimeException e) {
            rejected = true;
            Throwable cause = e instanceof DecoderException ? e.getCause() : e;
            context.fireExceptionCaught(
                    cause instanceof Rejection ? cause : Rejection.malformed("its HTTP is malformed"));
            return false;
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        reader.close();
        reader.releaseInbound();
    }
}
