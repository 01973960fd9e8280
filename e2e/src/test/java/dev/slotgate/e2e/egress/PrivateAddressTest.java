package dev.slotgate.e2e.egress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** In a network of its own with a hosts file of its own, so that names are really looked up. Slotgate is where only root can read. */
class PrivateAddressTest {
    private static final String SCRIPT = """
            ip link set lo up; mount --bind hosts /etc/hosts
            node -e 'require("http").createServer((_, out) => out.end("hello")).listen(80)' & server=$!
            "$1" up --policy policy.yaml --port 0 --http-port 0 > log 2>&1 & up=$!
            trap 'kill $server $up; wait' EXIT
            until grep -q 'slotgate ready' log; do kill -0 $up; sleep 0.2; done
            "$1" run --user alice --egress corp.test:80 --egress rebound.test:80 -- curl -s http://rebound.test/ http://corp.test/
            "$1" explain --user alice --egress rebound.test:80 --destination rebound.test:80
            "$1" scope open --user alice --connection tab --transport extension >&2
            cp shot.png scopes/*/artifacts/; chmod 644 scopes/*/artifacts/shot.png
            "$1" publish --user alice --connection tab --source shot.png --write shots --destination shots/shot.png >&2
            """;

    @Test
    @NeedsRoot
    void anAllowedNameLeadsOnlyToAnAllowedAddress() throws IOException {
        try (Site site = new Site()) {
            site.writePolicy("egress: {allow: ['corp.test:80', 'rebound.test:80'], privateNetworks: [127.20.0.0/16]}");
            Files.writeString(site.root().resolve("hosts"), "127.0.0.1 localhost rebound.test\n127.20.0.1 corp.test\n");
            Files.write(site.root().resolve("shot.png"), Pictures.noise(16));
            Path installed = Tree.folder(site.root().resolve("private"), Owner.CALLER, "0700");
            Command.of("sh", "-ec", "tar -xf $0/dist/target/slotgate-*.tar.gz --strip-components 1", Checkout.ROOT)
                    .in(installed)
                    .run()
                    .orFail();

            Exited run = Command.of(
                            "unshare", "--net", "--mount", "sh", "-ec", SCRIPT, "sh", installed.resolve("slotgate"))
                    .env("SLOTGATE_HOME", site.home())
                    .env("SLOTGATE_WARM_UP", false)
                    .in(site.root())
                    .run()
                    .orFail();

            String denial = "cannot reach rebound.test:80: its name leads to 127.0.0.1, which is not a public address";
            assertThat(run.stdout()).startsWith("helloNETWORK").contains(denial);
            assertThat(run.stderr()).contains(denial, "add 127.0.0.1 to egress.privateNetworks");
            assertThat(site.workspace().resolve("shots/shot.png")).exists();
        }
    }
}
