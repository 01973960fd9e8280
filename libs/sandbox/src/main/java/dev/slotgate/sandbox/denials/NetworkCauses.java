package dev.slotgate.sandbox.denials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds whether the sandbox is why a connection failed. A port that is closed on the step's own loopback is no denial,
 * unless the host listens on it: then the step most likely meant the host's.
 */
final class NetworkCauses {
    private static final Duration FRESH = Duration.ofMillis(100);
    private static final String LISTENING = "0A";

    private final DenialContext context;
    private final Set<String> hostListeners = new HashSet<>();
    private long readAt = System.nanoTime() - 2 * FRESH.toNanos();

    NetworkCauses(DenialContext context) {
        this.context = context;
    }

    static String spell(Target.Address address) {
        return (address.text().contains(":") ? "[" + address.text() + "]" : address.text()) + ":" + address.port();
    }

    Cause of(String errno, Target.Address address) {
        if (context.step().hostNetwork() || FileAttempt.isForbidding(errno)) {
            return new Cause.Innocent();
        }
        EgressCauses egress = new EgressCauses(context);
        Optional<String> name = context.names().refusedAt(address.text());
        if (name.isPresent()) {
            EgressDestination destination = new EgressDestination(name.get(), address.port());
            if (!destination.isCoveredBy(context.step().egress().named())) {
                return egress.notNamed(destination);
            }
            // Otherwise it was a datagram, such as a try of QUIC before TCP.
            return context.egressIsLost().getAsBoolean() ? egress.lost(destination) : new Cause.Innocent();
        }
        if (!address.loopback() && !errno.equals("ECONNREFUSED")) {
            return egress.byAddress(spell(address), address, "the step reaches only the names in egress");
        }
        return hostListensOn(":" + address.port())
                ? egress.byAddress(
                        spell(address), address, "the step's loopback is its own, and that port is open on the host's")
                : new Cause.Innocent();
    }

    Cause of(String errno, Target.AbstractSocket socket) {
        String name = "@" + socket.name();
        if (context.step().hostNetwork() ? !errno.equals("EPERM") : !hostListensOn(name)) {
            return new Cause.Innocent();
        }
        return new Cause.Denied(
                Code.NETWORK,
                name,
                null,
                "that abstract socket belongs to a process outside the step",
                () -> Advice.of("have the server listen on a socket file, and add its folder to write"),
                null);
    }

    private boolean hostListensOn(String portOrName) {
        if (System.nanoTime() - readAt > FRESH.toNanos()) {
            hostListeners.clear();
            for (String table : List.of("tcp", "tcp6")) {
                rows(table).stream()
                        .filter(row -> row.length > 3 && row[3].equals(LISTENING))
                        .map(row -> ":" + Integer.parseInt(row[1].substring(row[1].indexOf(':') + 1), 16))
                        .forEach(hostListeners::add);
            }
            rows("unix").stream().filter(row -> row.length > 7).forEach(row -> hostListeners.add(row[7]));
            readAt = System.nanoTime();
        }
        return hostListeners.contains(portOrName);
    }

    private static List<String[]> rows(String table) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/net", table)), UTF_8)
                    .lines()
                    .map(line -> line.strip().split(" +", 8))
                    .toList();
        } catch (IOException withoutThatProtocol) {
            return List.of();
        }
    }
}
