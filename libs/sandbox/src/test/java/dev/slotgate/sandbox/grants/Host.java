package dev.slotgate.sandbox.grants;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A policy over a temporary folder. Names are relative to that folder; the workspace is {@code ws}. */
public record Host(Path root, Policy policy) {
    public static final int SERVICE = 61000;
    public static final int SHARED = 61001;
    public static final int SLOT = 61008;

    /** Alice holds slot08. None of the policy's folders exists yet. */
    public static Host withSlots(Path root) throws IOException, PolicyException {
        assumeTrue(Credentials.process().uid() == 0, "slots need root");
        Path file = Files.writeString(root.resolve("policy.yaml"), """
                workspace: ROOT/ws
                slotRoot: ROOT/lib/slots
                scopeRoot: /run/slotgate/scopes
                secretsDir: ROOT/secrets
                hostRoots: [ROOT/tools]
                hosts: [local]
                service: {uid: 61000, gid: 61000}
                sharedGid: 61001
                slots:
                  slot08: {user: alice, uid: 61008, gid: 61008}
                appAccount: allow
                """.replace("ROOT", root.toString()));
        return new Host(root, PolicyFile.read(file));
    }

    public static Host personal(Path root) {
        UnixAccount self = Credentials.process();
        return new Host(
                root,
                Policy.personal(self.uid(), self.gid(), self.groups(), List.of(AbsolutePath.of(root.toString()))));
    }

    public static Request.Builder launch() {
        return Request.newBuilder().setKind("launch").setId("test").setCommand(List.of("true"));
    }

    public Approved approve(Request.Builder request) {
        Verdict verdict = Rules.decide(request.build(), policy);
        if (verdict instanceof Verdict.Allow allow) {
            return allow.approved();
        }
        throw new AssertionError(verdict);
    }

    public String path(String name) {
        return root.resolve(name).toString();
    }

    public Path folder(String name, int uid, int gid, int mode) throws IOException {
        return own(Files.createDirectories(root.resolve(name)), uid, gid, mode);
    }

    public Path file(String name, int uid, int gid, int mode) throws IOException {
        return own(Files.writeString(root.resolve(name), "content"), uid, gid, mode);
    }

    private static Path own(Path path, int uid, int gid, int mode) throws IOException {
        Files.setAttribute(path, "unix:uid", uid);
        Files.setAttribute(path, "unix:gid", gid);
        Files.setAttribute(path, "unix:mode", mode);
        return path;
    }

    /** Owner, group and mode of everything, by name. */
    Map<String, String> snapshot() throws IOException {
        Map<String, String> states = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                Map<String, Object> status = Files.readAttributes(path, "unix:uid,gid,mode", NOFOLLOW_LINKS);
                states.put(
                        root.relativize(path).toString(),
                        status.get("uid") + ":" + status.get("gid") + " " + Text.mode((int) status.get("mode")));
            }
        }
        return states;
    }

    /** What this process holds open in the folder. */
    public List<Path> openDescriptors() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors
                    .flatMap(Host::target)
                    .filter(path -> path.startsWith(root))
                    .toList();
        }
    }

    private static Stream<Path> target(Path descriptor) {
        try {
            return Stream.of(Files.readSymbolicLink(descriptor));
        } catch (IOException closedMeanwhile) {
            return Stream.empty();
        }
    }
}
