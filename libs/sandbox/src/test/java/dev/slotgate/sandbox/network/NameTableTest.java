package dev.slotgate.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.step.NameAnswer;
import dev.slotgate.schemas.egress.EgressDestination;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NameTableTest {
    private final List<String> announced = new ArrayList<>();
    private final NameTable names = new NameTable(
            Stream.of("api.test", "api.test:80", "*.cdn.test")
                    .map(EgressDestination::parse)
                    .toList(),
            (address, host) -> announced.add(host));

    @Test
    void aNamedHostGetsItsListenersOnceHoweverItIsSpelt() {
        NameAnswer first = names.lookUp(query("API", "test")).orElseThrow();

        assertThat(first.listeners()).extracting(InetSocketAddress::getPort).containsExactly(443, 80);
        assertThat(first.response())
                .endsWith(first.listeners().get(0).getAddress().getAddress());
        assertThat(names.lookUp(query("api", "test")).orElseThrow().listeners()).isEmpty();
        assertThat(announced).containsExactly("api.test");
        assertThat(names.takeLookups(Duration.ZERO)).isEmpty();
    }

    @Test
    void aLabelCannotSmuggleADotOrANul() {
        for (byte[] packet : List.of(query("api.test"), query("evil\0", "cdn", "test"), query("x.cdn", "test"))) {
            assertThat(names.lookUp(packet).orElseThrow().listeners()).isEmpty();
        }
        assertThat(names.takeLookups(Duration.ZERO)).hasSize(3);
    }

    @Test
    void otherNamesCannotUseUpTheNamedOnesAndBothAreBounded() {
        IntStream.range(0, 2 * NameTable.MOST_OTHER_NAMES).forEach(i -> names.lookUp(query("n" + i, "evil", "test")));
        IntStream.range(0, NameTable.MOST_LISTENERS + 1).forEach(i -> names.lookUp(query("n" + i, "cdn", "test")));

        assertThat(announced).hasSize(NameTable.MOST_LISTENERS);
        assertThat(names.takeLookups(Duration.ZERO))
                .hasSize(2 * NameTable.MOST_OTHER_NAMES + 1)
                .filteredOn(NameTable.Lookup::named)
                .hasSize(1);
    }

    @Property(tries = 5000)
    void noDamagedQueryThrowsOrOpensAnotherName(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] packet = Arrays.copyOf(query("a", "cdn", "test"), random.nextInt(40));
        for (int i = random.nextInt(4); i > 0 && packet.length > 0; i--) {
            packet[random.nextInt(packet.length)] = (byte) random.nextInt();
        }

        names.lookUp(packet).ifPresent(answer -> assertThat(answer.response()).startsWith(packet[0], packet[1]));

        assertThat(announced).allMatch(name -> name.matches("[a-z0-9_-]+\\.cdn\\.test"));
    }

    private static byte[] query(String... labels) {
        String name =
                Stream.of(labels).map(label -> (char) label.length() + label).collect(Collectors.joining());
        return ("id\1\0\0\1\0\0\0\0\0\0" + name + "\0\0\1\0\1").getBytes(ISO_8859_1);
    }
}
