package dev.slotgate.e2e.egress;

import static dev.slotgate.e2e.harness.Origin.BOUND;
import static dev.slotgate.e2e.harness.Origin.KEY;
import static dev.slotgate.e2e.harness.Origin.TUNNEL;
import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Traffic;
import dev.slotgate.standalone.broker.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each program goes through a tunnel and through opened TLS, with no setting for a proxy or a certificate. */
@OnSharedInstance
class RealClientsTest {
    @AutoClose
    private final Origin origin = new Origin();

    private Instance instance;

    @BeforeEach
    void allow(Scenario scenario) {
        instance = scenario.instance();
        instance.usePolicy(Site.USUAL_RULES, origin.policy());
    }

    static Stream<Arguments> clients() {
        return Stream.of(
                Arguments.of("curl", "", "curl -sS $URL/hello"),
                Arguments.of(
                        "Node's fetch",
                        "",
                        "node -e 'fetch(process.argv[1]).then(r => r.text()).then(console.log)' $URL/hello"),
                Arguments.of(
                        "git",
                        "git init -q w; git -C w -c user.name=a -c user.email=a@b commit -qm hello --allow-empty;"
                                + " git clone -q --bare w r.git; git -C r.git update-server-info",
                        "git clone -q $URL/r.git; git -C r log --format=%s"),
                Arguments.of(
                        "pip",
                        """
                        mkdir p-1.dist-info; printf 'Metadata-Version: 2.1\\nName: p\\nVersion: 1\\n' > p-1.dist-info/METADATA
                        echo 'Wheel-Version: 1.0' > p-1.dist-info/WHEEL; touch p-1.dist-info/RECORD; echo 'print("hello")' > p.py
                        python3 -m zipfile -c p-1-py3-none-any.whl p.py p-1.dist-info; echo '<a href="p-1-py3-none-any.whl">p</a>' > links.html
                        """,
                        "python3 -m pip -q --disable-pip-version-check install --no-index -f $URL/links.html -t . p; python3 p.py"),
                Arguments.of(
                        "npm",
                        "mkdir package; echo '{\"name\": \"p\", \"version\": \"1.0.0\"}' > package/package.json;"
                                + " echo 'console.log(\"hello\")' > package/index.js; tar -czf p.tgz package",
                        "npm install -s --cache ./cache --registry $URL --no-audit $URL/p.tgz; node -e 'require(\"p\")'"),
                Arguments.of("Java", "", """
                        echo 'import java.net.http.*; class Get { public static void main(String[] url) throws Exception {
                            System.out.print(HttpClient.newHttpClient().send(HttpRequest.newBuilder(java.net.URI.create(url[0])).build(),
                                HttpResponse.BodyHandlers.ofString()).body()); } }' > Get.java
                        java -XX:TieredStopAtLevel=1 Get.java $URL/hello
                        """),
                Arguments.of(
                        "Maven",
                        "mkdir -p g/p/1; echo '<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>p</artifactId>"
                                + "<version>1</version><packaging>pom</packaging><description>hello</description></project>' > g/p/1/p-1.pom",
                        """
                        echo "<project><modelVersion>4.0.0</modelVersion><artifactId>c</artifactId>
                            <parent><groupId>g</groupId><artifactId>p</artifactId><version>1</version></parent>
                            <repositories><repository><id>central</id><url>$URL</url></repository></repositories></project>" > pom.xml
                        MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -q -Dmaven.repo.local=repository validate >&2; grep -o hello repository/g/p/1/p-1.pom
                        """));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("clients")
    void worksAsItIs(String client, String publish, String fetch) {
        Command.of("sh", "-ec", publish)
                .in(origin.folder().resolve("files"))
                .run()
                .orFail();

        Result result = origin.step(
                        instance,
                        "set -e; for to in $2 $3; do cd $(mktemp -d); URL=https://$to; eval \"$1\"; done",
                        fetch,
                        origin.tls(TUNNEL),
                        origin.tls(BOUND))
                .send();

        assertResult(result).succeeded();
        assertThat(result.getStdout()).as(client).isEqualToIgnoringWhitespace("hello hello");
        assertThat(result.getConnections())
                .extracting(Traffic::getDestination)
                .containsExactly(origin.tls(TUNNEL), origin.tls(BOUND));
        assertThat(result.getDenials()).extracting(Denial::getCode).doesNotContain("NETWORK");
    }

    /** Personal, since cargo is usually in its user's HOME. */
    @Test
    void cargoWorksInAPersonalRunThatKeepsAVariableOut(Scenario scenario) {
        Path project = Tree.folder(origin.folder().resolve("project"), Owner.CALLER, "0755");
        Command.of("sh", "-ec", """
                mkdir -p 1 p-1.0.0/src; touch p-1.0.0/src/lib.rs; printf '[package]\\nname="p"\\nversion="1.0.0"' > p-1.0.0/Cargo.toml
                tar -czf p.crate p-1.0.0; echo '{"dl": "https://'$0'/{crate}.crate"}' > config.json
                echo '{"name":"p","vers":"1.0.0","deps":[],"features":{},"cksum":"'$(sha256sum < p.crate | cut -c -64)'"}' > 1/p
                cd $2; mkdir src; touch src/lib.rs
                printf '[package]\\nname="c"\\nversion="1.0.0"\\n[dependencies]\\np={version="1",registry-index="sparse+https://%s/"}' $1 > Cargo.toml
                """, origin.tls(TUNNEL), origin.tls(BOUND), project)
                .in(origin.folder().resolve("files"))
                .run()
                .orFail();

        Exited run = personal(
                        scenario,
                        "--egress",
                        origin.tls(TUNNEL),
                        "--bind",
                        "TOKEN=" + origin.tls(BOUND),
                        "--",
                        "sh",
                        "-c",
                        "cargo fetch && curl -sS -H \"x-api-key: $TOKEN\" https://$0/echo; env",
                        origin.tls(BOUND))
                .env("PATH", System.getenv("PATH"))
                .env("HOME", System.getenv("HOME"))
                .env("TOKEN", KEY)
                .in(project)
                .run()
                .orFail();

        assertThat(run.stderr()).contains("Downloaded p v1.0.0");
        assertThat(run.stdout()).contains("TOKEN=slotgate-").doesNotContain(KEY);
        assertThat(origin.takeSeen())
                .last()
                .extracting(seen -> seen.path("x-api-key").asText())
                .isEqualTo(KEY);
    }

    @Test
    void aPersonalRunPrintsTheCommandLineThatReachesTheHost(Scenario scenario) {
        Path project = Tree.folder(origin.folder().resolve("project"), Owner.CALLER, "0755");
        List<String> said = personal(scenario, "--", "curl", "-s", "https://" + origin.tls(TUNNEL) + "/hello")
                .in(project)
                .run()
                .expect(7)
                .stderr()
                .lines()
                .toList();

        assertThat(Command.of("sh", "-c", said.get(said.size() - 1))
                        .env("SLOTGATE_NO_BUILD", 1)
                        .in(project)
                        .run()
                        .orFail()
                        .stdout())
                .isEqualTo("hello\n");
    }

    private Command personal(Scenario scenario, Object... arguments) {
        return Checkout.slotgate(
                        scenario.site().home(),
                        "run",
                        "--personal",
                        "--trust",
                        origin.authority(),
                        "--address",
                        TUNNEL + "=127.0.0.1",
                        "--address",
                        BOUND + "=127.0.0.1")
                .arguments(arguments);
    }

    @Test
    void psqlReachesPostgres() throws IOException {
        Owner owner = Owner.isRoot() ? Owner.STRANGER : Owner.CALLER;
        Path data = Tree.folder(origin.folder().resolve("postgres"), owner, "0700");
        int port = Ports.require(0, "");
        // As root it runs under a uid that has no name, which initdb insists on, so it gets a passwd of its own.
        String script = "bin=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1); $bin/initdb -N -U me -A trust $0 >&2;"
                + " exec $bin/postgres -D $0 -h 127.0.0.1 -p $1 -k '' 2>&1";
        Command server = Command.of("sh", "-ec", script, data, port).in(origin.folder());
        if (Owner.isRoot()) {
            Path passwd = Tree.file(
                    origin.folder().resolve("passwd"),
                    Owner.CALLER,
                    "0644",
                    "me:x:%d:%d::/:/bin/sh\n".formatted(owner.uid(), owner.gid()));
            server.as(owner)
                    .under("unshare", "--mount", "sh", "-ec", "mount --bind $0 /etc/passwd; exec \"$@\"", passwd);
        }
        try (Child postgres = server.start()) {
            postgres.awaitOutput(Pattern.compile("ready to accept connections"));
            instance.usePolicy(Site.USUAL_RULES, origin.policy(TUNNEL + ":" + port));

            assertResult(origin.step(instance, "psql -h tunnel.test -p $1 -U me -Atc 'select 6 * 7' postgres", port)
                            .with(fields -> fields.setEgress(List.of(TUNNEL + ":" + port)))
                            .send())
                    .succeeded()
                    .printed("42\n");
        }
    }
}
