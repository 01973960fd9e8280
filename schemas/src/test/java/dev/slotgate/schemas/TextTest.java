package dev.slotgate.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void bytesThatAreNotUtf8AreSpeltOut() {
        assertThat(Text.decode(HexFormat.of().parseHex("61ffc3a962e282"))).isEqualTo("a\\xfféb\\xe2\\x82");
    }

    @Test
    void printableTextCannotDriveATerminal() {
        String hostile = "a\n" + (char) 0x1b + "[2J" + (char) 0x9b + (char) 0x202e + "é";

        assertThat(Text.printable(hostile)).isEqualTo("a\\x0a\\x1b[2J\\u{9b}\\u{202e}é");
    }

    @Test
    void shorteningSplitsNoCharacter() {
        assertThat(Text.shorten("a😀b", 2)).isEqualTo("a...");
    }
}
