package dev.slotgate.proxy.secrets;

import dev.slotgate.proxy.tunnel.ClaimedNames;
import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Relay;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContentDecompressor;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.Semaphore;

/** Relays HTTP/1 part by part. After a WebSocket's handshake it relays bytes. */
final class Http1Relay extends ChannelInboundHandlerAdapter {
    private final Link link;
    private boolean switching;

    private Http1Relay(Link link) {
        this.link = link;
    }

    static void start(Link link, SecretSwap swap, Semaphore unread) {
        link.step()
                .pipeline()
                .addLast(
                        new HttpServerCodec(ClaimedNames.httpLimits()),
                        new OutgoingRequests(link, swap),
                        new Relay(link.server(), link.failure()));
        link.server()
                .pipeline()
                .addLast(
                        new HttpClientCodec(ClaimedNames.httpLimits(), false, false),
                        new HttpContentDecompressor(0),
                        new IncomingResponses(link, swap),
                        new Http1Relay(link),
                        new Relay(link.step(), link.failure(), unread));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        switching |= message instanceof HttpResponse response
                && response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS);
        context.fireChannelRead(message);
        if (switching && message instanceof LastHttpContent && link.step().isOpen()) {
            link.step().pipeline().remove(HttpServerCodec.class);
            // With nothing to decode, it would keep asking for more however far behind the step is.
            context.pipeline().remove(HttpContentDecompressor.class);
            context.pipeline().remove(this).remove(HttpClientCodec.class);
        }
    }
}
