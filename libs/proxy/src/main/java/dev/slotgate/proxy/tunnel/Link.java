package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.channel.Channel;
import java.util.function.Consumer;

/**
 * The two ends of a connection.
 *
 * @param failure ends both, and reports why
 */
public record Link(Channel step, Channel server, EgressDestination destination, Consumer<Throwable> failure) {
    public void tunnel() {
        tunnelOutward();
        server.pipeline().addLast(new Relay(step, failure));
    }

    public void tunnelOutward() {
        step.pipeline().addLast(new NameCheck(destination), new Relay(server, failure));
    }
}
