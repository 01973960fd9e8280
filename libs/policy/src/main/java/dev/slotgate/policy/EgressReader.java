package dev.slotgate.policy;

import dev.slotgate.policy.file.Located;
import dev.slotgate.policy.file.Mapping;
import dev.slotgate.policy.file.PolicyValue;
import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.Routes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys under {@code egress} in a policy file. */
final class EgressReader {
    private static final List<String> KEYS =
            List.of("allow", "secrets", "privateNetworks", "addresses", "trust", "via");

    private EgressReader() {}

    static EgressPolicy read(PolicyValue egress) {
        return egress.mapping(KEYS).map(EgressReader::read).orElse(EgressPolicy.NONE);
    }

    private static EgressPolicy read(Mapping keys) {
        List<EgressPolicy.Allowed> allow = keys.optional("allow")
                .map(list -> list.oneOrEach(EgressReader::allowed))
                .orElse(List.of());
        List<EgressDestination> anyones =
                allow.stream().map(EgressPolicy.Allowed::destination).toList();
        Map<String, List<EgressDestination>> secrets = new HashMap<>();
        entries(keys, "secrets").forEach((name, bound) -> secrets.put(name, binding(name, bound, anyones)));
        Routes routes = new Routes(
                keys.optional("privateNetworks")
                        .map(list -> list.oneOrEach(item -> item.parsed(AddressRange::parse)))
                        .orElse(List.of()),
                addresses(entries(keys, "addresses")),
                keys.optional("via")
                        .flatMap(value -> value.parsed(Routes::proxy))
                        .orElse(null));
        return new EgressPolicy(
                allow,
                secrets,
                routes,
                keys.optional("trust")
                        .flatMap(PolicyValue::path)
                        .map(Located::value)
                        .orElse(null));
    }

    private static Map<String, PolicyValue> entries(Mapping keys, String key) {
        return keys.optional(key)
                .flatMap(PolicyValue::mapping)
                .map(Mapping::entries)
                .orElse(Map.of());
    }

    private static Optional<EgressPolicy.Allowed> allowed(PolicyValue entry) {
        if (!entry.isMapping()) {
            return entry.parsed(EgressDestination::parse).map(to -> new EgressPolicy.Allowed(to, Users.EVERYONE));
        }
        Mapping keys = entry.mapping(List.of("to", "users")).orElseThrow();
        // "users:" with no value must not come to mean everyone.
        Users users = keys.entries().containsKey("users")
                ? keys.required("users").map(PolicyReader::users).orElseThrow()
                : Users.EVERYONE;
        return keys.required("to")
                .flatMap(to -> to.parsed(EgressDestination::parse))
                .map(to -> new EgressPolicy.Allowed(to, users));
    }

    /** Any slip here is an error, since a secret that is not bound enters the step. */
    private static List<EgressDestination> binding(String name, PolicyValue list, List<EgressDestination> allowed) {
        if (!Names.isFileName(name)) {
            list.report("is not a secret's name (" + Names.FILE_NAME_RULE + ")");
        }
        if (list.isEmptyList()) {
            list.report("must name at least one destination");
        }
        return list.oneOrEach(item -> {
            Optional<EgressDestination> to = item.parsed(EgressDestination::parse);
            to.filter(each -> !each.isCoveredBy(allowed))
                    .ifPresent(each -> item.report("is bound to " + each + ", which egress.allow does not cover"));
            return to;
        });
    }

    private static Map<String, String> addresses(Map<String, PolicyValue> entries) {
        Map<String, String> addresses = new HashMap<>();
        entries.forEach((name, value) -> value.parsed(AddressRange::address).ifPresent(address -> {
            try {
                if (addresses.put(Routes.name(name), address.getHostAddress()) != null) {
                    value.report("is another spelling of a name above it");
                }
            } catch (IllegalArgumentException e) {
                value.report(String.valueOf(e.getMessage()));
            }
        }));
        return addresses;
    }
}
