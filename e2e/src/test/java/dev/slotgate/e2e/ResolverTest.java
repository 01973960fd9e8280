package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

/** A whole instance on what looks to it like a host with systemd-resolved, whose resolv.conf is a link out of /etc. */
class ResolverTest {
    private static final String WITH_OWN_ETC = """
            mount -t tmpfs tmpfs "$1"; cp -a /etc "$1"; ln -sfn "$2" "$1/etc/resolv.conf"; mount --bind "$1/etc" /etc
            shift 2; exec "$@"
            """;

    @Test
    @NeedsRoot
    void eachStepReadsTheFileThatTheResolverSavedLast() throws IOException {
        try (Site site = new Site()) {
            Path copy = Files.createDirectory(site.root().resolve("copy"));
            Path target = site.root().resolve("resolv.conf");
            save(target, "");
            site.writePolicy("allowHostNetwork: true");
            Object[] wrapper = {"unshare", "--mount", "sh", "-ec", WITH_OWN_ETC, "sh", copy, target};

            try (Instance instance = Instance.start(site, up -> up.under(wrapper))) {
                for (int round = 1; round <= 6; round++) {
                    String setting = "options ndots:" + round + "\n";
                    save(target, setting);
                    Draft step = Draft.launch(instance.client(), "cat", "/etc/resolv.conf");
                    assertResult(step.user("alice")
                                    .with(fields -> fields.setNetwork("host"))
                                    .send())
                            .succeeded()
                            .printed(setting);
                }
                assertResult(Draft.launch(instance.client(), "cat", "/etc/resolv.conf")
                                .user("alice")
                                .send())
                        .printed("nameserver 127.0.0.1\n");
            }
        }
    }

    @Test
    @NeedsRoot
    void theVeryNextStepKnowsTheGroupsAndNamesThatTheHostHasAdded() throws IOException {
        try (Site site = new Site()) {
            Path copy = Files.createDirectory(site.root().resolve("copy"));
            Object[] wrapper = {"unshare", "--mount", "sh", "-ec", WITH_OWN_ETC, "sh", copy, "/dev/null"};

            try (Instance instance = Instance.start(site, up -> up.under(wrapper))) {
                Path etc = Path.of("/proc/" + instance.process().pid() + "/root" + copy + "/etc");
                for (int round = 1; round <= 6; round++) {
                    String entry = "team%d:x:%d:\n".formatted(round, 70_000 + round);
                    String alias = "127.0.0.1 team" + round + "\n";
                    Files.writeString(etc.resolve("group"), entry, APPEND, NOFOLLOW_LINKS);
                    Files.writeString(etc.resolve("hosts"), "\n" + alias, APPEND, NOFOLLOW_LINKS);
                    assertResult(Draft.launch(
                                            instance.client(), "grep", "-h", "team" + round, "/etc/group", "/etc/hosts")
                                    .user("alice")
                                    .send())
                            .printed(entry + alias);
                }
            }
        }
    }

    private static void save(Path file, String text) throws IOException {
        Path fresh = Files.writeString(file.resolveSibling("fresh"), text);
        Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rw-r--r--"));
        Files.move(fresh, file, ATOMIC_MOVE);
    }
}
