package dev.slotgate.e2e.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;

/**
 * A host's folders and policy, in a temporary folder that closing removes. As in the documentation, alice holds slot08,
 * bob holds slot09 and carol holds none.
 */
public final class Site implements AutoCloseable {
    /** The rules that a site starts with. */
    public static final String USUAL_RULES = "appAccount: allow";

    private final Path root;
    private String hosts = "local";

    public Site() {
        this(Tree.temporary());
    }

    /** A site in the given empty folder. */
    public Site(Path root) {
        this.root = root;
        Tree.folder(workspace(), Owner.SHARED, "0755");
        Tree.folder(slotRoot(), Owner.SHARED, "0755");
        Tree.folder(hostRoot(), Owner.CALLER, "0755");
        writePolicy(USUAL_RULES);
    }

    public Path root() {
        return root;
    }

    public Path workspace() {
        return root.resolve("workspace");
    }

    public Path treeOf(String user) {
        return workspace().resolve("_users").resolve(user);
    }

    public Path slotRoot() {
        return root.resolve("slots");
    }

    public Path hostRoot() {
        return root.resolve("tools");
    }

    /** What {@code SLOTGATE_HOME} names. */
    public Path home() {
        return root.resolve("home");
    }

    public Path policyFile() {
        return root.resolve("policy.yaml");
    }

    public Policy policy() {
        try {
            return PolicyFile.read(policyFile());
        } catch (PolicyException e) {
            throw new AssertionError(e);
        }
    }

    /** Names these hosts in the policy from now on, with the usual rules. */
    public void useHosts(String... names) {
        hosts = String.join(", ", names);
        writePolicy(USUAL_RULES);
    }

    /** Replaces the policy, at once, with the site's folders and accounts and then these lines. */
    public void writePolicy(String... rules) {
        String layout = """
                workspace: %s
                slotRoot: %s
                scopeRoot: %s
                secretsDir: %s
                hostRoots: [%s]
                hosts: [%s]
                service: {uid: %d, gid: %d}
                sharedGid: %d
                slots:
                  slot08: {user: alice, uid: %d, gid: %d}
                  slot09: {user: bob, uid: %d, gid: %d}
                """.formatted(
                        workspace(),
                        slotRoot(),
                        root.resolve("scopes"),
                        root.resolve("secrets"),
                        hostRoot(),
                        hosts,
                        Owner.SERVICE.uid(),
                        Owner.SERVICE.gid(),
                        Owner.SHARED_GID,
                        Owner.SLOT08.uid(),
                        Owner.SLOT08.gid(),
                        Owner.SLOT09.uid(),
                        Owner.SLOT09.gid());
        try {
            Path draft = Files.writeString(root.resolve("policy.draft"), layout + String.join("\n", rules) + "\n");
            Files.move(draft, policyFile(), ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The owner and mode of everything that a request could name. */
    public SortedMap<Path, Tree.Entry> snapshot() {
        return Tree.snapshot(workspace(), slotRoot(), hostRoot());
    }

    @Override
    public void close() {
        Tree.delete(root);
    }
}
