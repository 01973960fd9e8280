package dev.slotgate.sandbox.network;

import dev.slotgate.sandbox.step.NameAnswer;
import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * One step's resolver. It never asks another, so a lookup carries nothing out. Each name gets an address on the step's own
 * loopback. Something listens there only for a destination that the request has named. For any other the connection is
 * refused, and the tracer's report of that tells the port too.
 */
public final class NameTable {
    public static final int MOST_LISTENERS = 256;

    static final int MOST_OTHER_NAMES = 1024;

    private static final InetAddress LOOPBACK = AddressRange.address("127.0.0.1");

    /** A name that led nowhere. If the request had named it, the step has used up its listeners. */
    public record Lookup(String name, boolean named) {}

    /** What all commands of a step share. Only the thread that hears from the step uses it. */
    private static final class Assigned {
        final Map<String, InetAddress> addresses = new HashMap<>();
        final Map<String, String> names = new HashMap<>();
        int listeners;
        int otherNames;
    }

    private final List<EgressDestination> named;
    private final BiConsumer<String, String> onNamed;
    private final Assigned assigned;
    private final Set<String> asked = new HashSet<>();
    private final Map<String, Long> awaitingConnection = new LinkedHashMap<>();
    private final Set<Lookup> unanswered = new LinkedHashSet<>();

    /** {@code onNamed} hears the address and the name of each destination that is about to get listeners. */
    public NameTable(List<EgressDestination> named, BiConsumer<String, String> onNamed) {
        this(named, onNamed, new Assigned());
    }

    private NameTable(List<EgressDestination> named, BiConsumer<String, String> onNamed, Assigned assigned) {
        this.named = named;
        this.onNamed = onNamed;
        this.assigned = assigned;
    }

    /** The same addresses for one more command of the step, with a record of that command's own lookups. */
    public NameTable forAnotherCommand() {
        return new NameTable(named, onNamed, assigned);
    }

    public synchronized boolean wasAskedFor(String name) {
        return asked.contains(name);
    }

    public synchronized boolean wasAsked() {
        return !asked.isEmpty();
    }

    public synchronized Optional<NameAnswer> lookUp(byte[] packet) {
        return DnsQuery.parse(packet).map(this::answer);
    }

    private NameAnswer answer(DnsQuery query) {
        String name = query.name().orElse(null);
        if (name == null) {
            return noSuchName(query, new Lookup(query.spelling(), false));
        }
        List<Integer> ports = named.stream()
                .filter(each -> each.coversHost(name))
                .map(EgressDestination::port)
                .distinct()
                .toList();
        InetAddress known = assigned.addresses.get(name);
        if (known != null) {
            if (asked.add(name) && ports.isEmpty()) {
                awaitingConnection.put(name, System.nanoTime());
            }
            return new NameAnswer(query.answer(known), List.of());
        }
        return ports.isEmpty() ? answerOther(query, name) : answerNamed(query, name, ports);
    }

    private NameAnswer answerNamed(DnsQuery query, String name, List<Integer> ports) {
        if (assigned.listeners + ports.size() > MOST_LISTENERS) {
            return noSuchName(query, new Lookup(name, true));
        }
        assigned.listeners += ports.size();
        InetAddress address = assign(name);
        onNamed.accept(address.getHostAddress(), name);
        return new NameAnswer(
                query.answer(address),
                ports.stream().map(port -> new InetSocketAddress(address, port)).toList());
    }

    private NameAnswer answerOther(DnsQuery query, String name) {
        if (EgressDestination.isLoopbackName(name) || isTheHostsOwn(name)) {
            return new NameAnswer(query.answer(LOOPBACK), List.of());
        }
        // Programs ask for the name of each address that they meet, and do without.
        if (name.endsWith(".in-addr.arpa") || name.endsWith(".ip6.arpa")) {
            return new NameAnswer(query.noSuchName(), List.of());
        }
        if (assigned.otherNames == MOST_OTHER_NAMES) {
            return noSuchName(query, new Lookup(name, false));
        }
        assigned.otherNames++;
        awaitingConnection.put(name, System.nanoTime());
        return new NameAnswer(query.answer(assign(name)), List.of());
    }

    private static boolean isTheHostsOwn(String name) {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).stream()
                    .anyMatch(name::equalsIgnoreCase);
        } catch (IOException e) {
            return false;
        }
    }

    private NameAnswer noSuchName(DnsQuery query, Lookup lookup) {
        unanswered.add(lookup);
        return new NameAnswer(query.noSuchName(), List.of());
    }

    /** From the network in network.c, whose first address is the loopback's own. */
    private InetAddress assign(String name) {
        int number = assigned.addresses.size() + 2;
        InetAddress address = AddressRange.address("198.18." + number / 256 + "." + number % 256);
        asked.add(name);
        assigned.addresses.put(name, address);
        assigned.names.put(address.getHostAddress(), name);
        return address;
    }

    /** The name behind an address that refused the step. Its lookup then needs no report of its own. */
    public synchronized Optional<String> refusedAt(String address) {
        Optional<String> name = Optional.ofNullable(assigned.names.get(address));
        name.ifPresent(awaitingConnection::remove);
        return name;
    }

    /** Returns, once each, the lookups that failed, and those of other names that no connection has followed for so long. */
    public synchronized List<Lookup> takeLookups(Duration wait) {
        List<Lookup> taken = new ArrayList<>(unanswered);
        unanswered.clear();
        long now = System.nanoTime();
        for (Iterator<Map.Entry<String, Long>> each =
                        awaitingConnection.entrySet().iterator();
                each.hasNext(); ) {
            Map.Entry<String, Long> lookup = each.next();
            if (now - lookup.getValue() >= wait.toNanos()) {
                taken.add(new Lookup(lookup.getKey(), false));
                each.remove();
            }
        }
        return taken;
    }
}
