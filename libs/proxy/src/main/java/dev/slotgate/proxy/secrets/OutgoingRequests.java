package dev.slotgate.proxy.secrets;

import dev.slotgate.proxy.tunnel.ClaimedNames;
import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Rejection;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.ReferenceCountUtil;

/** Checks each request's host, puts the secrets in its headers, and asks for a response in which they can be masked. */
final class OutgoingRequests extends ChannelInboundHandlerAdapter {
    private final Link link;
    private final SecretSwap swap;

    OutgoingRequests(Link link, SecretSwap swap) {
        this.link = link;
        this.swap = swap;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            // When the step hangs up, the decoder reports the request that it cut short. That is no offence.
            if (message instanceof HttpObject part && link.step().isActive()) {
                ClaimedNames.require(part, link.destination());
                if (part instanceof HttpRequest request) {
                    rewrite(request);
                }
            } else if (!link.step().isActive()) {
                ReferenceCountUtil.release(message);
                return;
            }
        } catch (Rejection e) {
            ReferenceCountUtil.release(message);
            link.failure().accept(e);
            return;
        }
        context.fireChannelRead(message);
    }

    private void rewrite(HttpRequest request) {
        HttpHeaders headers = request.headers();
        if (request.method().equals(HttpMethod.CONNECT) || !headers.contains(HttpHeaderNames.HOST)) {
            throw Rejection.malformed(
                    "a request for a destination with a secret must name its host, and cannot be CONNECT");
        }
        headers.set(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.IDENTITY);
        headers.remove(HttpHeaderNames.SEC_WEBSOCKET_EXTENSIONS).remove("grpc-accept-encoding");
        if (!headers.getAll(HttpHeaderNames.UPGRADE).stream().allMatch("websocket"::equalsIgnoreCase)) {
            headers.remove(HttpHeaderNames.UPGRADE);
        }
        // The answer to TRACE is the request itself.
        if (!request.method().name().matches("(?i)TRAC[EK]")) {
            swap.fill(headers);
        }
    }
}
