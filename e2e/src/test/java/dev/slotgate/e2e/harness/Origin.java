package dev.slotgate.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code origin.js}, with an authority of its own. A secret is bound to one of its names, and not to the other. */
public final class Origin implements AutoCloseable {
    public static final String KEY = "sk-real-5f2b9c41d7e8a036";
    public static final String TUNNEL = "tunnel.test";
    public static final String BOUND = "bound.test";

    private final Path folder = Tree.temporary();
    private final Child server;
    private final MatchResult ports;
    private int taken;

    public Origin() {
        Command.of("sh", "-ec", """
                new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
                $new -subj /CN=authority -addext keyUsage=keyCertSign -keyout ca.key -out ca.pem
                $new -subj /CN=origin -CA ca.pem -CAkey ca.key -keyout - -addext basicConstraints=CA:FALSE \\
                    -addext 'subjectAltName=DNS:tunnel.test,DNS:bound.test,DNS:*.cdn.test' > origin.pem
                chmod 644 ca.pem; mkdir files; touch seen
                """).in(folder).run().orFail();
        server = Command.of("node", Checkout.ROOT.resolve("e2e/src/test/node/origin.js"), folder)
                .start();
        ports = server.awaitOutput(Pattern.compile("ports (\\d+) (\\d+) (\\d+)\n"));
    }

    public Path folder() {
        return folder;
    }

    public Path authority() {
        return folder.resolve("ca.pem");
    }

    public String tls(String name) {
        return name + ":" + ports.group(1);
    }

    /** It is an HTTP proxy too. */
    public String plain(String name) {
        return name + ":" + ports.group(2);
    }

    public String raw(String name) {
        return name + ":" + ports.group(3);
    }

    public List<String> destinations() {
        return Stream.of(TUNNEL, BOUND)
                .flatMap(name -> Stream.of(tls(name), plain(name), raw(name)))
                .toList();
    }

    /** Lines of a policy that allow its destinations and these, and bind the secret {@code llm}. */
    public String policy(String... more) {
        return """
                egress:
                  allow: ["%s"]
                  secrets: {llm: ["%s", "%s", "%s"]}
                  addresses: {tunnel.test: 127.0.0.1, bound.test: 127.0.0.1, a.cdn.test: 127.0.0.1}
                  trust: %s
                """.formatted(
                        Stream.concat(destinations().stream(), Stream.of(more)).collect(Collectors.joining("\", \"")),
                        tls(BOUND),
                        plain(BOUND),
                        raw(BOUND),
                        authority());
    }

    /** Stores carol's secret, and returns a script of hers that may reach every destination, with {@code $KEY}. */
    public Draft step(Instance instance, String script, Object... arguments) {
        Path secrets = instance.site().root().resolve("secrets/carol");
        Command.of("sh", "-ec", "umask 077; mkdir -p $0; echo $1 > $0/llm", secrets, KEY)
                .run()
                .orFail();
        return Draft.launch(instance.client(), "bash", "-c", script, "bash")
                .arguments(arguments)
                .user("carol")
                .with(fields -> fields.setEgress(destinations()).setSecrets(Map.of("KEY", "llm")));
    }

    /** The requests that reached it since the last call. The server may be appending, so the file is only read. */
    public List<JsonNode> takeSeen() {
        List<JsonNode> fresh = Command.of("sh", "-c", "head -n $(wc -l < seen) seen | tail -n +$0", taken + 1)
                .in(folder)
                .run()
                .orFail()
                .jsonLines();
        taken += fresh.size();
        return fresh;
    }

    @Override
    public void close() {
        server.close();
        Tree.delete(folder);
    }
}
