package dev.slotgate.proxy;

import dev.slotgate.proxy.secrets.Interceptor;
import dev.slotgate.proxy.tunnel.Rejection;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import dev.slotgate.schemas.egress.EgressOrder;
import dev.slotgate.schemas.egress.EgressWire;
import dev.slotgate.schemas.egress.StepRules;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** One step's rules and connections. It ends with the launcher's connection, and takes them all with it. */
final class StepSession {
    static final int MOST_CONNECTIONS = 256;

    private static final Duration REPORT_INTERVAL = Duration.ofMillis(200);
    private static final Duration DRAIN_INTERVAL = Duration.ofMillis(2);
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(10);

    private final Channel launcher;
    private final StepListeners listeners;
    private final StepReport report;
    private final Dialer dialer;
    private final Optional<Interceptor> interceptor;
    private final Set<StepConnection> connections = new HashSet<>();
    private final ProxyMetrics metrics;
    private StepRules rules;

    StepSession(Channel launcher, StepRules rules, ProxyMetrics metrics) throws IOException {
        this.launcher = launcher;
        this.rules = rules;
        this.metrics = metrics;
        this.interceptor = rules.secrets().isEmpty() ? Optional.empty() : Optional.of(new Interceptor(rules));
        this.report = new StepReport(metrics, this::tell);
        this.dialer = new Dialer(launcher.eventLoop());
        this.listeners = new StepListeners(launcher.eventLoop(), this::accept);
        ScheduledFuture<?> reporting = launcher.eventLoop()
                .scheduleWithFixedDelay(
                        () -> {
                            if (launcher.isWritable()) {
                                report.send();
                            }
                        },
                        REPORT_INTERVAL.toMillis(),
                        REPORT_INTERVAL.toMillis(),
                        TimeUnit.MILLISECONDS);
        launcher.closeFuture().addListener(closed -> {
            reporting.cancel(false);
            listeners.close();
            List.copyOf(connections).forEach(StepConnection::cut);
            dialer.close();
        });
    }

    void announce(String token) {
        tell(new EgressEvent.Opened(
                token, interceptor.map(Interceptor::authority).orElse("")));
    }

    StepListeners listeners() {
        return listeners;
    }

    void obey(EgressOrder order) {
        if (order instanceof EgressOrder.Name name) {
            listeners.name(name.address(), name.host());
        } else if (order instanceof EgressOrder.Update update) {
            rules = update.rules();
            List.copyOf(connections).forEach(connection -> connection.holdTo(rules));
        } else if (order instanceof EgressOrder.Check check) {
            dialer.resolve(check.destination(), rules.routes()).addListener(done -> {
                if (!done.isSuccess()) {
                    report.failed(check.destination(), done.cause());
                }
                finished();
            });
        } else if (order instanceof EgressOrder.Flush) {
            finished();
        } else if (order instanceof EgressOrder.Finish) {
            drain(System.nanoTime() + LONGEST_DRAIN.toNanos(), false);
        } else {
            throw new IllegalArgumentException("unexpected order");
        }
    }

    private void accept(EpollSocketChannel step, EgressDestination destination) {
        StepConnection connection = new StepConnection(launcher.eventLoop(), step, destination, rules, report);
        if (!rules.permits(destination)) {
            connection.fail(new Rejection(Reason.LEFT_POLICY, ""));
        } else if (connections.size() >= MOST_CONNECTIONS) {
            connection.fail(new Rejection(Reason.TOO_MANY, MOST_CONNECTIONS + " connections"));
        } else {
            connections.add(connection);
            metrics.open.increment();
            connection.closed().addListener(closed -> {
                connections.remove(connection);
                metrics.open.decrement();
            });
            connection.open(dialer, interceptor);
        }
    }

    /** A step may write and exit at once. Two quiet looks in a row show that not even a listener holds a connection. */
    private void drain(long deadline, boolean wasQuiet) {
        List.copyOf(connections).forEach(StepConnection::closeIfDelivered);
        boolean quiet = connections.isEmpty() && !listeners.mayGetMore();
        if ((quiet && wasQuiet) || System.nanoTime() - deadline > 0) {
            IOException late = new IOException(
                    "it had not taken all that the step sent " + LONGEST_DRAIN.toSeconds() + " s after the step ended");
            List.copyOf(connections).forEach(connection -> connection.fail(late));
            finished();
        } else if (launcher.isOpen()) {
            launcher.eventLoop()
                    .schedule(() -> drain(deadline, quiet), DRAIN_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void finished() {
        report.send();
        tell(new EgressEvent.Finished());
    }

    private void tell(EgressEvent event) {
        launcher.writeAndFlush(Unpooled.wrappedBuffer(EgressWire.line(event)));
    }
}
