package dev.slotgate.schemas.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EgressDestinationTest {
    @ParameterizedTest
    @CsvSource({
        "api.example.com, api.example.com:443",
        "' API.Example.COM. ', api.example.com:443",
        "https://api.example.com/, api.example.com:443",
        "HTTP://api.example.com, api.example.com:80",
        "postgres://db:5432, db:5432",
        "*.CDN.example.com:8443, *.cdn.example.com:8443",
        "bücher.example, xn--bcher-kva.example:443"
    })
    void everySpellingBecomesOne(String written, String meant) {
        assertThat(EgressDestination.parse(written)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "*",
                "*.com",
                "*.co.uk",
                "a*.example.com",
                "a.*.com",
                "a.com:0",
                "a.com:65536",
                "a.com:https",
                "a.com:",
                "a.com:*",
                "https://a.com/v1",
                "me@a.com",
                "a..com",
                "a.com..",
                "a\0.com",
                "[::1]:443",
                "[a.com]",
                "10.0.0.1",
                "0x7f.1",
                "2130706433",
                "localhost:80",
                "faß.example",
                "postgres://db",
                "a.com b.com",
                "a.com?x"
            })
    void whatIsUnclearOrTooWideIsRefused(String written) {
        assertThatThrownBy(() -> EgressDestination.parse(written)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "a.cdn.test, true",
        "deep.a.cdn.test, true",
        "*.a.cdn.test, true",
        "*.cdn.test, true",
        "cdn.test, false",
        "acdn.test, false",
        "a.cdn.test:22, false",
        "a.cdn.test.evil.test, false"
    })
    void aWildcardCoversWhatIsBelowItOnItsOwnPort(String written, boolean covered) {
        assertThat(EgressDestination.parse(written).isCoveredBy(List.of(EgressDestination.parse("*.cdn.test"))))
                .isEqualTo(covered);
    }

    @Test
    void aSentNameMustBeAsciiAlready() {
        assertThat(EgressDestination.nameIn("API.test.")).hasValue("api.test");
        // The Kelvin sign, whose lower case is k.
        assertThat(EgressDestination.nameIn("\u212A.test")).isEmpty();
    }
}
