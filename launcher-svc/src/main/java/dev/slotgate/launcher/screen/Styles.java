package dev.slotgate.launcher.screen;

import static org.jline.utils.ScreenTerminal.cellBackground;
import static org.jline.utils.ScreenTerminal.cellBold;
import static org.jline.utils.ScreenTerminal.cellColorRgb;
import static org.jline.utils.ScreenTerminal.cellConceal;
import static org.jline.utils.ScreenTerminal.cellDim;
import static org.jline.utils.ScreenTerminal.cellForeground;
import static org.jline.utils.ScreenTerminal.cellHasBackground;
import static org.jline.utils.ScreenTerminal.cellHasForeground;
import static org.jline.utils.ScreenTerminal.cellInverse;
import static org.jline.utils.ScreenTerminal.cellItalic;
import static org.jline.utils.ScreenTerminal.cellUnderline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jline.utils.Colors;

/** Colours and emphasis, into the emulator and out of it again. */
final class Styles {
    private static final int FOREGROUND = 30;
    private static final int BACKGROUND = 40;
    private static final int UNDERLINE_COLOUR = 58;

    /** The emulator keeps twelve bits of a colour. Going back to its number lets the viewer's own theme apply. */
    private static final Map<Integer, Integer> PALETTE = palette();

    private Styles() {}

    /** One sequence for each attribute: the emulator prints the tail of a long one, and knows no colons. */
    static String forEmulator(Sequence style) {
        List<String> words = List.of(style.parameters().split(";", -1));
        StringBuilder out = new StringBuilder();
        int next = 0;
        while (next < words.size()) {
            List<Integer> attribute = new ArrayList<>();
            for (String part : words.get(next++).split(":", -1)) {
                attribute.add(Sequence.number(part));
            }
            int code = attribute.get(0);
            if (code == FOREGROUND + 8 || code == BACKGROUND + 8 || code == UNDERLINE_COLOUR) {
                while (next < words.size() && attribute.size() < colourLength(attribute)) {
                    attribute.add(Sequence.number(words.get(next++)));
                }
                out.append(code == UNDERLINE_COLOUR ? "" : colour(attribute));
            } else {
                out.append("\033[")
                        .append(attribute.equals(List.of(4, 0)) ? 24 : code)
                        .append('m');
            }
        }
        return out.toString();
    }

    private static int colourLength(List<Integer> attribute) {
        return attribute.size() > 1 && attribute.get(1) == 2 ? 5 : 3;
    }

    /** With colons, a colour space may stand before the components, so those are counted from the end. */
    private static String colour(List<Integer> attribute) {
        int components = colourLength(attribute) - 2;
        if (attribute.size() < components + 2) {
            return "";
        }
        return attribute.subList(attribute.size() - components, attribute.size()).stream()
                .map(component -> Integer.toString(Math.min(component, 255)))
                .collect(Collectors.joining(";", "\033[" + attribute.get(0) + (components == 1 ? ";5;" : ";2;"), "m"));
    }

    /** The sequence that selects a cell's style, whatever came before. */
    static String of(long cell) {
        return "\033[0"
                + (cellBold(cell) ? ";1" : "")
                + (cellDim(cell) ? ";2" : "")
                + (cellItalic(cell) ? ";3" : "")
                + (cellUnderline(cell) ? ";4" : "")
                + (cellInverse(cell) ? ";7" : "")
                + (cellConceal(cell) ? ";8" : "")
                + (cellHasForeground(cell) ? ";" + select(FOREGROUND, cellForeground(cell)) : "")
                + (cellHasBackground(cell) ? ";" + select(BACKGROUND, cellBackground(cell)) : "")
                + "m";
    }

    private static String select(int layer, int colour) {
        Integer index = PALETTE.get(colour);
        if (index == null) {
            int rgb = cellColorRgb(colour);
            return (layer + 8) + ";2;" + (rgb >> 16) + ";" + ((rgb >> 8) & 0xff) + ";" + (rgb & 0xff);
        }
        return index < 16 ? Integer.toString(layer + (index < 8 ? index : 52 + index)) : (layer + 8) + ";5;" + index;
    }

    private static Map<Integer, Integer> palette() {
        Map<Integer, Integer> palette = new HashMap<>();
        for (int index = 0; index < 256; index++) {
            int rgb = Colors.rgbColor(index);
            palette.putIfAbsent(((rgb >> 12) & 0xf00) | ((rgb >> 8) & 0xf0) | ((rgb >> 4) & 0xf), index);
        }
        return Map.copyOf(palette);
    }
}
