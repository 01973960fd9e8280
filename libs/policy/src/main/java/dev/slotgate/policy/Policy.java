package dev.slotgate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Digests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may run what, and where. It is immutable and always valid: the only ways to get one are {@link PolicyFile} and
 * {@link #personal}. Policies that mean the same are equal, however their files were spelt.
 */
public final class Policy {
    public static final String LOCAL_HOST = "local";
    static final int DEFAULT_HEADLESS_SCOPES = 8;
    static final Duration DEFAULT_REQUEST_TTL = Duration.ofMinutes(10);

    private static final AbsolutePath NOWHERE = AbsolutePath.of("/nonexistent/slotgate");

    record Folders(
            AbsolutePath workspace,
            AbsolutePath slotRoot,
            AbsolutePath scopeRoot,
            AbsolutePath secretsDir,
            List<AbsolutePath> hostRoots) {
        Folders {
            hostRoots = hostRoots.stream().distinct().sorted().toList();
        }
    }

    record Accounts(ServiceAccount service, long sharedGid, List<Slot> slots, Users canary, boolean appAllowed) {
        Accounts {
            slots = slots.stream().sorted(Comparator.comparing(Slot::name)).toList();
        }
    }

    record Hosting(List<String> hosts, Users hostNetwork, int headlessScopes, Duration requestTtl, LimitPolicy limits) {
        Hosting {
            hosts = hosts.stream().distinct().sorted().toList();
        }
    }

    private final Folders folders;
    private final Accounts accounts;
    private final Hosting hosting;
    private final EgressPolicy egress;
    private final boolean personal;
    private final Map<String, Slot> slotsByName;
    private final Map<String, Slot> slotsByUser;
    private final String hash;

    Policy(Folders folders, Accounts accounts, Hosting hosting, EgressPolicy egress, boolean personal) {
        this.egress = egress;
        this.folders = folders;
        this.accounts = accounts;
        this.hosting = hosting;
        this.personal = personal;
        this.slotsByName = index(accounts.slots(), Slot::name);
        this.slotsByUser = index(accounts.slots(), Slot::user);
        this.hash = digest();
    }

    /**
     * The policy of someone who runs a step for themselves: the app account is their own, and any of {@code roots} may
     * be granted whole. Its workspace and other folders do not exist and play no part. No file can express it.
     */
    public static Policy personal(long uid, long gid, List<Long> groups, List<AbsolutePath> roots) {
        return new Policy(
                new Folders(
                        NOWHERE.resolve("workspace"),
                        NOWHERE.resolve("slots"),
                        NOWHERE.resolve("scopes"),
                        NOWHERE.resolve("secrets"),
                        roots),
                new Accounts(new ServiceAccount(uid, gid, groups), gid, List.of(), Users.EVERYONE, true),
                new Hosting(
                        List.of(LOCAL_HOST),
                        Users.EVERYONE,
                        DEFAULT_HEADLESS_SCOPES,
                        DEFAULT_REQUEST_TTL,
                        LimitPolicy.NONE),
                EgressPolicy.NONE,
                true);
    }

    public Policy withEgress(EgressPolicy other) {
        return new Policy(folders, accounts, hosting, other, personal);
    }

    /** SHA-256 of the meaning, in hex. Order, comments, encoding and defaults that are written out do not count. */
    public String hash() {
        return hash;
    }

    public boolean isPersonal() {
        return personal;
    }

    public AbsolutePath workspace() {
        return folders.workspace();
    }

    public AbsolutePath slotRoot() {
        return folders.slotRoot();
    }

    public AbsolutePath scopeRoot() {
        return folders.scopeRoot();
    }

    public AbsolutePath secretsDir() {
        return folders.secretsDir();
    }

    public List<AbsolutePath> hostRoots() {
        return folders.hostRoots();
    }

    /** All the folders that a request's paths may lie in. */
    public List<AbsolutePath> roots() {
        return personal
                ? hostRoots()
                : Stream.concat(Stream.of(workspace(), slotRoot()), hostRoots().stream())
                        .toList();
    }

    public List<String> hosts() {
        return hosting.hosts();
    }

    public ServiceAccount service() {
        return accounts.service();
    }

    public long sharedGid() {
        return accounts.sharedGid();
    }

    /** In the order of their names. */
    public List<Slot> slots() {
        return accounts.slots();
    }

    public Optional<Slot> slotOf(String user) {
        return Optional.ofNullable(slotsByUser.get(user));
    }

    public Optional<Slot> slot(String name) {
        return Optional.ofNullable(slotsByName.get(name));
    }

    public AbsolutePath usersFolder() {
        return workspace().resolve(FolderNames.USERS);
    }

    /** Throws {@link IllegalArgumentException} for a name that would lead anywhere but to a child of {@code _users}. */
    public AbsolutePath tree(String user) {
        List<String> names = new ArrayList<>(usersFolder().names());
        names.add(user);
        return new AbsolutePath(names);
    }

    public AbsolutePath runFolder(Slot slot) {
        return slotRoot().resolve(FolderNames.RUN).resolve(slot.name());
    }

    public AbsolutePath stateFolder(Slot slot) {
        return slotRoot().resolve(FolderNames.STATE).resolve(slot.name());
    }

    public AbsolutePath homeFolder(Slot slot) {
        return slotRoot().resolve(FolderNames.HOME).resolve(slot.name());
    }

    /** Whether the user runs as their slot without a script that demands it. */
    public boolean inCanary(String user) {
        return accounts.canary().include(user);
    }

    public boolean allowsAppAccount() {
        return accounts.appAllowed();
    }

    public boolean allowsHostNetwork(@Nullable String owner) {
        return hosting.hostNetwork().include(owner);
    }

    public EgressPolicy egress() {
        return egress;
    }

    public LimitPolicy limits() {
        return hosting.limits();
    }

    public int headlessScopes() {
        return hosting.headlessScopes();
    }

    public Duration requestTtl() {
        return hosting.requestTtl();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Policy policy && hash.equals(policy.hash);
    }

    @Override
    public int hashCode() {
        return hash.hashCode();
    }

    @Override
    public String toString() {
        return "Policy " + hash;
    }

    private static Map<String, Slot> index(List<Slot> slots, Function<Slot, String> key) {
        return slots.stream().collect(Collectors.toUnmodifiableMap(key, slot -> slot));
    }

    private String digest() {
        Stream<String> slots =
                slots().stream().map(slot -> digestOf(List.of(slot.name(), slot.user(), slot.uid(), slot.gid())));
        String meaning = Digests.id(
                digestOf(List.of(personal, workspace(), slotRoot(), scopeRoot(), secretsDir())),
                digestOf(hostRoots()),
                digestOf(hosts()),
                digestOf(List.of(service().uid(), service().gid(), sharedGid(), allowsAppAccount())),
                digestOf(service().groups()),
                digestOf(slots.toList()),
                digestOf(accounts.canary().names()),
                digestOf(hosting.hostNetwork().names()),
                digestOf(List.of(
                        hosting.hostNetwork().everyone(),
                        headlessScopes(),
                        requestTtl().toSeconds())));
        // Hosts on different releases then agree on the hash of a policy that has neither egress nor limits.
        String network = egress.meaning().equals(EgressPolicy.NONE.meaning()) ? "" : egress.meaning();
        return Digests.sha256Hex((meaning + network + limits().meaning()).getBytes(UTF_8));
    }

    private static String digestOf(Collection<?> values) {
        return Digests.id(values.stream().map(String::valueOf).toArray(String[]::new));
    }
}
