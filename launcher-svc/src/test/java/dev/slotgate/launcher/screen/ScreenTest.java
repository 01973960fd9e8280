package dev.slotgate.launcher.screen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.terminal.WindowSize;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ScreenTest {
    private final Screen screen = new Screen(WindowSize.USUAL);

    private Screen.Effect write(String output) {
        return screen.write(output.getBytes(UTF_8));
    }

    @Test
    void rendersMovementTabsAndWideCharactersByteByByte() {
        for (byte next : "gone\r\033[Ka\tb\033[3;3H日本\033(0q".getBytes(UTF_8)) {
            screen.write(new byte[] {next});
        }

        assertThat(screen.text()).isEqualTo("a       b\n\n  日本─\n");
    }

    @Test
    void answersEveryQueryAndShowsViewersNone() {
        assertThat(write("ab\033[6n\033[c")).isEqualTo(new Screen.Effect("ab", "\033[1;3R\033[?1;2c"));
    }

    @Test
    void keepsTheClipboardTitlesAndWindowOrdersFromViewers() {
        String output = "a\033]52;c;aGk=\007b\033]0;title\033\\c\033[21t\033P$qm\033\\\033[>4;2m\033[?3h\u009bd";

        assertThat(write(output)).isEqualTo(new Screen.Effect("abcd", ""));
    }

    @Test
    void keepsCombiningMarksInCapturesAndRedraws() {
        String text = "ไม่พบไฟล์นี้ नमस्ते か\u3099 \uDBC0\uDC00";
        write("x".repeat(79) + "e\u0301");
        for (byte next : text.getBytes(UTF_8)) {
            screen.write(new byte[] {next});
            screen.text();
        }
        assertThat(screen.text()).isEqualTo("x".repeat(79) + "e\u0301\n" + text + "\n");
        assertThat(screen.redraw(false)).contains(text);
    }

    @Test
    void answersColourQueriesWithTheirOwnTerminator() {
        assertThat(write("\033]11;?\007\033]10;?\033\\\033]4;1;?\007\033]11;#fff\007")
                        .answers())
                .matches(
                        "\033]11;rgb:0000/0000/0000\007\033]10;rgb:e5e5/e5e5/e5e5\033\\\\\033]4;1;rgb:[0-9a-f]{4}/0000/0000\007");
    }

    @Test
    void lastWordsHaveTheScrollbackAndBothScreens() {
        write(IntStream.rangeClosed(1, 3000).mapToObj(n -> n + "\r\n").collect(Collectors.joining())
                + "\033[?1049h\033[H" + "\n".repeat(500) + "\033[Hon top");
        assertThat(screen.lastWords()).startsWith("978\n979\n").endsWith("\n3000\non top\n");
    }

    @Test
    void endlessSequenceLeavesNothingBehind() {
        assertThat(write("\033[" + "1;".repeat(500_000) + "mok").shown()).isEqualTo("ok");
    }

    @Test
    void redrawCarriesLongStylesModesAndTheCursor() {
        write(
                "\033[?1049h\033[?2004h\033[?25l\033[2;9r\033[1;38;2;255;17;34;48:2::17:34:51;4:3mhot\033[0;32m\033[5;6H");

        assertThat(screen.text()).isEqualTo("hot\n");
        assertThat(screen.redraw(false))
                .startsWith("\033[?1049h")
                .contains("\033[0;1;4;38;2;255;17;34;48;2;17;34;51mhot")
                .endsWith("\033[2;9r\033[?2004h\033[?25l\033[5;6H\033[0;32m");
    }

    @Property(seed = "5", tries = 400)
    void anyOutputAndResizeLeaveAUsableScreenThatARedrawReproduces(
            @ForAll("outputs") List<String> before,
            @ForAll("outputs") List<String> after,
            @ForAll @IntRange(max = 100) int columns,
            @ForAll @IntRange(max = 40) int rows) {
        WindowSize size = new WindowSize(columns, rows);
        Screen original = new Screen(WindowSize.USUAL);
        before.forEach(piece -> original.write(piece.getBytes(UTF_8)));
        original.resize(size);
        after.forEach(piece -> original.write(piece.getBytes(UTF_8)));

        Screen copy = new Screen(size);
        copy.write(original.redraw(false).getBytes(UTF_8));
        assertThat(copy.text()).isEqualTo(original.text());
        original.write("\033cx".getBytes(UTF_8));
        assertThat(original.text()).isEqualTo("x\n");
    }

    @Provide
    Arbitrary<List<String>> outputs() {
        Arbitrary<String> parameters = Arbitraries.of(
                        "",
                        "0",
                        "1",
                        "2",
                        "4",
                        "5",
                        "6",
                        "7",
                        "30",
                        "38",
                        "48:5",
                        "256",
                        "1049",
                        "2147483647",
                        "99999999999")
                .list()
                .ofMaxSize(4)
                .map(numbers -> String.join(";", numbers));
        Arbitrary<String> sequences = Combinators.combine(
                        Arbitraries.of("", "", "", "?", ">"),
                        parameters,
                        Arbitraries.chars().range('@', '~'))
                .as((prefix, numbers, action) -> "\033[" + prefix + numbers + action);
        Arbitrary<String> others = Arbitraries.of(
                "text", "\n", "\r", "\t", "\b", "\0337", "\0338", "\033M", "\033c", "\033#8", "\033[?1049h", "\033[!p");
        return Arbitraries.oneOf(sequences, sequences, others).list().ofMaxSize(120);
    }
}
