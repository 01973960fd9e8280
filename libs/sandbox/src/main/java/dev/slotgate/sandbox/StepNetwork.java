package dev.slotgate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Traffic;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.network.Authorities;
import dev.slotgate.sandbox.network.EgressSession;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.EgressSetup;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent;
import dev.slotgate.schemas.egress.EgressOrder;
import dev.slotgate.schemas.egress.EgressWire;
import dev.slotgate.schemas.egress.StepRules;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The network of one launch, as the launcher keeps it: the step's resolver, and if the request names destinations, its
 * session with egress-svc.
 */
final class StepNetwork implements AutoCloseable {
    /** How long a lookup waits for the connection that would tell its port. */
    private static final Duration CONNECTION_WAIT = Duration.ofSeconds(2);

    private final ApprovedLaunch launch;
    private final Secrets secrets;
    private final EgressService service;
    private final List<EgressDestination> named;
    private final NetworkUser first;
    private final List<NetworkUser> joined = new ArrayList<>();
    private @Nullable EgressSession session;
    private EgressSetup setup = EgressSetup.NONE;
    private String authorities = "";
    private Policy followed;
    private List<Traffic> traffic = List.of();

    private StepNetwork(ApprovedLaunch launch, Secrets secrets, EgressService service) {
        this.launch = launch;
        this.secrets = secrets;
        this.service = service;
        this.followed = launch.policy();
        this.named = LaunchSettings.egress(launch.request());
        this.first =
                new NetworkUser(new NameTable(named, (address, host) -> tell(new EgressOrder.Name(address, host))));
    }

    static StepNetwork open(ApprovedLaunch launch, Secrets secrets, EgressService service)
            throws RefusedException, InterruptedException {
        StepNetwork network = new StepNetwork(launch, secrets, service);
        try {
            if (!network.named.isEmpty()) {
                network.connect();
            }
            return network;
        } catch (RefusedException | InterruptedException | RuntimeException e) {
            network.close();
            throw e;
        }
    }

    private void connect() throws RefusedException, InterruptedException {
        Path folder = service.folder()
                .orElseThrow(() -> unavailable(
                        "this host has no egress-svc", "start it, and set SLOTGATE_EGRESS_FOLDER for the launcher"));
        Optional<Authorities> trusted = trusted();
        try {
            authorities = trusted.isPresent() && !secrets.bound().isEmpty()
                    ? trusted.get().pem()
                    : "";
            session = new EgressSession(folder);
            session.send(new EgressOrder.Open(rules(followed)));
            EgressEvent.Opened opened = session.await(EgressEvent.Opened.class, other -> {});
            setup = new EgressSetup(
                    named,
                    folder.toAbsolutePath().toString(),
                    new String(EgressWire.line(new EgressOrder.Listeners(opened.token())), UTF_8),
                    trusted.isPresent()
                            ? trusted.get()
                                    .and(Authorities.in(opened.authority().getBytes(UTF_8)))
                                    .files()
                            : Map.of());
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    /** Empty if the host's own authorities will do. */
    private Optional<Authorities> trusted() throws RefusedException {
        Optional<AbsolutePath> file = followed.egress().trust();
        try {
            return file.isEmpty() && secrets.bound().isEmpty()
                    ? Optional.empty()
                    : Optional.of(Authorities.ofHostAnd(file));
        } catch (IOException e) {
            throw unavailable(
                    "the trusted authorities cannot be read: " + e.getMessage(), "put their certificates in that file");
        }
    }

    /** The request's destinations and the secrets' can only shrink under a later policy. */
    private StepRules rules(Policy now) {
        // The authorities were read at the start, and one of them may be why the policy changed.
        boolean sameTrust = now.egress().trust().equals(launch.policy().egress().trust());
        List<StepRules.BoundSecret> bound = secrets.bound().stream()
                .filter(secret -> sameTrust)
                .map(secret -> new StepRules.BoundSecret(
                        secret.placeholder(),
                        secret.value(),
                        common(
                                launch.policy().egress().destinationsOf(secret.name()),
                                now.egress().destinationsOf(secret.name()))))
                .toList();
        return new StepRules(
                named,
                now.egress().allowedFor(launch.approved().getOwner()),
                bound,
                now.egress().routes(),
                authorities);
    }

    private static List<EgressDestination> common(List<EgressDestination> one, List<EgressDestination> other) {
        return Stream.concat(one.stream(), other.stream())
                .filter(each -> each.isCoveredBy(one) && each.isCoveredBy(other))
                .distinct()
                .toList();
    }

    EgressSetup setup() {
        return setup;
    }

    /** The step's own command, which also gets what no other accounts for. */
    NetworkUser first() {
        return first;
    }

    /** For a command that joins the step, until it {@linkplain #leave leaves}. */
    synchronized NetworkUser join() {
        NetworkUser user = new NetworkUser(first.names().forAnotherCommand());
        joined.add(user);
        return user;
    }

    /** Waits until egress-svc has told all that concerns the command. */
    synchronized void leave(NetworkUser user) throws InterruptedException {
        try {
            user.reportLookups(Duration.ZERO);
            if (user.names().wasAsked()) {
                ask(new EgressOrder.Flush());
            }
        } catch (IOException e) {
            user.lost(e);
        } finally {
            joined.remove(user);
        }
    }

    boolean isLost() {
        return session != null && session.isLost();
    }

    /** To be called several times a second while the step runs. */
    synchronized void keepUp() {
        first.reportLookups(CONNECTION_WAIT);
        joined.forEach(user -> user.reportLookups(CONNECTION_WAIT));
        if (session != null) {
            if (service.policy().current() instanceof PolicyState.Loaded loaded
                    && !loaded.policy().equals(followed)) {
                followed = loaded.policy();
                session.send(new EgressOrder.Update(rules(followed)));
            }
            session.take().forEach(this::hear);
        }
    }

    /** Once the step has ended. Waits until what it sent has been delivered. */
    synchronized void finish() throws InterruptedException {
        first.reportLookups(Duration.ZERO);
        try {
            ask(new EgressOrder.Finish());
        } catch (IOException e) {
            first.lost(e);
        }
    }

    /** Records the denial that a connection would meet, and makes none. */
    void explain(EgressDestination destination, DenialLog denials) throws RefusedException, InterruptedException {
        first.reportTo(denials);
        if (!destination.isCoveredBy(named)) {
            denials.notNamed(destination);
            return;
        }
        try {
            ask(new EgressOrder.Check(destination));
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    private void ask(EgressOrder order) throws IOException, InterruptedException {
        if (session != null) {
            session.send(order);
            session.await(EgressEvent.Finished.class, this::hear);
        }
    }

    private void tell(EgressOrder order) {
        requireNonNull(session).send(order);
    }

    /** egress-svc cannot tell processes apart, so news of a host is for each running command that has looked it up. */
    private List<NetworkUser> usersOf(String host) {
        List<NetworkUser> users = Stream.concat(Stream.of(first), joined.stream())
                .filter(user -> user.names().wasAskedFor(host))
                .toList();
        return users.isEmpty() ? List.of(first) : users;
    }

    private void hear(EgressEvent event) {
        if (event instanceof EgressEvent.Rejected rejected) {
            usersOf(rejected.host()).forEach(user -> user.rejected(rejected));
        } else if (event instanceof EgressEvent.Unreachable failed) {
            String message = secrets.mask("the host could not reach " + failed.destination() + ": " + failed.cause());
            usersOf(failed.destination().replaceFirst(":\\d+$", ""))
                    .forEach(user -> user.unreachable(failed.destination(), message));
        } else if (event instanceof EgressEvent.Totals totals) {
            traffic = totals.destinations().stream()
                    .map(each -> new Traffic(
                            secrets.mask(each.destination()), each.count(), each.bytesSent(), each.bytesReceived()))
                    .toList();
        }
    }

    List<Traffic> traffic() {
        return traffic;
    }

    private static RefusedException unavailable(IOException cause) {
        return unavailable(
                "egress-svc cannot be used: " + cause.getMessage(),
                "send the request again once it is back; slotgate doctor tests it");
    }

    private static RefusedException unavailable(String message, String fix) {
        return Refusal.of(Code.EGRESS_UNAVAILABLE, message, fix).exception();
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }
}
