package dev.slotgate.sandbox;

import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import java.util.List;

/** Hears what a launch does on the way to its result, so that it is known even if the launch is then refused. */
public interface LaunchReport {
    void changed(ModeChange change);

    void notice(List<Notice> notices);

    /** The grants, as they are about to be enforced. */
    void enforcing(List<EnforcedGrant> grants);

    /** Denials that are new, or whose count has grown. */
    void denied(List<Denial> denials);

    void notFound(List<String> paths);

    /** The step has started, and other commands can join it until it ends. */
    default void running(Session session) {}
}
