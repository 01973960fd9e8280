package dev.slotgate.proxy;

import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the launcher has yet to hear of one step. Repeats are counted, so a flood of them takes no memory. */
final class StepReport {
    private static final int MOST_DETAILS = 100;
    private static final int LONGEST_DETAIL = 300;

    private record Cause(EgressDestination destination, EgressEvent.Reason reason, String detail) {}

    private static final class Counts {
        long connections;
        long sent;
        long received;
    }

    private final ProxyMetrics metrics;
    private final Consumer<EgressEvent> launcher;
    private final Map<EgressDestination, Counts> traffic = new LinkedHashMap<>();
    private final Map<Cause, Long> rejections = new LinkedHashMap<>();
    private final Map<EgressDestination, String> unreachable = new LinkedHashMap<>();
    private List<EgressEvent.Total> told = List.of();

    StepReport(ProxyMetrics metrics, Consumer<EgressEvent> launcher) {
        this.metrics = metrics;
        this.launcher = launcher;
    }

    void failed(EgressDestination destination, Throwable cause) {
        String message = Text.shorten(String.valueOf(cause.getMessage()), LONGEST_DETAIL);
        if (cause instanceof Rejection rejection) {
            metrics.rejections.increment();
            Cause exact = new Cause(destination, rejection.reason(), message);
            boolean room = rejections.size() < MOST_DETAILS || rejections.containsKey(exact);
            rejections.merge(room ? exact : new Cause(destination, rejection.reason(), "(others)"), 1L, Long::sum);
        } else {
            unreachable.put(destination, message);
        }
    }

    /** Counts a connection, and returns the handler that counts its bytes at the step's end. */
    ChannelDuplexHandler connected(EgressDestination destination) {
        Counts counts = traffic.computeIfAbsent(destination, unused -> new Counts());
        counts.connections++;
        metrics.connections.increment();
        return new ChannelDuplexHandler() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                counts.sent += ((ByteBuf) message).readableBytes();
                metrics.sent.add(((ByteBuf) message).readableBytes());
                context.fireChannelRead(message);
            }

            @Override
            public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
                counts.received += ((ByteBuf) message).readableBytes();
                metrics.received.add(((ByteBuf) message).readableBytes());
                context.write(message, promise);
            }
        };
    }

    void send() {
        rejections.forEach((cause, count) -> launcher.accept(new EgressEvent.Rejected(
                cause.destination().host(), cause.destination().port(), cause.reason(), cause.detail(), count)));
        rejections.clear();
        unreachable.forEach(
                (destination, cause) -> launcher.accept(new EgressEvent.Unreachable(destination.toString(), cause)));
        unreachable.clear();
        List<EgressEvent.Total> totals = new ArrayList<>();
        traffic.forEach((to, counts) ->
                totals.add(new EgressEvent.Total(to.toString(), counts.connections, counts.sent, counts.received)));
        if (!totals.equals(told)) {
            told = totals;
            launcher.accept(new EgressEvent.Totals(totals));
        }
    }
}
