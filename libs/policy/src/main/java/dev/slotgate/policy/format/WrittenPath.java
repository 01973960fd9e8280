package dev.slotgate.policy.format;

import dev.slotgate.events.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path as a request spells it, and the field that holds it. */
record WrittenPath(String field, String text) {
    static List<WrittenPath> allIn(Request request) {
        List<WrittenPath> all = new ArrayList<>();
        add(all, "cwd", request.getCwd());
        request.getRead().forEach(text -> add(all, "read", text));
        request.getWrite().forEach(text -> add(all, "write", text));
        request.getBlocked().forEach(text -> add(all, "blocked", text));
        request.getReadOnly().forEach(text -> add(all, "readOnly", text));
        add(all, "outputDir", request.getOutputDir());
        request.getOutputs().forEach(text -> add(all, "outputs", text));
        add(all, "path", request.getPath());
        add(all, "source", request.getSource());
        add(all, "destination", request.getDestination());
        return all;
    }

    private static void add(List<WrittenPath> all, String field, @Nullable String text) {
        if (text != null) {
            all.add(new WrittenPath(field, text));
        }
    }
}
