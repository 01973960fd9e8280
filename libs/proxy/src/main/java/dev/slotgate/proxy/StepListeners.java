package dev.slotgate.proxy;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.DomainSocketReadMode;
import io.netty.channel.unix.FileDescriptor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** The listening sockets in one step's network. Each accepts once the launcher has said which name its address stands for. */
final class StepListeners {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final EventLoop loop;
    private final BiConsumer<EpollSocketChannel, EgressDestination> onConnection;
    private final Map<String, String> names = new HashMap<>();
    private final List<EpollServerSocketChannel> sockets = new ArrayList<>();
    private final AtomicInteger senders = new AtomicInteger();
    private boolean closed;

    StepListeners(EventLoop loop, BiConsumer<EpollSocketChannel, EgressDestination> onConnection) {
        this.loop = loop;
        this.onConnection = onConnection;
    }

    /** Runs on the loop of PID 1's connection, which may be another than the step's. */
    void receiveFrom(EpollDomainSocketChannel pid1) {
        senders.incrementAndGet();
        pid1.closeFuture().addListener(gone -> loop.execute(senders::decrementAndGet));
        pid1.pipeline().addFirst(new SimpleChannelInboundHandler<FileDescriptor>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, FileDescriptor socket) {
                loop.execute(() -> adopt(new EpollServerSocketChannel(socket.intValue())));
            }
        });
        // After the read that is under way, which would drop a descriptor.
        pid1.eventLoop().execute(() -> {
            pid1.config().setReadMode(DomainSocketReadMode.FILE_DESCRIPTORS);
            pid1.writeAndFlush(Unpooled.wrappedBuffer(new byte[1]));
        });
    }

    boolean mayGetMore() {
        return senders.get() > 0;
    }

    void name(String address, String host) {
        names.put(address, host);
        sockets.forEach(this::acceptIfNamed);
    }

    private void adopt(EpollServerSocketChannel socket) {
        if (closed) {
            socket.unsafe().closeForcibly();
            return;
        }
        socket.config().setAutoRead(false);
        socket.pipeline().addLast(new SimpleChannelInboundHandler<EpollSocketChannel>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, EpollSocketChannel step) {
                onConnection.accept(step, destinationOf(socket).orElseThrow());
            }

            /** As when descriptors run out. Accepting again at once would spin. */
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                socket.config().setAutoRead(false);
                loop.schedule(() -> acceptIfNamed(socket), PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS);
            }
        });
        sockets.add(socket);
        loop.register(socket).addListener(registered -> acceptIfNamed(socket));
    }

    private void acceptIfNamed(EpollServerSocketChannel socket) {
        if (socket.isOpen() && destinationOf(socket).isPresent()) {
            socket.config().setAutoRead(true);
        }
    }

    private Optional<EgressDestination> destinationOf(EpollServerSocketChannel socket) {
        InetSocketAddress local = socket.localAddress();
        return Optional.ofNullable(names.get(local.getAddress().getHostAddress()))
                .map(host -> new EgressDestination(host, local.getPort()));
    }

    void close() {
        closed = true;
        sockets.forEach(Channel::close);
    }
}
