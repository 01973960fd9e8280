package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** curl through egress-svc, against curl in a step with the host's network. Both report their own times. */
final class EgressRows {
    private final Instance instance;
    private final Origin origin;

    private EgressRows(Instance instance, Origin origin) {
        this.instance = instance;
        this.origin = origin;
    }

    static void measure(Instance instance) throws Exception {
        try (Origin origin = new Origin()) {
            instance.usePolicy(Site.USUAL_RULES, "allowHostNetwork: true", origin.policy());
            EgressRows rows = new EgressRows(instance, origin);
            rows.compare("A 500 MB download through a tunnel", Origin.TUNNEL, "megabytes/477", 5, 1);
            rows.compare("The same with a bound secret", Origin.BOUND, "megabytes/477", 3, 1);
            rows.memory();
            rows.compare("A new TLS connection and one request, through a tunnel", Origin.TUNNEL, "quiet", 3, 200);
            rows.compare("The same with a bound secret", Origin.BOUND, "quiet", 3, 200);
        }
    }

    private void compare(String measure, String name, String path, int rounds, int requests) throws Exception {
        String url = "https://" + origin.tls(name) + "/" + path + "?[1-" + requests + "]";
        // With the test's authority alone, since curl would read a whole bundle again for each connection.
        String trust =
                name.equals(Origin.BOUND) ? "tac $SSL_CERT_FILE | sed /BEGIN/q | tac" : "cat " + origin.authority();
        String curl =
                "%s > /tmp/ca; curl -sSf --http1.1 --no-sessionid --cacert /tmp/ca -H 'Connection: close' -o /dev/null -w '%%{time_total}\\n' %s '%s'";
        Table.compare(
                measure,
                " ms",
                rounds,
                () -> median(step(curl.formatted(trust, "", url))),
                () -> median(step(curl.formatted("cat " + origin.authority(), "--connect-to ::127.0.0.1:", url))
                        .with(fields ->
                                fields.setEgress(List.of()).setSecrets(Map.of()).setNetwork("host"))));
    }

    private Draft step(String script) throws IOException {
        Path copy = instance.site().hostRoot().resolve("ca.pem");
        Tree.file(copy, Owner.CALLER, "0644", Files.readString(origin.authority()));
        return origin.step(instance, script.replace(origin.authority().toString(), copy.toString()))
                .read(copy);
    }

    private static double median(Draft step) {
        Result result = step.send();
        LaunchRows.requireSuccess(result);
        return 1000
                * Table.percentile(
                        result.getStdout()
                                .lines()
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        50);
    }

    private void memory() throws IOException {
        long pid = ProcessHandle.of(instance.process().pid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("--unprivileged"))
                .findAny()
                .orElseThrow()
                .pid();
        connect(2_000);
        Footprint early = Footprint.of(pid);
        connect(10_000);
        Footprint late = Footprint.of(pid);
        Table.single("egress-svc's memory after 10,000 more connections", " MB", late.residentMb(), early.residentMb());
        Table.single("Its descriptors", "", late.descriptors(), early.descriptors());
    }

    /** A tenth of them have a bound secret. */
    private void connect(int times) throws IOException {
        String script =
                "curl -sSfk -Z --parallel-max 4 --http1.1 -H 'Connection: close' 'http://%s/quiet?[1-%d]' 'https://%s/quiet?[1-%d]' > /dev/null";
        LaunchRows.requireSuccess(step(script.formatted(
                        origin.plain(Origin.TUNNEL), times / 10 * 9, origin.tls(Origin.BOUND), times / 10))
                .send());
    }
}
