package dev.slotgate.sandbox.mounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What every step has, whatever it was granted. */
final class SystemPaths {
    static final AbsolutePath PROC = AbsolutePath.of("/proc");
    static final AbsolutePath SYS = AbsolutePath.of("/sys");
    static final AbsolutePath ETC = AbsolutePath.of("/etc");
    static final AbsolutePath DEV = AbsolutePath.of("/dev");
    static final AbsolutePath SHM = DEV.resolve("shm");

    private static final AbsolutePath TMP = AbsolutePath.of("/tmp");
    private static final AbsolutePath VAR_TMP = AbsolutePath.of("/var/tmp");
    private static final AbsolutePath RUN = AbsolutePath.of("/run");
    private static final AbsolutePath USR = AbsolutePath.of("/usr");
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
                    "/var/cache/fontconfig",
                    // Which packages are installed.
                    "/var/lib/dpkg",
                    "/var/lib/rpm",
                    "/var/lib/pacman/local")
            .map(AbsolutePath::of)
            .toList();
    private static final List<String> DEVICES = List.of("null", "zero", "full", "random", "urandom", "tty");
    private static final Map<String, String> DEVICE_LINKS = Map.of(
            "fd", "/proc/self/fd",
            "stdin", "/proc/self/fd/0",
            "stdout", "/proc/self/fd/1",
            "stderr", "/proc/self/fd/2",
            "ptmx", "pts/ptmx");
    private static final String GIT_CONFIG = """
            [include]
            path = /etc/gitconfig
            [safe]
            directory = *
            """;

    private static final long BYTES_PER_INODE = 4096;
    private static final long SPARE_INODES = 1024;

    private SystemPaths() {}

    /** The part that depends on the host alone. */
    private static List<MountClaim> ofHost() throws IOException {
        List<MountClaim> claims = new ArrayList<>();
        for (AbsolutePath path : READABLE) {
            HostPaths.find(path).map(SystemPaths::readable).ifPresent(claims::add);
        }
        // To name a file's owner, systemd's C library module walks to /run/systemd one folder at a time.
        claims.add(new MountClaim(MountClaim.Role.PASSAGE, RUN, MountContent.SCAFFOLD, MountRights.NONE, null));
        claims.addAll(devices());
        claims.add(MountClaim.system(PROC, new MountContent.Filesystem("proc", Map.of()), MountRights.PROCESSES));
        // Landlock judges a POSIX message queue by a rule on this file system, though programs use no path in it.
        if (Files.isDirectory(Path.of("/proc/sys/fs/mqueue"))) {
            claims.add(MountClaim.system(
                    DEV.resolve("mqueue"), new MountContent.Filesystem("mqueue", Map.of()), MountRights.WRITE));
        }
        return claims;
    }

    static List<MountClaim> claims(Step step) throws IOException, RefusedException {
        List<MountClaim> claims = new ArrayList<>(PublicTrees.shownTo(step.account(), ofHost()));
        if (step.hostNetwork() && step.account().hasRootsIds()) {
            // Each process's folder has the settings of its network, which are then the host's, and root's to change.
            claims.replaceAll(claim ->
                    claim.path().equals(PROC) ? MountClaim.system(PROC, claim.content(), MountRights.READ) : claim);
        }
        byte[] gitConfig = (GIT_CONFIG + step.gitSettings()).getBytes(UTF_8);
        claims.add(MountClaim.system(Step.GIT_CONFIG, new MountContent.File(0644, gitConfig), MountRights.READ));
        if (!step.hostNetwork()) {
            claims.addAll(NameFiles.claims(step.egress().named()));
        }
        step.links().forEach(link -> claims.add(MountClaim.link(link)));
        step.egress()
                .files()
                .forEach((path, bytes) ->
                        claims.add(MountClaim.system(path, new MountContent.File(0644, bytes), MountRights.READ)));
        claims.addAll(AccountFiles.claims(step.account(), step.home()));
        claims.add(scratch(TMP, Map.of("mode", "1777"), step.limits()));
        claims.add(scratch(SHM, Map.of("mode", "1777"), step.limits()));
        claims.addAll(moreScratch(step));
        if (step.home().equals(Step.PRIVATE_HOME)) {
            String uid = Long.toString(step.account().uid());
            String gid = Long.toString(step.account().gid());
            claims.add(scratch(Step.PRIVATE_HOME, Map.of("mode", "0700", "uid", uid, "gid", gid), step.limits()));
        }
        List<MountClaim> linked = LinkedSettings.ofHost().claims(step.view(), claims);
        claims.addAll(linked);
        return claims;
    }

    /** /var/tmp, and a TMPDIR that the private folders would lack. A grant takes the place of either. */
    private static List<MountClaim> moreScratch(Step step) {
        View view = step.view();
        // A rule on /var/tmp would cover all beneath it, so there it must not meet what the step may only see or read.
        boolean hasVarTmp = Stream.of(
                        view.visible(),
                        view.read(),
                        Stream.ofNullable(view.cwd()).toList())
                .flatMap(List::stream)
                .filter(shown ->
                        view.write().stream().noneMatch(grant -> shown.path().isWithin(grant.path())))
                .noneMatch(shown -> shown.path().isWithin(VAR_TMP));
        List<AbsolutePath> scratch = hasVarTmp ? List.of(TMP, SHM, VAR_TMP) : List.of(TMP, SHM);
        Stream<AbsolutePath> named = Stream.ofNullable(step.env().get("TMPDIR"))
                .filter(folder -> folder.startsWith("/"))
                .map(AbsolutePath::of)
                .filter(folder -> scratch.stream().anyMatch(folder::isBelow));
        return Stream.concat(hasVarTmp ? Stream.of(VAR_TMP) : Stream.empty(), named)
                .map(folder ->
                        scratch(folder, Map.of("mode", "1777"), step.limits()).as(MountClaim.Role.FILLER))
                .toList();
    }

    /** Whether a step has something else at this path than the host has. */
    static boolean isReplaced(AbsolutePath path) {
        return Stream.of(PROC, DEV, TMP).anyMatch(path::isWithin);
    }

    /** Whether every step has a Landlock rule above this path. */
    static boolean ruleCovers(AbsolutePath path) {
        return path.isWithin(TMP) || path.isWithin(SHM) || READABLE.stream().anyMatch(path::isWithin);
    }

    private static MountClaim readable(CheckedPath found) {
        return found.realPath().isBelow(USR)
                ? MountClaim.system(
                        found.path(), new MountContent.Link(found.realPath().toString()), MountRights.NONE)
                : MountClaim.bind(MountClaim.Role.SYSTEM, found, MountRights.READ);
    }

    private static List<MountClaim> devices() {
        List<MountClaim> claims = new ArrayList<>();
        claims.add(
                MountClaim.system(DEV, new MountContent.Filesystem("tmpfs", Map.of("mode", "0755")), MountRights.LIST));
        for (String name : DEVICES) {
            AbsolutePath device = DEV.resolve(name);
            claims.add(MountClaim.bind(
                    MountClaim.Role.SYSTEM, HostPaths.unchecked(device, device, false), MountRights.DEVICE));
        }
        DEVICE_LINKS.forEach((name, text) ->
                claims.add(MountClaim.system(DEV.resolve(name), new MountContent.Link(text), MountRights.NONE)));
        MountContent terminals = new MountContent.Filesystem("devpts", Map.of("mode", "0600", "ptmxmode", "0666"));
        claims.add(MountClaim.system(DEV.resolve("pts"), terminals, MountRights.TERMINALS));
        return claims;
    }

    private static MountClaim scratch(AbsolutePath path, Map<String, String> ownership, StepLimits limits) {
        Map<String, String> options = new HashMap<>(ownership);
        if (limits.tmpBytes() > 0) {
            options.put("size", Long.toString(limits.tmpBytes()));
            // Empty files take kernel memory that the size does not count.
            options.put("nr_inodes", Long.toString(limits.tmpBytes() / BYTES_PER_INODE + SPARE_INODES));
        }
        return MountClaim.system(path, new MountContent.Filesystem("tmpfs", options), MountRights.WRITE);
    }
}
