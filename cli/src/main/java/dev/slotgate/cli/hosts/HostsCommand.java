package dev.slotgate.cli.hosts;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.hosts.Fleet;
import dev.slotgate.client.hosts.HostService;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "hosts",
        description = {
            "List the newest heartbeat of each host service.",
            "Marks those that are silent, have a fault or follow another policy.%n"
        },
        footer = {"%nExample:", "  slotgate hosts --json | jq 'select(.silent)'"})
public final class HostsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", description = "Print one JSON object for each service.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        Fleet fleet = read(Instance.require());
        fleet.unreadable().forEach(why -> err.println("slotgate: unreadable heartbeat " + Text.printable(why)));
        if (json) {
            ObjectMapper mapper = new ObjectMapper();
            for (HostService service : fleet.services()) {
                ObjectNode beat = mapper.readValue(EventJson.of(service.heartbeat()), ObjectNode.class);
                out.println(beat.put("ageSeconds", service.age().toSeconds())
                        .put("silent", service.silent())
                        .put("policyDiffers", service.policyDiffers()));
            }
        } else if (fleet.services().isEmpty()) {
            err.println("slotgate: no host has sent a heartbeat");
        } else {
            HostTable.lines(fleet.services()).forEach(out::println);
        }
        return ExitCode.OK;
    }

    private static Fleet read(Instance instance) {
        try {
            return Fleet.read(instance.bus());
        } catch (KafkaException e) {
            throw new Fault(
                    "cannot read heartbeats from the broker named in "
                            + instance.home().clientProperties(),
                    e);
        }
    }
}
