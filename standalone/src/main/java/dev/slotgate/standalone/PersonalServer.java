package dev.slotgate.standalone;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.PersonalUse;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.policy.Policy;
import dev.slotgate.standalone.broker.Broker;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.state.StateFolder;
import java.io.IOException;
import java.io.OutputStream;

/**
 * The temporary instance behind one {@code slotgate run}. It halts the moment that its standard input closes: its
 * state is about to be removed, and a step cannot outlive its launcher.
 */
final class PersonalServer {
    private PersonalServer() {}

    static void serve(PersonalUse use) {
        Thread lifeline = new Thread(PersonalServer::haltWithCaller, "lifeline");
        lifeline.setDaemon(true);
        lifeline.start();

        Caller caller = use.caller();
        try (StateFolder state = StateFolder.claim(SlotgateHome.locate())) {
            Policy policy = Policy.personal(caller.uid(), caller.gid(), caller.groups(), use.roots());
            Endpoint endpoint = state.endpoint(0);
            Services services = Services.configure(state, endpoint, policy, new Services.Temporary(use.lastingState()));
            Broker.start(state.broker(), endpoint);
            services.run(() -> System.out.println(PersonalUse.READY));
        } catch (IOException | RuntimeException e) {
            System.err.println(Fault.describe(e));
        }
        Runtime.getRuntime().halt(ExitCode.FAULT);
    }

    private static void haltWithCaller() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println(Fault.describe(e));
        }
        Runtime.getRuntime().halt(ExitCode.OK);
    }
}
