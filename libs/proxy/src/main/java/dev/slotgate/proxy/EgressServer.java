package dev.slotgate.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.schemas.Version;
import dev.slotgate.schemas.egress.EgressEvent;
import dev.slotgate.schemas.egress.EgressOrder;
import dev.slotgate.schemas.egress.EgressWire;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollMode;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Listens for the launcher, and for each step's PID 1. */
public final class EgressServer implements AutoCloseable {
    private static final int LONGEST_ORDER = 16 << 20;

    private final EventLoopGroup loops = new EpollEventLoopGroup(
            Runtime.getRuntime().availableProcessors(), new DefaultThreadFactory("egress", true));
    private final Map<String, StepSession> sessions = new ConcurrentHashMap<>();
    private final ProxyMetrics metrics = new ProxyMetrics();
    private final Channel socket;
    private final int ownUid;

    /** Binds the socket, and accepts nobody until {@link #serve}. */
    public EgressServer(Path folder) throws IOException {
        Path path = folder.resolve(EgressWire.SOCKET);
        Files.deleteIfExists(path);
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(EpollServerDomainSocketChannel.class)
                .option(ChannelOption.AUTO_READ, false)
                // Netty takes one descriptor for each wake-up, and several may have come.
                .childOption(EpollChannelOption.EPOLL_MODE, EpollMode.LEVEL_TRIGGERED)
                .childHandler(new ChannelInitializer<EpollDomainSocketChannel>() {
                    @Override
                    protected void initChannel(EpollDomainSocketChannel caller) throws IOException {
                        welcome(caller);
                    }
                })
                .bind(new DomainSocketAddress(path.toString()))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("cannot listen on " + path, bound.cause());
        }
        socket = bound.channel();
        ownUid = (int) Files.getAttribute(path, "unix:uid");
    }

    public void serve() {
        socket.config().setAutoRead(true);
    }

    public boolean isServing() {
        return socket.isActive();
    }

    /** By name. One that ends in {@code .total} only grows. */
    public Map<String, Long> metrics() {
        return metrics.read(sessions.size());
    }

    private void welcome(EpollDomainSocketChannel caller) throws IOException {
        int uid = caller.peerCredentials().uid();
        if (uid == 0 || uid == ownUid) {
            caller.pipeline().addLast(new LineBasedFrameDecoder(LONGEST_ORDER), new Orders(caller));
        } else {
            caller.close();
        }
    }

    private final class Orders extends SimpleChannelInboundHandler<ByteBuf> {
        private final EpollDomainSocketChannel caller;
        private @Nullable StepSession session;

        Orders(EpollDomainSocketChannel caller) {
            this.caller = caller;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf line) throws IOException {
            EgressOrder order = EgressWire.read(EgressOrder.class, line.toString(UTF_8));
            if (session != null) {
                session.obey(order);
            } else if (order instanceof EgressOrder.Open open) {
                String token = UUID.randomUUID().toString();
                session = new StepSession(caller, open.rules(), metrics);
                sessions.put(token, session);
                caller.closeFuture().addListener(closed -> sessions.remove(token));
                session.announce(token);
            } else if (order instanceof EgressOrder.Listeners from) {
                requireNonNull(sessions.get(from.token())).listeners().receiveFrom(caller);
            } else {
                caller.writeAndFlush(
                        Unpooled.wrappedBuffer(EgressWire.line(new EgressEvent.Status(Version.CURRENT, metrics()))));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            // The launcher sees the connection end, and refuses or reports. Its message could quote a secret.
            if (!(cause instanceof IOException)) {
                System.getLogger(EgressServer.class.getName())
                        .log(System.Logger.Level.WARNING, "An order failed cause={0}", cause.getClass());
            }
            context.close();
        }
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
