package dev.slotgate.launcher.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.terminal.PrivateModes;
import dev.slotgate.terminal.WindowSize;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A terminal's screen. Output is hostile, so only what draws or sets a known mode reaches the emulator and the viewers.
 * Queries are answered here and not passed on: a program gets one answer, however many are watching. For one thread.
 */
public final class Screen {
    private static final String CONTROLS = "\007\b\t\n\013\f\r";
    private static final String DRAWING = "@ABCDEFGHIJKLMPSTXZ`abdefsu";
    private static final Set<Integer> ALTERNATE_SCREENS = Set.of(47, 1047, PrivateModes.ALTERNATE_SCREEN);
    private static final int APPLICATION_CURSOR = 1;
    private static final int ORIGIN = 6;
    private static final int SIZE_IN_CELLS = 18;
    private static final int INSERT = 4;
    private static final String CLEAR = "\033[H\033[2J";

    /** What some output led to: what to show the viewers, and what to type back. */
    public record Effect(String shown, String answers) {}

    private final Grid grid;
    private final Parser parser = new Parser(new Interpreter());
    private final StringBuilder shown = new StringBuilder();
    private final StringBuilder answers = new StringBuilder();

    /** The latest sequence for each thing that lasts, to be sent again to a new viewer. */
    private final Map<String, String> settings = new TreeMap<>();

    private WindowSize size;
    private boolean alternate;
    private boolean origin;
    private int topMargin;

    public Screen(WindowSize size) {
        this.size = size;
        this.grid = new Grid(size);
    }

    public Effect write(byte[] output) {
        parser.feed(output);
        Effect effect = new Effect(shown.toString(), answers.toString());
        shown.setLength(0);
        answers.setLength(0);
        return effect;
    }

    /** As on a real terminal, a new size clears the margins. */
    public void resize(WindowSize newSize) {
        if (!newSize.equals(size)) {
            size = newSize;
            grid.resize(newSize);
            grid.write("\033[s\033[r\033[u");
            settings.remove("margins");
            topMargin = 0;
        }
    }

    public boolean isAlternate() {
        return alternate;
    }

    public String text() {
        return grid.text();
    }

    /** The lines that have scrolled off the top. */
    public String scrollback() {
        return grid.scrollback();
    }

    /** The scrollback and the screen, and then the alternate screen if that is in use. It leaves that screen. */
    public String lastWords() {
        String onTop = alternate ? grid.text() : "";
        write(PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, false).getBytes(UTF_8));
        return grid.scrollback() + grid.text() + onTop;
    }

    public boolean usesApplicationCursor() {
        return PrivateModes.set(APPLICATION_CURSOR, true).equals(settings.get("mode" + APPLICATION_CURSOR));
    }

    /** What brings a terminal, which is on its alternate screen or not, to this screen's state. */
    public String redraw(boolean fromAlternate) {
        return (alternate == fromAlternate ? "" : PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, alternate))
                + PrivateModes.reset()
                + CLEAR
                + grid.paint(String.join("", settings.values()), origin ? topMargin : 0);
    }

    private final class Interpreter implements Parser.Listener {
        @Override
        public void print(int codePoint) {
            shown.appendCodePoint(codePoint);
            grid.print(codePoint);
        }

        @Override
        public void control(char code) {
            if (code == '\016' || code == '\017') {
                set("shift", String.valueOf(code));
            } else if (CONTROLS.indexOf(code) >= 0) {
                draw(String.valueOf(code));
            }
        }

        @Override
        public void command(String body, String terminator) {
            answers.append(ColourQueries.answer(body, terminator));
        }

        @Override
        public void escape(String body) {
            String text = "\033" + body;
            switch (body) {
                case "D", "E", "M", "#8" -> draw(text);
                case "7", "8" -> style(text, text);
                case "=", ">" -> set("keypad", text);
                case "(0", "(A", "(B", ")0", ")A", ")B" -> set("charset" + body.charAt(0), text);
                case "Z" -> answers.append(grid.ask(text));
                case "c" -> {
                    useAlternate(false);
                    resetModes();
                    draw(CLEAR);
                }
                default -> {}
            }
        }

        @Override
        public void sequence(Sequence sequence) {
            switch (sequence.name()) {
                case "m" -> style(sequence.text(), Styles.forEmulator(sequence));
                case "?h", "?l" -> sequence.numbers().forEach(mode -> privateMode(mode, sequence.action() == 'h'));
                case "h", "l" -> {
                    if (sequence.numbers().contains(INSERT)) {
                        set("insert", "\033[" + INSERT + sequence.action());
                    }
                }
                case "r" -> {
                    topMargin = Math.max(0, sequence.numbers().get(0) - 1);
                    set("margins", plain(sequence));
                }
                case " q" -> set("cursor", plain(sequence));
                case "!p" -> resetModes();
                case "t" -> {
                    if (sequence.numbers().equals(List.of(SIZE_IN_CELLS))) {
                        answers.append("\033[8;" + size.rows() + ";" + size.columns() + "t");
                    }
                }
                case "c", ">c", "n", "?n" -> answers.append(grid.ask(plain(sequence)));
                default -> {
                    if (sequence.name().length() == 1 && DRAWING.indexOf(sequence.action()) >= 0) {
                        draw(plain(sequence));
                    }
                }
            }
        }

        /** With at most two parameters, each small. A zero means the default, which the emulator knows only as a gap. */
        private static String plain(Sequence sequence) {
            List<Integer> numbers = sequence.numbers();
            String parameters = numbers.stream()
                    .limit(2)
                    .map(number -> number == 0 ? "" : number.toString())
                    .collect(Collectors.joining(";"));
            return new Sequence(sequence.prefix(), parameters, sequence.intermediates(), sequence.action()).text();
        }

        private void privateMode(int mode, boolean on) {
            if (ALTERNATE_SCREENS.contains(mode)) {
                useAlternate(on);
            } else if (PrivateModes.isPassedOn(mode)) {
                origin = mode == ORIGIN ? on : origin;
                set("mode" + mode, PrivateModes.set(mode, on));
                // Turning one mouse mode off turns all off, so a mode that is off by default is not sent again.
                if (!on && PrivateModes.reset().contains(PrivateModes.set(mode, false))) {
                    settings.remove("mode" + mode);
                }
            }
        }

        private void useAlternate(boolean on) {
            if (on != alternate) {
                alternate = on;
                shown.append(PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, on));
                grid.useAlternate(on);
            }
        }

        /** Not by the emulator's own reset, which forgets which of its two screens is showing. */
        private void resetModes() {
            settings.clear();
            origin = false;
            topMargin = 0;
            style(PrivateModes.reset(), PrivateModes.reset());
        }

        private void set(String setting, String text) {
            settings.put(setting, text);
            draw(text);
        }

        private void style(String text, String forEmulator) {
            shown.append(text);
            grid.writeStyle(forEmulator, !text.endsWith("m"));
        }

        private void draw(String text) {
            shown.append(text);
            grid.write(text);
        }
    }
}
