package dev.slotgate.cli.demo;

import java.io.IOException;

/** Something that goes wrong on agent platforms, set up so that Slotgate meets it. */
interface Incident {
    String title();

    /** What happened there. */
    String history();

    /** Whether it takes files or processes of other accounts. */
    default boolean needsRoot() {
        return false;
    }

    default boolean needsCurl() {
        return false;
    }

    void play(Stage stage, Site site) throws IOException;
}
