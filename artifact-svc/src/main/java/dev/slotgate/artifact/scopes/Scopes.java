package dev.slotgate.artifact.scopes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.artifact.state.Notes;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A host's browser scopes. A scope is open while it has both an unexpired lease and its folder; whichever of the two
 * is found alone is removed. Changes are made one at a time, so that opens in parallel cannot exceed the capacity.
 */
public final class Scopes {
    private static final Logger LOG = LoggerFactory.getLogger(Scopes.class);
    private static final long DEFAULT_LEASE_SECONDS = 86_400;

    private final Notes stored;
    private final ScopeFolders folders;
    private final InstantSource clock;
    private final Disposal disposal = new Disposal();
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();
    private final Set<AbsolutePath> swept = new HashSet<>();
    private final Set<AbsolutePath> reported = new HashSet<>();

    /** Takes up the leases in the state folder. The first {@link #tidy} ends those that have lapsed meanwhile. */
    public Scopes(Path state, Drafts drafts, InstantSource clock) throws IOException {
        this.stored = new Notes(state.resolve("leases"));
        this.folders = new ScopeFolders(drafts);
        this.clock = clock;
        for (Map.Entry<String, String> note : stored.all().entrySet()) {
            Optional<Lease> lease =
                    Lease.parse(note.getValue()).filter(read -> read.name().equals(note.getKey()));
            if (lease.isPresent()) {
                leases.put(note.getKey(), lease.get());
            } else {
                LOG.warn("Lease cannot be read, so its scope is closed scope={}", Text.printable(note.getKey()));
                stored.remove(note.getKey());
            }
        }
    }

    /** Opens a scope, or renews its lease and remakes its staging. A refusal leaves an earlier lease as it was. */
    public synchronized BrowserScope open(Request request, Approved approved, Policy policy)
            throws IOException, RefusedException {
        requireLasting(policy);
        BrowserScope scope = named(request, approved, policy);
        Transport transport = Keyword.of(Transport.class, requireNonNull(request.getTransport()));
        if (transport == Transport.HEADLESS) {
            requireRoom(scope, policy.headlessScopes());
        }
        OwnerLayout layout = OwnerLayout.of(approved, policy);
        boolean renewal = isOpen(scope) && ScopeFolders.fits(scope.dir(), layout);
        if (!renewal) {
            end(scope);
        }
        try {
            folders.provide(scope, layout);
            long seconds = requireNonNullElse(request.getLeaseSeconds(), DEFAULT_LEASE_SECONDS);
            Lease lease = new Lease(scope.dir(), transport, clock.instant().plusSeconds(seconds));
            stored.put(scope.name(), lease.format());
            leases.put(scope.name(), lease);
            return scope;
        } catch (IOException | RefusedException e) {
            if (!renewal) {
                end(scope);
            }
            throw e;
        }
    }

    /** When this returns the scope's folder has gone from its place, and its capacity is free. */
    public synchronized BrowserScope close(Request request, Approved approved, Policy policy)
            throws IOException, RefusedException {
        BrowserScope scope = named(request, approved, policy);
        Lease lease = leases.get(scope.name());
        boolean open = lease != null && isLive(lease);
        end(scope);
        if (!open) {
            throw notOpen(scope).at(scope.dir().toString(), scope.dir()).exception();
        }
        return scope;
    }

    /** Never waits for a change that is under way. */
    public void requireOpen(BrowserScope scope) throws RefusedException {
        if (!isOpen(scope)) {
            throw notOpen(scope).exception();
        }
    }

    /** Ends expired leases, and goes on removing closed scopes. A root that is new to this process is swept first. */
    public synchronized void tidy(Optional<AbsolutePath> scopeRoot) {
        scopeRoot.ifPresent(this::sweepOnce);
        for (Lease lease : leases.values()) {
            lease.dir().parent().ifPresent(this::sweepOnce);
            if (lease.hasExpired(clock.instant())) {
                try {
                    end(lease);
                    LOG.info("Scope expired scope={} expires={}", lease.name(), lease.expires());
                } catch (IOException e) {
                    reportOnce(lease.dir(), e);
                }
            }
        }
        disposal.resume();
    }

    private void sweepOnce(AbsolutePath root) {
        if (swept.contains(root)) {
            return;
        }
        try {
            disposal.sweep(root, dir -> leaseOf(dir).isPresent());
            swept.add(root);
        } catch (IOException e) {
            reportOnce(root, e);
        }
    }

    private void reportOnce(AbsolutePath path, IOException cause) {
        if (reported.add(path)) {
            LOG.warn("Clean-up failed, and is tried again path={} cause={}", path, cause.getMessage());
        }
    }

    private void requireRoom(BrowserScope scope, int capacity) throws RefusedException {
        Set<String> headless = new HashSet<>();
        for (Lease lease : leases.values()) {
            if (lease.transport() == Transport.HEADLESS && isLive(lease)) {
                headless.add(lease.name());
            }
        }
        if (!headless.contains(scope.name()) && headless.size() >= capacity) {
            throw Refusal.of(
                            Code.SCOPE_CAPACITY,
                            "this host has %d headless scopes open, and the policy allows %d"
                                    .formatted(headless.size(), capacity),
                            "close one or wait for its lease to end, or raise headlessScopes; then send the request again")
                    .exception();
        }
    }

    private boolean isOpen(BrowserScope scope) {
        return leaseOf(scope.dir()).filter(this::isLive).isPresent();
    }

    private Optional<Lease> leaseOf(AbsolutePath dir) {
        return Optional.ofNullable(leases.get(dir.name()))
                .filter(lease -> lease.dir().equals(dir));
    }

    private boolean isLive(Lease lease) {
        return !lease.hasExpired(clock.instant()) && ScopeFolders.exists(lease.dir());
    }

    /** The lease may date from a policy with another scope root, and a folder may be there without one. */
    private void end(BrowserScope scope) throws IOException {
        Lease lease = leases.get(scope.name());
        if (lease != null) {
            end(lease);
        }
        disposal.discard(scope.dir());
    }

    private void end(Lease lease) throws IOException {
        disposal.discard(lease.dir());
        stored.remove(lease.name());
        leases.remove(lease.name());
        reported.remove(lease.dir());
    }

    private static BrowserScope named(Request request, Approved approved, Policy policy) {
        return BrowserScope.of(policy, requireNonNull(approved.getOwner()), requireNonNull(request.getConnection()));
    }

    private static void requireLasting(Policy policy) throws RefusedException {
        if (policy.isPersonal()) {
            throw Refusal.of(
                            Code.UNSUPPORTED,
                            "a temporary instance keeps no browser scopes",
                            "start one with slotgate up")
                    .exception();
        }
    }

    private static Refusal notOpen(BrowserScope scope) {
        return Refusal.of(
                Code.SCOPE_NOT_OPEN,
                "the scope " + scope.name()
                        + " of this owner and connection was never opened, was closed, or has expired",
                "check the user and the connection, or send open-scope first");
    }
}
