package dev.slotgate.standalone;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.PersonalUse;
import dev.slotgate.cli.up.Lifeline;
import dev.slotgate.cli.up.Server;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.policy.Policy;
import dev.slotgate.standalone.broker.Broker;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.state.StateFolder;
import java.io.IOException;

/** The temporary instance behind one {@code slotgate run}. */
final class PersonalServer {
    private PersonalServer() {}

    static void serve(PersonalUse use) {
        Lifeline.hold();
        Caller caller = use.caller();
        try (StateFolder state = StateFolder.claim(SlotgateHome.locate())) {
            Policy policy = Policy.personal(caller.uid(), caller.gid(), caller.groups(), use.roots());
            Endpoint endpoint = state.endpoint(0);
            Services services = Services.configure(state, endpoint, policy, new Services.Temporary(use.lastingState()));
            Broker.start(state.broker(), endpoint);
            services.run(() -> System.out.println(Server.READY));
        } catch (IOException | RuntimeException e) {
            System.err.println(Fault.describe(e));
        }
        Runtime.getRuntime().halt(ExitCode.FAULT);
    }
}
