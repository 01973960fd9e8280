package dev.slotgate.proxy.secrets;

import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.schemas.Mask;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Masks the secrets in responses, and in what follows a WebSocket's. Lengths stay as they are. */
final class IncomingResponses extends ChannelInboundHandlerAdapter {
    /** A message may happen to end as a secret begins, and must not wait for the next one. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Link link;
    private final SecretSwap swap;
    private Mask mask;
    private boolean webSocket;
    private @Nullable ScheduledFuture<?> release;

    IncomingResponses(Link link, SecretSwap swap) {
        this.link = link;
        this.swap = swap;
        this.mask = swap.newMask();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (release != null) {
            release.cancel(false);
        }
        if (!link.step().isOpen()) {
            ReferenceCountUtil.release(message);
            return;
        }
        Optional<Exception> fault = faultIn(message);
        if (fault.isPresent()) {
            ReferenceCountUtil.release(message);
            link.failure().accept(fault.get());
            return;
        }
        if (message instanceof HttpResponse response) {
            mask = swap.newMask();
            swap.mask(response.headers());
            response.setStatus(HttpResponseStatus.valueOf(
                    response.status().code(), swap.mask(response.status().reasonPhrase())));
        }
        if (message instanceof LastHttpContent last) {
            swap.mask(last.trailingHeaders());
            context.fireChannelRead(last.replace(Unpooled.wrappedBuffer(mask.last(take(last.content())))));
        } else if (message instanceof HttpContent content) {
            pass(context, mask.next(take(content.content())), DefaultHttpContent::new);
        } else if (message instanceof ByteBuf frames) {
            webSocket = true;
            pass(context, mask.next(take(frames)), bytes -> bytes);
        } else {
            context.fireChannelRead(message);
        }
    }

    /** A WebSocket has no last part but the end of its TLS. Without the server's goodbye, it may be cut inside a secret. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (webSocket && event instanceof SslCloseCompletionEvent end) {
            byte[] rest = end.isSuccess() ? mask.last(new byte[0]) : mask.releaseIfHarmless();
            context.fireChannelRead(Unpooled.wrappedBuffer(rest));
        }
        context.fireUserEventTriggered(event);
    }

    private Optional<Exception> faultIn(Object message) {
        if (message instanceof HttpObject part && part.decoderResult().isFailure()) {
            return Optional.of(new IOException("its response was malformed or cut short"));
        }
        if (!(message instanceof HttpResponse response)) {
            return Optional.empty();
        }
        return Stream.of(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderNames.TRANSFER_ENCODING)
                .flatMap(name -> response.headers().getAll(name).stream())
                .filter(encoding -> !encoding.matches("(?i)|identity|chunked"))
                .findFirst()
                .map(encoding -> new Rejection(Reason.UNMASKABLE, swap.mask(encoding)));
    }

    private void pass(ChannelHandlerContext context, byte[] safe, Function<ByteBuf, Object> wrap) {
        Consumer<byte[]> send = bytes -> {
            if (bytes.length > 0) {
                context.fireChannelRead(wrap.apply(Unpooled.wrappedBuffer(bytes)));
            }
        };
        send.accept(safe);
        if (mask.holdsBack()) {
            release = context.executor()
                    .schedule(() -> send.accept(mask.releaseIfHarmless()), PAUSE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private static byte[] take(ByteBuf buffer) {
        byte[] bytes = ByteBufUtil.getBytes(buffer);
        buffer.release();
        return bytes;
    }
}
