package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step has a loopback of its own and nothing else, unless the policy gives its user the host's network. */
@OnSharedInstance
class NetworkTest {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void stepTalksToItselfOnItsOwnLoopback(String address, Scenario scenario) {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/python3")), "/usr/bin/python3 is not installed");
        assumeTrue(!address.contains(":") || Files.exists(Path.of("/proc/net/if_inet6")), "the kernel has no IPv6");
        String script = """
                import socket, sys
                family = socket.AF_INET6 if ':' in sys.argv[1] else socket.AF_INET
                server = socket.create_server((sys.argv[1], 0), family=family)
                socket.create_connection(server.getsockname()[:2]).send(b'hello')
                print(server.accept()[0].recv(5).decode())
                """;

        assertResult(scenario.launch("/usr/bin/python3", "-c", script, address)
                        .with(fields -> fields.setFailOnDenial(true))
                        .send())
                .succeeded()
                .printed("hello\n");
    }

    @Test
    void otherAddressHasNoRouteAndIsADenial(Scenario scenario) {
        // The address is reserved for documentation, and is tried only once the step is seen to have no route at all.
        String script = "[ $(grep -vc ^Iface /proc/net/route) = 0 ] && exec 3<> /dev/tcp/192.0.2.1/9";

        Result result = scenario.launch("bash", "-c", script).send();

        assertResult(result).failed(Code.EXIT_NONZERO);
        assertThat(result.getDenials())
                .extracting(Denial::getCode, Denial::getPath, Denial::getErrno)
                .containsExactly(tuple("NETWORK", "192.0.2.1:9", "ENETUNREACH"));
    }

    @Test
    void hostNetworkIsForTheUsersThatThePolicyNames(Scenario scenario) throws IOException {
        scenario.instance().usePolicy(Site.USUAL_RULES, "allowHostNetwork: [carol]");
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertResult(greet(scenario, server, "dave", "host").send()).refused(Code.NETWORK_NOT_ALLOWED);
            assertThat(greet(scenario, server, "carol", "none").send().getDenials())
                    .extracting(Denial::getCode)
                    .containsExactly("NETWORK");
            assertResult(greet(scenario, server, "carol", "host").send()).succeeded();

            try (Socket first = server.accept()) {
                assertThat(first.getInputStream()).hasContent("carol host");
            }
        }
    }

    private static Draft greet(Scenario scenario, ServerSocket server, String user, String network) {
        return scenario.launch(
                        "bash", "-c", "echo -n $1 $2 > /dev/tcp/127.0.0.1/$0", server.getLocalPort(), user, network)
                .user(user)
                .with(fields -> fields.setNetwork(network));
    }
}
