package dev.slotgate.policy;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.Routes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which destinations a request may name, and which secrets go only to some of them. */
public final class EgressPolicy {
    public static final EgressPolicy NONE = new EgressPolicy(List.of(), Map.of(), Routes.PUBLIC, null);

    record Allowed(EgressDestination destination, Users users) {}

    private final List<Allowed> allow;
    private final Map<String, List<EgressDestination>> secrets = new TreeMap<>();
    private final Routes routes;
    private final @Nullable AbsolutePath trust;

    EgressPolicy(
            List<Allowed> allow,
            Map<String, List<EgressDestination>> secrets,
            Routes routes,
            @Nullable AbsolutePath trust) {
        this.allow = allow.stream()
                .distinct()
                .sorted(Comparator.comparing(Allowed::toString))
                .toList();
        secrets.forEach((name, bound) ->
                this.secrets.put(name, bound.stream().distinct().sorted().toList()));
        this.routes = routes;
        this.trust = trust;
    }

    /** For a personal run, which may reach whatever its caller names. */
    public static EgressPolicy allowing(
            List<EgressDestination> named,
            Map<String, List<EgressDestination>> secrets,
            Routes routes,
            @Nullable AbsolutePath trust) {
        return new EgressPolicy(
                named.stream().map(each -> new Allowed(each, Users.EVERYONE)).toList(), secrets, routes, trust);
    }

    public boolean allowsAnything() {
        return !allow.isEmpty();
    }

    public List<EgressDestination> allowedFor(@Nullable String owner) {
        return allow.stream()
                .filter(entry -> entry.users().include(owner))
                .map(Allowed::destination)
                .toList();
    }

    /** Empty if the secret is not bound, and so enters a step that asks for it. */
    public List<EgressDestination> destinationsOf(String secret) {
        return secrets.getOrDefault(secret, List.of());
    }

    public Routes routes() {
        return routes;
    }

    /** A file of authorities that are trusted besides the host's. */
    public Optional<AbsolutePath> trust() {
        return Optional.ofNullable(trust);
    }

    /** Equal for policies that mean the same. */
    String meaning() {
        Stream<Object> entries = allow.stream()
                .map(entry -> Digests.id(
                        entry.destination() + " " + entry.users().everyone(),
                        Digests.id(entry.users().names().toArray(String[]::new))));
        return Digests.id(Stream.concat(
                        entries, Stream.of(secrets, routes.privateNetworks(), routes.addresses(), routes.via(), trust))
                .map(String::valueOf)
                .toArray(String[]::new));
    }
}
