package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds secrets that others can read on the host, by the modes of each file and of the folders above it. */
final class Privacy {
    private static final String CHECK = "secrets";
    private static final UnixAccount ANYONE = new UnixAccount("any account", -1, -1, List.of());

    private Privacy() {}

    static List<Finding> ofCredentials(List<Path> files) throws IOException {
        return exposed(files, List.of(ANYONE));
    }

    static List<Finding> ofSecrets(Policy policy) {
        Path folder = Path.of(policy.secretsDir().toString());
        if (Files.notExists(folder)) {
            return List.of(Finding.ok(CHECK, "there are none, as " + folder + " does not exist"));
        }
        List<UnixAccount> others = Stream.concat(
                        Stream.of(ANYONE),
                        Accounts.of(policy).stream()
                                .filter(account ->
                                        account.uid() != policy.service().uid()))
                .toList();
        try (Stream<Path> files = Files.walk(folder.toRealPath(), 2)) {
            List<Finding> findings = exposed(files.sorted().toList(), others);
            return findings.isEmpty() ? List.of(Finding.ok(CHECK, "those in " + folder + " are private")) : findings;
        } catch (IOException | UncheckedIOException e) {
            return List.of(Finding.warning(
                    CHECK,
                    "cannot look through " + folder + ": " + e,
                    "run doctor as an account that can read the secrets, as the launcher must"));
        }
    }

    private static List<Finding> exposed(List<Path> files, List<UnixAccount> others) throws IOException {
        List<Finding> findings = new ArrayList<>();
        for (Path file : files.stream().filter(Files::isRegularFile).toList()) {
            Ownership ownership = ownership(file);
            for (UnixAccount other : others) {
                if (ownership.allows(other, Permission.READ) && reaches(other, file.toRealPath())) {
                    String path = Shell.quote(file.toString());
                    String takeBack = ownership.uid() == other.uid() ? "chown 0 " + path + " && " : "";
                    findings.add(Finding.fault(
                            CHECK,
                            other.name() + " can read " + file + " on the host",
                            takeBack + "chmod go-rwx " + path));
                    break;
                }
            }
        }
        return findings;
    }

    private static boolean reaches(UnixAccount account, Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || (ownership(parent).admits(account) && reaches(account, parent));
    }

    private static Ownership ownership(Path path) throws IOException {
        return new Ownership(
                Integer.toUnsignedLong((int) Files.getAttribute(path, "unix:uid")),
                Integer.toUnsignedLong((int) Files.getAttribute(path, "unix:gid")),
                (int) Files.getAttribute(path, "unix:mode"));
    }
}
