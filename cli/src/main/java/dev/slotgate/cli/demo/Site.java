package dev.slotgate.cli.demo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.TemporaryInstance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Map;

/** The demo's host: its folders, accounts and policy. Alice holds slot08, bob slot09, and carol no slot. */
final class Site {
    static final int ALICE_UID = 61_008;
    static final int BOB_UID = 61_009;
    static final String AUTHORITIES = "authorities.crt";

    private static final int SERVICE_ID = 61_000;
    private static final int SHARED_GID = 61_001;
    private static final String POLICY = """
            workspace: '%1$s/workspace'
            slotRoot: '%1$s/slots'
            scopeRoot: '%1$s/scopes'
            secretsDir: '%1$s/secrets'
            hosts: [local]
            service: {uid: %2$s, gid: %3$s}
            sharedGid: %4$s
            appAccount: allow
            slots:
              slot08: {user: alice, uid: %5$s, gid: %5$s}
              slot09: {user: bob, uid: %6$s, gid: %6$s}
            egress:
              allow: [%7$s]
              secrets: {llm: [%7$s]}
              addresses: {%8$s: 127.0.0.1}
              trust: '%1$s/%9$s'
            """;

    /** A file's owner, group and mode. */
    record Inode(int uid, int gid, int mode) {
        static Inode of(Path path) throws IOException {
            Map<String, Object> stat = Files.readAttributes(path, "unix:uid,gid,mode", NOFOLLOW_LINKS);
            return new Inode(number(stat, "uid"), number(stat, "gid"), number(stat, "mode") & 07777);
        }

        private static int number(Map<String, Object> stat, String name) {
            return (int) stat.getOrDefault(name, -1);
        }

        /** The mode comes last, because a change of owner may clear its setgid bit. */
        private Path applyTo(Path path) throws IOException {
            Files.setAttribute(path, "unix:uid", uid, NOFOLLOW_LINKS);
            Files.setAttribute(path, "unix:gid", gid, NOFOLLOW_LINKS);
            return Files.setAttribute(path, "unix:mode", mode, NOFOLLOW_LINKS);
        }
    }

    private final Path folder;
    private final Caller caller = Caller.process();

    Site(Path folder) {
        this.folder = folder;
    }

    /** Where to make a site: in TMPDIR, unless a step's own /tmp would hide that or other accounts cannot reach it. */
    static Path parent() {
        Path fallback = Path.of("/var/tmp");
        String named = System.getenv().getOrDefault("TMPDIR", "");
        try {
            Path wanted = named.isEmpty() ? fallback : Path.of(named).toRealPath();
            boolean hidden = wanted.startsWith("/tmp") || wanted.startsWith("/dev/shm");
            return hidden || (Caller.process().uid() == 0 && !isOpenToAll(wanted)) ? fallback : wanted;
        } catch (IOException unusable) {
            return fallback;
        }
    }

    private static boolean isOpenToAll(Path folder) throws IOException {
        Path parent = folder.getParent();
        return Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_EXECUTE)
                && (parent == null || isOpenToAll(parent));
    }

    void layOut(String modelApi) throws IOException {
        Inode service = service(0755);
        Files.writeString(
                folder.resolve(TemporaryInstance.POLICY_FILE),
                POLICY.formatted(
                        folder.toString().replace("'", "''"),
                        service.uid(),
                        hasRoot() ? SERVICE_ID : service.gid(),
                        service.gid(),
                        ALICE_UID,
                        BOB_UID,
                        modelApi,
                        MockModelApi.NAME,
                        AUTHORITIES));
        folder(workspace(), service);
        Files.setAttribute(folder, "unix:mode", 0755);
    }

    boolean hasRoot() {
        return caller.uid() == 0;
    }

    /** Whose steps can run here: only root can act as a slot. */
    String user() {
        return hasRoot() ? "alice" : "carol";
    }

    /** The service's, in the group that it shares with the slots. Without root, the caller is the service. */
    Inode service(int mode) {
        return hasRoot()
                ? new Inode(SERVICE_ID, SHARED_GID, mode)
                : new Inode((int) caller.uid(), (int) caller.gid(), mode);
    }

    Path root() {
        return folder;
    }

    Path workspace() {
        return folder.resolve("workspace");
    }

    /** What a request means by this spelling. */
    Path path(String spelling) {
        return workspace().resolve(spelling);
    }

    /** Makes a folder. Missing parents are the service's, and open to all. */
    Path folder(Path path, Inode inode) throws IOException {
        makeParent(path);
        return inode.applyTo(Files.createDirectory(path));
    }

    /** Writes a file of the service's that every account may read. */
    Path file(Path path, byte[] content) throws IOException {
        makeParent(path);
        return service(0644).applyTo(Files.write(path, content));
    }

    private void makeParent(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent != null && Files.notExists(parent)) {
            folder(parent, service(0755));
        }
    }
}
