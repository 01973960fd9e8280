package dev.slotgate.proxy;

import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import dev.slotgate.schemas.egress.Routes;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyConnectionEvent;
import io.netty.resolver.NoopAddressResolverGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Makes one step's connections outward. A name is looked up once, its addresses are checked, and only those are dialled. */
final class Dialer {
    private static final int LOOKUPS_AT_ONCE = 4;
    private static final int CONNECT_MILLIS = 10_000;

    private final EventLoop loop;

    /** The host's own resolver blocks. Each step has threads of its own, so that its slow names delay no other's. */
    private final ThreadPoolExecutor lookups = new ThreadPoolExecutor(
            LOOKUPS_AT_ONCE,
            LOOKUPS_AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("egress-lookup", true));

    Dialer(EventLoop loop) {
        this.loop = loop;
        lookups.allowCoreThreadTimeOut(true);
    }

    /** The addresses that may be dialled. There are none only if the name is unknown here and a proxy may know it. */
    Future<List<InetAddress>> resolve(EgressDestination destination, Routes routes) {
        String given = routes.addresses().get(destination.host());
        if (given != null) {
            return loop.newSucceededFuture(List.of(AddressRange.address(given)));
        }
        Promise<List<InetAddress>> allowed = loop.newPromise();
        lookups.execute(() -> {
            try {
                allowed.setSuccess(lookUp(destination, routes));
            } catch (UnknownHostException | RuntimeException e) {
                allowed.setFailure(e);
            }
        });
        return allowed;
    }

    private static List<InetAddress> lookUp(EgressDestination destination, Routes routes) throws UnknownHostException {
        List<InetAddress> found;
        try {
            found = List.of(InetAddress.getAllByName(destination.host()));
        } catch (UnknownHostException e) {
            if (routes.via() == null) {
                throw e;
            }
            return List.of();
        }
        Predicate<InetAddress> isAllowed = address -> AllowedAddresses.include(address, destination, routes);
        Optional<InetAddress> forbidden =
                found.stream().filter(isAllowed.negate()).findFirst();
        List<InetAddress> allowed = found.stream().filter(isAllowed).toList();
        // A proxy chooses among the addresses itself.
        if (forbidden.isPresent() && (allowed.isEmpty() || routes.via() != null)) {
            throw new Rejection(Reason.ADDRESS, forbidden.get().getHostAddress());
        }
        return allowed;
    }

    Future<Channel> connect(EgressDestination destination, List<InetAddress> addresses, Routes routes) {
        Promise<Channel> connected = loop.newPromise();
        URI via = routes.via();
        if (via == null) {
            tryEach(addresses, destination.port(), connected);
        } else {
            String host = routes.addresses().getOrDefault(destination.host(), destination.host());
            lookups.execute(
                    () -> through(via, InetSocketAddress.createUnresolved(host, destination.port()), connected));
        }
        return connected;
    }

    private void tryEach(List<InetAddress> addresses, int port, Promise<Channel> connected) {
        ChannelFuture attempt =
                bootstrap().handler(new ChannelInboundHandlerAdapter()).connect(addresses.get(0), port);
        attempt.addListener(done -> {
            if (done.isSuccess()) {
                connected.setSuccess(attempt.channel());
            } else if (addresses.size() > 1 && !lookups.isShutdown()) {
                tryEach(addresses.subList(1, addresses.size()), port, connected);
            } else {
                connected.setFailure(done.cause());
            }
        });
    }

    /** Blocks to look the proxy's own name up. */
    private void through(URI via, InetSocketAddress target, Promise<Channel> connected) {
        InetSocketAddress proxy = new InetSocketAddress(via.getHost(), via.getPort());
        if (proxy.isUnresolved()) {
            connected.setFailure(new UnknownHostException("the proxy " + via.getHost() + " has no address"));
            return;
        }
        String[] login = via.getUserInfo() == null ? null : via.getUserInfo().split(":", 2);
        bootstrap()
                .resolver(NoopAddressResolverGroup.INSTANCE)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        login == null
                                                ? new HttpProxyHandler(proxy)
                                                : new HttpProxyHandler(
                                                        proxy, login[0], login.length == 2 ? login[1] : ""),
                                        new ProxyOutcome(connected));
                    }
                })
                .connect(target)
                .addListener(done -> {
                    if (!done.isSuccess()) {
                        connected.tryFailure(done.cause());
                    }
                });
    }

    /** This event comes before any of the server's bytes, which the proxy handler's own future does not. */
    private static final class ProxyOutcome extends ChannelInboundHandlerAdapter {
        private final Promise<Channel> connected;

        ProxyOutcome(Promise<Channel> connected) {
            this.connected = connected;
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof ProxyConnectionEvent) {
                context.pipeline().remove(this);
                connected.trySuccess(context.channel());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            connected.tryFailure(cause);
            context.close();
        }
    }

    private Bootstrap bootstrap() {
        return new Bootstrap()
                .group(loop)
                .channel(EpollSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .option(ChannelOption.SO_KEEPALIVE, true);
    }

    void close() {
        lookups.shutdownNow();
    }
}
