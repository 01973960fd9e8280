package dev.slotgate.launcher.doctor;

/** Spells a fix so that it can be pasted into a shell. */
final class Shell {
    private Shell() {}

    static String quote(Object word) {
        String text = word.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
