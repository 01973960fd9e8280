package dev.slotgate.standalone;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.UnprivilegedProcess;
import dev.slotgate.cli.up.Server;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.keys.ConsolePasses;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.standalone.broker.Broker;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Ports;
import dev.slotgate.standalone.state.DiskSpace;
import dev.slotgate.standalone.state.InstanceFolder;
import dev.slotgate.standalone.state.StarterPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Exit;

/** {@code slotgate up}: a lasting instance. It starts the broker and then the services, and stops them in reverse. */
public final class StandaloneServer implements Server {
    @Override
    public int serve(Options options, PrintWriter out, PrintWriter err) throws IOException {
        try (Shutdown shutdown = new Shutdown();
                InstanceFolder state = InstanceFolder.claim(SlotgateHome.locate());
                UnprivilegedProcess unprivileged = UnprivilegedProcess.start(state.unprivileged(), true)) {
            Path policyFile = options.policy() == null
                    ? StarterPolicy.ensure(state, err)
                    : options.policy().toAbsolutePath();
            Policy policy = read(policyFile);
            Endpoint endpoint = state.endpoint(options.brokerPort());
            int httpPort = Ports.require(options.httpPort(), "--http-port");
            String console = "http://" + Ports.LOOPBACK + ":" + httpPort;

            // Kafka halts the JVM when it cannot write its log.
            Exit.setHaltProcedure((status, message) -> {
                DiskSpace.shortage(state.folder()).ifPresent(shortage -> err.println("slotgate: " + shortage));
                Runtime.getRuntime().halt(ExitCode.FAULT);
            });
            Services services = Services.configure(
                    state,
                    endpoint,
                    policy,
                    policyFile,
                    httpPort,
                    !options.temporary() && !"false".equals(System.getenv("SLOTGATE_WARM_UP")));
            String link = new ConsolePasses(Files.readString(state.token()).strip()).link(console);
            try (Broker broker = Broker.start(state.broker(), endpoint)) {
                unprivileged.awaitStart();
                services.run(() -> {
                    state.announce(console, policyFile);
                    out.println(READY + ": broker " + broker.address() + ", console " + link);
                });
            } finally {
                state.withdraw();
            }
            shutdown.orderly();
            return ExitCode.OK;
        }
    }

    private static Policy read(Path file) {
        try {
            return PolicyFile.read(file);
        } catch (PolicyException e) {
            throw new Fault("the policy cannot be used\n" + e.getMessage());
        }
    }
}
