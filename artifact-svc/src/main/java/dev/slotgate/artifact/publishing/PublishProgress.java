package dev.slotgate.artifact.publishing;

import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;

/** Hears what a publish does as it happens, and so also what came before a refusal. */
public interface PublishProgress {
    void changed(ModeChange change);

    /** The image is valid and its folder is ready. */
    void prepared();

    void notice(Notice notice);
}
