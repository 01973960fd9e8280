package dev.slotgate.launcher.screen;

import java.util.List;
import org.jline.utils.Colors;

/** Answers as an xterm with light grey on black would, whatever the viewers have. Programs choose their theme by it. */
final class ColourQueries {
    private static final int PALETTE = 4;
    private static final int FOREGROUND = 10;
    private static final int BACKGROUND = 11;
    private static final int CURSOR = 12;
    private static final int LIGHT_GREY = 0xe5e5e5;

    private ColourQueries() {}

    /** Empty for any other operating system command. One command may hold several queries. */
    static String answer(String body, String terminator) {
        List<String> words = List.of(body.split(";", -1));
        int kind = Sequence.number(words.get(0));
        StringBuilder answers = new StringBuilder();
        for (int i = 1; i < words.size(); i++) {
            int asked = kind == PALETTE ? Sequence.number(words.get(i - 1)) : kind + i - 1;
            if (!words.get(i).equals("?")) {
                continue;
            }
            if (kind == PALETTE && i % 2 == 0 && asked < 256) {
                answers.append(colour(PALETTE + ";" + asked, Colors.rgbColor(asked)))
                        .append(terminator);
            } else if (kind >= FOREGROUND && asked <= CURSOR) {
                answers.append(colour(Integer.toString(asked), asked == BACKGROUND ? 0 : LIGHT_GREY))
                        .append(terminator);
            }
        }
        return answers.toString();
    }

    private static String colour(String name, int rgb) {
        return "\033]%s;rgb:%04x/%04x/%04x"
                .formatted(name, ((rgb >> 16) & 0xff) * 0x101, ((rgb >> 8) & 0xff) * 0x101, (rgb & 0xff) * 0x101);
    }
}
