package dev.slotgate.schemas.egress;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where an allowed name may lead, and by which way.
 *
 * @param privateNetworks allowed besides the public addresses
 * @param addresses of the names that are not looked up
 * @param via an HTTP proxy
 */
public record Routes(
        List<AddressRange> privateNetworks,
        Map<String, String> addresses,
        @Nullable URI via) {
    public static final Routes PUBLIC = new Routes(List.of(), Map.of(), null);

    public Routes {
        privateNetworks = privateNetworks.stream()
                .distinct()
                .sorted(Comparator.comparing(AddressRange::toString))
                .toList();
        addresses = Collections.unmodifiableMap(new TreeMap<>(addresses));
    }

    /** A name that may be given an address. */
    public static String name(String written) {
        EgressDestination named = EgressDestination.parse(written);
        if (named.isWildcard() || written.contains(":")) {
            throw new IllegalArgumentException("is not one host's name, with no port or wildcard");
        }
        return named.host();
    }

    public static URI proxy(String written) {
        try {
            URI proxy = new URI(written.contains("://") ? written.strip() : "http://" + written.strip());
            if ("http".equalsIgnoreCase(proxy.getScheme())
                    && proxy.getHost() != null
                    && proxy.getPort() > 0
                    && proxy.getPort() <= 65_535
                    && proxy.getPath().matches("/?")) {
                return proxy;
            }
            throw new URISyntaxException(written, "no proxy");
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("is not a proxy such as http://proxy.example.com:3128", e);
        }
    }
}
