package dev.slotgate.launcher.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What every step has, whatever it was granted. */
final class SystemPaths {
    static final AbsolutePath PROC = AbsolutePath.of("/proc");
    static final AbsolutePath SYS = AbsolutePath.of("/sys");
    static final AbsolutePath ETC = AbsolutePath.of("/etc");
    static final AbsolutePath DEV = AbsolutePath.of("/dev");
    static final AbsolutePath SHM = DEV.resolve("shm");

    private static final AbsolutePath TMP = AbsolutePath.of("/tmp");
    private static final AbsolutePath RUN = AbsolutePath.of("/run");
    private static final AbsolutePath USR = AbsolutePath.of("/usr");
    private static final AbsolutePath RESOLVER = AbsolutePath.of("/etc/resolv.conf");
    static final List<AbsolutePath> READABLE = Stream.of(
                    // Programs and their libraries.
                    "/usr",
                    "/bin",
                    "/sbin",
                    "/lib",
                    "/lib32",
                    "/lib64",
                    "/libx32",
                    // Certificates, time zones, the linker's cache, alternatives.
                    "/etc",
                    // Where openSUSE's /etc/ssl leads.
                    "/var/lib/ca-certificates",
                    // Runtimes size their pools from it.
                    "/sys",
                    // Without it every program that draws text scans all fonts first.
                    "/var/cache/fontconfig")
            .map(AbsolutePath::of)
            .toList();
    private static final List<String> DEVICES = List.of("null", "zero", "full", "random", "urandom", "tty");
    private static final Map<String, String> DEVICE_LINKS = Map.of(
            "fd", "/proc/self/fd",
            "stdin", "/proc/self/fd/0",
            "stdout", "/proc/self/fd/1",
            "stderr", "/proc/self/fd/2",
            "ptmx", "pts/ptmx");
    private static final Content GIT_CONFIG = new Content.File(0644, """
            [include]
            path = /etc/gitconfig
            [safe]
            directory = *
            """.getBytes(UTF_8));
    private static final Set<AbsolutePath> COMMON = Stream.concat(
                    READABLE.stream(), Stream.of(Step.GIT_CONFIG, RUN, PROC, TMP))
            .collect(Collectors.toUnmodifiableSet());

    private static final long BYTES_PER_INODE = 4096;
    private static final long SPARE_INODES = 1024;

    private SystemPaths() {}

    /** The part that depends on the host alone. */
    static List<Claim> ofHost() throws IOException {
        List<Claim> claims = new ArrayList<>();
        for (AbsolutePath path : READABLE) {
            HostPaths.find(path).map(SystemPaths::readable).ifPresent(claims::add);
        }
        claims.add(Claim.system(Step.GIT_CONFIG, GIT_CONFIG, Exposure.READ));
        // To name a file's owner, systemd's C library module walks to /run/systemd one folder at a time.
        claims.add(new Claim(Claim.Role.PASSAGE, RUN, Content.SCAFFOLD, Exposure.NONE, null));
        claims.addAll(devices());
        // Read-only, or uid 0 could write /proc/sys and sysrq-trigger, for which it needs no capability.
        claims.add(Claim.system(PROC, new Content.Filesystem("proc", Map.of()), Exposure.READ));
        return List.copyOf(claims);
    }

    static List<Claim> claims(Step step, HostSystem host) throws IOException, RefusedException {
        List<Claim> claims = new ArrayList<>(host.claimsFor(step.account()));
        resolverTarget().ifPresent(claims::add);
        claims.addAll(host.accounts().claims(step.account(), step.home()));
        claims.add(scratch(TMP, Map.of("mode", "1777"), step.limits()));
        claims.add(scratch(SHM, Map.of("mode", "1777"), step.limits()));
        if (step.home().equals(Step.PRIVATE_HOME)) {
            String uid = Long.toString(step.account().uid());
            String gid = Long.toString(step.account().gid());
            claims.add(scratch(Step.PRIVATE_HOME, Map.of("mode", "0700", "uid", uid, "gid", gid), step.limits()));
        }
        return claims;
    }

    /** Whether other accounts' steps make this claim too, and what it mounts is never replaced on a running host. */
    static boolean isCommon(Claim claim) {
        return (claim.role() == Claim.Role.SYSTEM || claim.role() == Claim.Role.PASSAGE)
                && (COMMON.contains(claim.path())
                        || (claim.path().isWithin(DEV) && !claim.path().isBelow(SHM)));
    }

    /** Whether every step has a Landlock rule above this path. */
    static boolean ruleCovers(AbsolutePath path) {
        return path.isWithin(TMP) || path.isWithin(SHM) || READABLE.stream().anyMatch(path::isWithin);
    }

    private static Claim readable(CheckedPath found) {
        return found.realPath().isBelow(USR)
                ? Claim.system(found.path(), new Content.Link(found.realPath().toString()), Exposure.NONE)
                : Claim.bind(Claim.Role.SYSTEM, found, Exposure.READ);
    }

    /** With systemd-resolved or NetworkManager, resolv.conf is a link into /run. */
    private static Optional<Claim> resolverTarget() throws IOException {
        Path link = HostPaths.toFile(RESOLVER);
        if (!Files.isSymbolicLink(link)) {
            return Optional.empty();
        }
        AbsolutePath target = HostPaths.nameOf(link.resolveSibling(Files.readSymbolicLink(link)));
        // By its inode, which the resolver replaces whenever the network changes: a spare may hold the old one.
        return HostPaths.find(target)
                .map(found -> HostPaths.shownAt(target, found))
                .map(file -> Claim.bind(Claim.Role.SYSTEM, file, Exposure.READ));
    }

    private static List<Claim> devices() {
        List<Claim> claims = new ArrayList<>();
        claims.add(Claim.system(DEV, new Content.Filesystem("tmpfs", Map.of("mode", "0755")), Exposure.LIST));
        for (String name : DEVICES) {
            AbsolutePath device = DEV.resolve(name);
            claims.add(Claim.bind(Claim.Role.SYSTEM, HostPaths.unchecked(device, device, false), Exposure.DEVICE));
        }
        DEVICE_LINKS.forEach(
                (name, text) -> claims.add(Claim.system(DEV.resolve(name), new Content.Link(text), Exposure.NONE)));
        Content terminals = new Content.Filesystem("devpts", Map.of("mode", "0600", "ptmxmode", "0666"));
        claims.add(Claim.system(DEV.resolve("pts"), terminals, Exposure.TERMINALS));
        return claims;
    }

    private static Claim scratch(AbsolutePath path, Map<String, String> ownership, StepLimits limits) {
        Map<String, String> options = new HashMap<>(ownership);
        if (limits.tmpBytes() > 0) {
            options.put("size", Long.toString(limits.tmpBytes()));
            // Empty files take kernel memory that the size does not count.
            options.put("nr_inodes", Long.toString(limits.tmpBytes() / BYTES_PER_INODE + SPARE_INODES));
        }
        return Claim.system(path, new Content.Filesystem("tmpfs", options), Exposure.WRITE);
    }
}
