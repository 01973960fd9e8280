package dev.slotgate.proxy;

import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.Routes;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/** Decides where an allowed name may lead. Whoever runs a name's DNS could otherwise point it at private services. */
final class AllowedAddresses {
    private static final AddressRange GLOBAL_V6 = AddressRange.parse("2000::/3");

    /** These carry an IPv4 address in their last four bytes. */
    private static final List<AddressRange> TRANSLATED = ranges("64:ff9b::/96");

    private static final List<AddressRange> NOT_PUBLIC = ranges(
            // This host.
            "0.0.0.0/8",
            "127.0.0.0/8",
            // Private networks.
            "10.0.0.0/8",
            "100.64.0.0/10",
            "172.16.0.0/12",
            "192.168.0.0/16",
            // Clouds' metadata services.
            "169.254.0.0/16",
            "168.63.129.16/32",
            "192.0.0.0/24",
            // Documentation, benchmarks, multicast and the reserved rest.
            "192.0.2.0/24",
            "198.51.100.0/24",
            "203.0.113.0/24",
            "198.18.0.0/15",
            "224.0.0.0/3",
            "2001:db8::/32",
            "3fff::/20",
            // Tunnels that lead to any IPv4 address.
            "192.88.99.0/24",
            "2001::/23",
            "2002::/16");

    private AllowedAddresses() {}

    static boolean include(InetAddress address, EgressDestination destination, Routes routes) {
        return address.getHostAddress().equals(routes.addresses().get(destination.host()))
                || isIn(address, routes.privateNetworks())
                || isPublic(address);
    }

    private static boolean isPublic(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (isIn(address, TRANSLATED)) {
            return isPublic(AddressRange.address(NetUtil.bytesToIpAddress(bytes, bytes.length - 4, 4)));
        }
        return (bytes.length == 4 || GLOBAL_V6.contains(address)) && !isIn(address, NOT_PUBLIC);
    }

    private static boolean isIn(InetAddress address, List<AddressRange> ranges) {
        return ranges.stream().anyMatch(range -> range.contains(address));
    }

    private static List<AddressRange> ranges(String... written) {
        return Stream.of(written).map(AddressRange::parse).toList();
    }
}
