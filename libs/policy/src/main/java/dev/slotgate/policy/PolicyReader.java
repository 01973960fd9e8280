package dev.slotgate.policy;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.policy.file.Located;
import dev.slotgate.policy.file.Mapping;
import dev.slotgate.policy.file.Overlaps;
import dev.slotgate.policy.file.PolicyValue;
import dev.slotgate.policy.file.Problems;
import dev.slotgate.policy.file.SlotTable;
import dev.slotgate.schemas.AbsolutePath;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The keys of a policy file, with their types and defaults. It reads on after a problem, so as to find them all. */
final class PolicyReader {
    private static final List<String> KEYS = List.of(
            "workspace",
            "slotRoot",
            "scopeRoot",
            "secretsDir",
            "hostRoots",
            "hosts",
            "service",
            "sharedGid",
            "slots",
            "canary",
            "appAccount",
            "allowHostNetwork",
            "egress",
            "limits",
            "headlessScopes",
            "requestTtlSeconds");

    private static final AbsolutePath DEFAULT_SLOT_ROOT = AbsolutePath.of("/srv/slotgate/slots");
    private static final AbsolutePath DEFAULT_SCOPE_ROOT = AbsolutePath.of("/run/slotgate/scopes");
    private static final AbsolutePath DEFAULT_SECRETS_DIR = AbsolutePath.of("/etc/slotgate/secrets");

    /** A host's name ends the name of its topic. */
    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,199}");

    private static final long MAX_HEADLESS_SCOPES = 100_000;

    /** The request topic keeps a record no longer. */
    private static final Duration MAX_REQUEST_TTL = Duration.ofDays(7);

    private final PolicyValue document;
    private final Problems problems;

    PolicyReader(PolicyValue document, Problems problems) {
        this.document = document;
        this.problems = problems;
    }

    /** Empty exactly if a problem was reported. */
    Optional<Policy> read() {
        return document.mapping(KEYS).flatMap(keys -> {
            Optional<Policy.Folders> folders = folders(keys);
            Optional<Policy.Accounts> accounts = accounts(keys);
            Policy.Hosting hosting = hosting(keys);
            EgressPolicy egress =
                    keys.optional("egress").map(EgressReader::read).orElse(EgressPolicy.NONE);
            return problems.all().isEmpty()
                    ? Optional.of(new Policy(folders.orElseThrow(), accounts.orElseThrow(), hosting, egress, false))
                    : Optional.empty();
        });
    }

    private Optional<Policy.Folders> folders(Mapping keys) {
        Optional<Located<AbsolutePath>> workspace = keys.required("workspace").flatMap(PolicyValue::path);
        Optional<Located<AbsolutePath>> slotRoot = folder(keys, "slotRoot", DEFAULT_SLOT_ROOT);
        Optional<Located<AbsolutePath>> scopeRoot = folder(keys, "scopeRoot", DEFAULT_SCOPE_ROOT);
        Optional<Located<AbsolutePath>> secretsDir = folder(keys, "secretsDir", DEFAULT_SECRETS_DIR);
        List<Located<AbsolutePath>> hostRoots = keys.optional("hostRoots")
                .map(list -> list.each(PolicyValue::path))
                .orElse(List.of());
        new Overlaps(problems).check(workspace, slotRoot, scopeRoot, secretsDir, hostRoots);
        if (workspace.isEmpty() || slotRoot.isEmpty() || scopeRoot.isEmpty() || secretsDir.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Policy.Folders(
                workspace.get().value(),
                slotRoot.get().value(),
                scopeRoot.get().value(),
                secretsDir.get().value(),
                hostRoots.stream().map(Located::value).toList()));
    }

    private static Optional<Located<AbsolutePath>> folder(Mapping keys, String key, AbsolutePath fallback) {
        return keys.optional(key)
                .map(PolicyValue::path)
                .orElseGet(() -> Optional.of(new Located<>(fallback, "the default " + key, 0)));
    }

    private Optional<Policy.Accounts> accounts(Mapping keys) {
        Optional<Mapping> service = keys.required("service").flatMap(value -> value.mapping(List.of("uid", "gid")));
        Optional<Located<Long>> uid =
                service.flatMap(ids -> ids.required("uid")).flatMap(PolicyValue::id);
        Optional<Located<Long>> gid =
                service.flatMap(ids -> ids.required("gid")).flatMap(PolicyValue::id);
        Optional<Located<Long>> sharedGid = keys.required("sharedGid").flatMap(PolicyValue::id);

        SlotTable table = new SlotTable(problems);
        uid.ifPresent(table::reserveUid);
        gid.ifPresent(table::reserveGid);
        sharedGid.ifPresent(table::reserveGid);
        List<Slot> slots = keys.optional("slots").map(table::read).orElse(List.of());

        Users canary = keys.optional("canary")
                .map(PolicyReader::users)
                .filter(users -> !users.names().isEmpty())
                .orElse(Users.EVERYONE);
        boolean appAllowed = keys.optional("appAccount")
                .flatMap(value -> value.either("allow", "refuse", "allow or refuse"))
                .orElse(false);
        if (uid.isEmpty() || gid.isEmpty() || sharedGid.isEmpty()) {
            return Optional.empty();
        }
        long shared = sharedGid.get().value();
        ServiceAccount app = new ServiceAccount(uid.get().value(), gid.get().value(), List.of(shared));
        return Optional.of(new Policy.Accounts(app, shared, slots, canary, appAllowed));
    }

    private Policy.Hosting hosting(Mapping keys) {
        return new Policy.Hosting(
                keys.optional("hosts").map(this::hosts).orElse(List.of(Policy.LOCAL_HOST)),
                keys.optional("allowHostNetwork").map(PolicyReader::hostNetwork).orElse(Users.NOBODY),
                keys.optional("headlessScopes")
                        .flatMap(value -> value.number(0, MAX_HEADLESS_SCOPES))
                        .map(Long::intValue)
                        .orElse(Policy.DEFAULT_HEADLESS_SCOPES),
                keys.optional("requestTtlSeconds")
                        .flatMap(value -> value.number(1, MAX_REQUEST_TTL.toSeconds()))
                        .map(Duration::ofSeconds)
                        .orElse(Policy.DEFAULT_REQUEST_TTL),
                keys.optional("limits").map(LimitPolicy::read).orElse(LimitPolicy.NONE));
    }

    private List<String> hosts(PolicyValue list) {
        if (list.isEmptyList()) {
            list.report("must name at least one host");
        }
        List<Located<String>> hosts = list.each(item -> item.name(
                HOST_NAME.asMatchPredicate(),
                "a host name: up to 200 letters, digits, dots, dashes and underscores, the first a letter or digit"));
        Map<String, Located<String>> topics = new HashMap<>();
        for (Located<String> host : hosts) {
            // Kafka refuses a topic whose name differs from another's only in dots and underscores.
            Located<String> first = topics.putIfAbsent(host.value().replace('.', '_'), host);
            if (first != null) {
                problems.add(
                        host.line(),
                        "host %s would share a topic with %s on line %d"
                                .formatted(quote(host.value()), quote(first.value()), first.line()));
            }
        }
        return hosts.stream().map(Located::value).toList();
    }

    private static Users hostNetwork(PolicyValue value) {
        if (value.isList()) {
            return users(value);
        }
        return value.either("true", "false", "true, false or a list of users").orElse(false)
                ? Users.EVERYONE
                : Users.NOBODY;
    }

    static Users users(PolicyValue list) {
        return Users.named(
                list.each(PolicyValue::user).stream().map(Located::value).toList());
    }
}
