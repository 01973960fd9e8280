package dev.slotgate.proxy;

import dev.slotgate.proxy.secrets.Interceptor;
import dev.slotgate.proxy.tunnel.Link;
import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.proxy.tunnel.Relay;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import dev.slotgate.schemas.egress.Routes;
import dev.slotgate.schemas.egress.StepRules;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One TCP connection of a step, and the one to its destination. */
final class StepConnection {
    private static final int LARGEST_READ = 256 * 1024;

    private final EventLoop loop;
    private final EpollSocketChannel step;
    private final EgressDestination destination;
    private final StepRules rules;
    private final StepReport report;
    private final Promise<Boolean> closed;
    private List<InetAddress> addresses = List.of();
    private @Nullable Channel upstream;

    StepConnection(
            EventLoop loop,
            EpollSocketChannel step,
            EgressDestination destination,
            StepRules rules,
            StepReport report) {
        this.loop = loop;
        this.step = step;
        this.destination = destination;
        this.rules = rules;
        this.report = report;
        this.closed = loop.newPromise();
    }

    Future<Boolean> closed() {
        return closed;
    }

    /** Nothing is read from the step until the destination has answered, since some servers speak first. */
    void open(Dialer dialer, Optional<Interceptor> interceptor) {
        Future<List<InetAddress>> resolved = dialer.resolve(destination, rules.routes());
        whenDone(resolved, () -> {
            addresses = resolved.getNow();
            Future<Channel> dialled = dialer.connect(destination, addresses, rules.routes());
            dialled.addListener(done -> {
                if (done.isSuccess() && closed.isDone()) {
                    dialled.getNow().close();
                }
            });
            whenDone(dialled, () -> join(dialled.getNow(), interceptor));
        });
    }

    private void whenDone(Future<?> future, Runnable next) {
        future.addListener(done -> {
            if (!done.isSuccess()) {
                fail(done.cause());
            } else if (!closed.isDone()) {
                next.run();
            }
        });
    }

    private void join(Channel server, Optional<Interceptor> interceptor) {
        upstream = server;
        configure(step.config());
        configure(server.config());
        // What the kernel holds is read all at once when the step hangs up, and a loopback needs no more.
        step.config().setReceiveBufferSize(LARGEST_READ);
        step.pipeline().addLast(report.connected(destination));
        Link link = new Link(step, server, destination, this::fail);
        List<StepRules.BoundSecret> secrets = rules.secretsFor(destination);
        if (secrets.isEmpty()) {
            link.tunnel();
        } else {
            interceptor.orElseThrow().intercept(link, secrets);
        }
        step.closeFuture().addListener(one -> server.closeFuture().addListener(both -> closed.trySuccess(true)));
        loop.register(step);
    }

    private static void configure(ChannelConfig config) {
        config.setOption(ChannelOption.TCP_NODELAY, true);
        config.setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        config.setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2048, 16 * 1024, LARGEST_READ));
        config.setWriteBufferWaterMark(new WriteBufferWaterMark(LARGEST_READ / 2, LARGEST_READ + 1024));
    }

    /** Cuts the connection unless the new rules would have made the same one. */
    void holdTo(StepRules newer) {
        Routes routes = newer.routes();
        boolean same = newer.permits(destination)
                && placeholders(newer).equals(placeholders(rules))
                && Objects.equals(
                        routes.addresses().get(destination.host()),
                        rules.routes().addresses().get(destination.host()))
                && (upstream != null || routes.equals(rules.routes()))
                && addresses.stream().allMatch(address -> AllowedAddresses.include(address, destination, routes));
        if (!same) {
            fail(new Rejection(Reason.LEFT_POLICY, ""));
        }
    }

    private List<String> placeholders(StepRules of) {
        return of.secretsFor(destination).stream()
                .map(StepRules.BoundSecret::placeholder)
                .toList();
    }

    /** For a step that has ended, and so wants no answer. */
    void closeIfDelivered() {
        if (upstream instanceof DuplexChannel server && server.isOutputShutdown()) {
            server.close();
        }
    }

    void fail(Throwable cause) {
        if (!closed.isDone()) {
            report.failed(destination, cause);
            cut();
        }
    }

    void cut() {
        closed.trySuccess(true);
        Relay.reset(step);
        if (upstream != null) {
            Relay.reset(upstream);
        }
    }
}
