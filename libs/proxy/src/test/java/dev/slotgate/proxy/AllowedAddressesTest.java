package dev.slotgate.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.Routes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedAddressesTest {
    private final Routes routes =
            new Routes(List.of(AddressRange.parse("10.20.0.0/16")), Map.of("db.test", "10.9.0.7"), null);

    @ParameterizedTest
    @CsvSource({
        "93.184.216.34, true",
        "2606:4700::1, true",
        "64:ff9b::5db8:d822, true",
        "10.20.255.1, true",
        "10.21.0.1, false",
        "10.9.0.7, false",
        "127.0.0.2, false",
        "0.0.0.0, false",
        "169.254.169.254, false",
        "100.100.100.200, false",
        "172.31.0.1, false",
        "192.168.0.1, false",
        "::1, false",
        "::ffff:127.0.0.1, false",
        "64:ff9b::7f00:1, false",
        "2002:7f00:1::, false",
        "fd00:ec2::254, false",
        "fe80::1, false",
        "255.255.255.255, false"
    })
    void aNameLeadsOnlyToPublicAddressesAndTheNamedNetworks(String address, boolean allowed) {
        assertThat(AllowedAddresses.include(AddressRange.address(address), EgressDestination.parse("api.test"), routes))
                .isEqualTo(allowed);
    }

    @Test
    void aGivenAddressIsAllowedForItsOwnName() {
        assertThat(AllowedAddresses.include(
                        AddressRange.address("10.9.0.7"), EgressDestination.parse("db.test"), routes))
                .isTrue();
    }
}
