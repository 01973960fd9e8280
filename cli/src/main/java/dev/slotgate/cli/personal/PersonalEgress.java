package dev.slotgate.cli.personal;

import dev.slotgate.events.Request;
import dev.slotgate.policy.EgressPolicy;
import dev.slotgate.sandbox.network.HostsFile;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.Routes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags that stand in for a policy's {@code egress} in a personal run. */
public final class PersonalEgress {
    @Option(
            names = "--bind",
            paramLabel = "VARIABLE=NAME[:PORT]",
            description =
                    "Personal: keep your variable out of the step, and send it only to that host. Implies --egress.")
    List<String> bindings = new ArrayList<>();

    @Option(
            names = "--address",
            paramLabel = "NAME=IP",
            description = "Personal: give a host an address, as /etc/hosts does.")
    List<String> addresses = new ArrayList<>();

    @Option(
            names = "--private-network",
            paramLabel = "NETWORK",
            description = "Personal: let names lead there, as to 10.20.0.0/16.")
    List<String> privateNetworks = new ArrayList<>();

    @Option(names = "--trust", paramLabel = "FILE", description = "Personal: trust these certificate authorities too.")
    @Nullable
    Path trust;

    @Option(names = "--via", paramLabel = "URL", description = "Personal: connect through this HTTP proxy.")
    @Nullable
    String via;

    /**
     * What the flags come to.
     *
     * @param request with the bound destinations among its own
     * @param variables the bound ones, with the caller's values
     */
    public record Settings(Request request, EgressPolicy policy, Map<String, String> variables) {}

    public boolean isUsed() {
        return !bindings.isEmpty()
                || !addresses.isEmpty()
                || !privateNetworks.isEmpty()
                || trust != null
                || via != null;
    }

    public Settings apply(Request request, CommandLine cli) throws IOException {
        Map<String, List<EgressDestination>> bound = new HashMap<>();
        Map<String, String> variables = new HashMap<>();
        for (String binding : bindings) {
            String[] parts = read(cli, "--bind", binding, PersonalEgress::pair);
            String value = System.getenv(parts[0]);
            if (value == null || request.getEnv().containsKey(parts[0])) {
                throw new ParameterException(
                        cli,
                        "--bind takes " + parts[0]
                                + " from your environment: export it there, and do not give it with --env");
            }
            variables.put(parts[0], value);
            bound.computeIfAbsent(parts[0], unused -> new ArrayList<>())
                    .add(read(cli, "--bind", parts[1], EgressDestination::parse));
        }
        List<EgressDestination> named = Stream.concat(
                        request.getEgress().stream()
                                .map(entry -> read(cli, "--egress", entry, EgressDestination::parse)),
                        bound.values().stream().flatMap(List::stream))
                .distinct()
                .toList();
        return new Settings(
                Request.newBuilder(request)
                        .setEgress(named.stream().map(EgressDestination::brief).toList())
                        .build(),
                EgressPolicy.allowing(
                        named,
                        bound,
                        named.isEmpty() ? Routes.PUBLIC : routes(cli),
                        trust == null
                                ? null
                                : AbsolutePath.of(trust.toAbsolutePath().toString())),
                variables);
    }

    /** The caller's /etc/hosts is theirs to trust, as a policy's addresses are its author's. */
    private Routes routes(CommandLine cli) throws IOException {
        Map<String, String> given = new HashMap<>();
        HostsFile.read()
                .forEach(
                        entry -> given.putIfAbsent(entry.name(), entry.address().getHostAddress()));
        for (String address : addresses) {
            String[] parts = read(cli, "--address", address, PersonalEgress::pair);
            given.put(
                    read(cli, "--address", parts[0], Routes::name),
                    read(cli, "--address", parts[1], AddressRange::address).getHostAddress());
        }
        return new Routes(
                privateNetworks.stream()
                        .map(network -> read(cli, "--private-network", network, AddressRange::parse))
                        .toList(),
                given,
                via == null ? null : read(cli, "--via", via, Routes::proxy));
    }

    private static String[] pair(String written) {
        if (written.indexOf('=') < 1) {
            throw new IllegalArgumentException("is not two parts with = between them");
        }
        return written.split("=", 2);
    }

    private static <T> T read(CommandLine cli, String flag, String written, Function<String, T> parser) {
        try {
            return parser.apply(written);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(cli, flag + " \"" + written + "\" " + e.getMessage(), e);
        }
    }
}
