package dev.slotgate.proxy.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.proxy.tunnel.ClientHello;
import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.proxy.tunnel.Relay;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import dev.slotgate.schemas.egress.StepRules;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Stands between one step and the destinations of its bound secrets. The destination proves who it is first. Only then is the
 * step answered, in the protocol that the destination chose. What is not TLS gets a tunnel, and so no secret.
 */
public final class Interceptor {
    private static final int MOST_UNREAD_BYTES = 64 << 20;
    private static final String HTTP_2 = "h2";
    private static final List<String> PROTOCOLS = List.of(HTTP_2, "http/1.1");

    private final StepAuthority authority = new StepAuthority();
    private final Semaphore streams = new Semaphore(Http2Relay.MOST_STREAMS);
    private final Semaphore unread = new Semaphore(MOST_UNREAD_BYTES);
    private final SslContext client;

    public Interceptor(StepRules rules) throws IOException {
        SslContextBuilder builder = SslContextBuilder.forClient();
        if (!rules.authorities().isEmpty()) {
            builder.trustManager(new ByteArrayInputStream(rules.authorities().getBytes(UTF_8)));
        }
        client = builder.build();
    }

    public String authority() {
        return authority.pem();
    }

    public void intercept(Link link, List<StepRules.BoundSecret> secrets) {
        link.server().pipeline().addLast(new Relay(link.step(), link.failure()));
        // The relay only sees to the end of a step that leaves before it has said anything.
        link.step()
                .pipeline()
                .addLast(new FirstMessage(link, new SecretSwap(secrets)), new Relay(link.server(), link.failure()));
    }

    /** Holds the step's first bytes until it is known who is to read them. */
    private final class FirstMessage extends ByteToMessageDecoder {
        private final Link link;
        private final SecretSwap swap;
        private boolean verifying;

        FirstMessage(Link link, SecretSwap swap) {
            this.link = link;
            this.swap = swap;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            try {
                if (!link.step().isOpen()) {
                    in.skipBytes(in.readableBytes());
                } else if (!verifying) {
                    choose(context, in);
                } else if (in.readableBytes() > 2 * ClientHello.MOST_BYTES) {
                    throw Rejection.malformed("it sent too much before its TLS was set up");
                }
            } catch (Rejection e) {
                link.failure().accept(e);
            }
        }

        private void choose(ChannelHandlerContext context, ByteBuf in) {
            if (!ClientHello.mayBeTls(in)
                    || (in.readableBytes() >= ClientHello.TELLING_BYTES
                            && !ClientHello.isTls(in, link.destination()))) {
                tunnel(context);
                return;
            }
            ClientHello.peek(in).ifPresent(hello -> {
                hello.requireNames(link.destination());
                // Whatever it offers: through a tunnel it could read back, unmasked, a header that the server has kept.
                verifying = true;
                verify(
                        context,
                        hello.protocols().stream().filter(PROTOCOLS::contains).toList());
            });
        }

        private void tunnel(ChannelHandlerContext context) {
            context.pipeline().remove(Relay.class);
            link.tunnelOutward();
            context.pipeline().remove(this);
        }

        private void verify(ChannelHandlerContext context, List<String> protocols) {
            // From here on each side's end is TLS's own affair, and half of a connection is of no use.
            Stream.of(link.step(), link.server())
                    .forEach(end -> end.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false));
            SslHandler tls = offering(
                    protocols,
                    client.newHandler(
                            context.alloc(),
                            link.destination().host(),
                            link.destination().port()));
            tls.handshakeFuture().addListener(done -> {
                if (done.isSuccess()) {
                    answer(context, tls.engine().getApplicationProtocol());
                } else if (link.step().isOpen()) {
                    link.failure().accept(explain(done.cause()));
                }
            });
            link.server()
                    .pipeline()
                    .addBefore(link.server().pipeline().context(Relay.class).name(), null, tls);
        }

        private void answer(ChannelHandlerContext context, @Nullable String protocol) {
            try {
                List<String> chosen = protocol == null || protocol.isEmpty() ? List.of() : List.of(protocol);
                SslHandler tls = offering(
                        chosen, authority.serverFor(link.destination().host()).newHandler(context.alloc()));
                link.server().pipeline().remove(Relay.class);
                context.pipeline().remove(Relay.class);
                context.pipeline().addLast(tls);
                if (HTTP_2.equals(protocol)) {
                    new Http2Relay(link, swap, streams, unread).start();
                } else {
                    Http1Relay.start(link, swap, unread);
                }
                context.pipeline().remove(this);
            } catch (IOException | RuntimeException e) {
                link.failure().accept(e);
            }
        }
    }

    private static SslHandler offering(List<String> protocols, SslHandler tls) {
        SSLParameters parameters = tls.engine().getSSLParameters();
        parameters.setApplicationProtocols(protocols.toArray(String[]::new));
        if (tls.engine().getUseClientMode()) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        }
        tls.engine().setSSLParameters(parameters);
        // A reader that is slow must still get all that came before the end.
        tls.setCloseNotifyFlushTimeoutMillis(0);
        return tls;
    }

    private static Throwable explain(Throwable failure) {
        Throwable innermost = failure;
        boolean untrusted = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            untrusted |= cause instanceof CertificateException;
            innermost = cause;
        }
        return untrusted
                ? new Rejection(Reason.UNTRUSTED, String.valueOf(innermost.getMessage()))
                : new IOException(
                        "its TLS handshake failed: " + failure.getClass().getSimpleName());
    }
}
