package dev.slotgate.policy.shape;

import dev.slotgate.events.Request;
import java.util.List;
import java.util.stream.Stream;

/** A path as a request spells it, and the field that holds it. */
record WrittenPath(String field, String text) {
    static List<WrittenPath> allIn(Request request) {
        return Stream.of(
                        in("cwd", Stream.ofNullable(request.getCwd())),
                        in("read", request.getRead().stream()),
                        in("write", request.getWrite().stream()),
                        in("blocked", request.getBlocked().stream()),
                        in("readOnly", request.getReadOnly().stream()),
                        in("outputDir", Stream.ofNullable(request.getOutputDir())),
                        in("outputs", request.getOutputs().stream()),
                        in("path", Stream.ofNullable(request.getPath())),
                        in("source", Stream.ofNullable(request.getSource())),
                        in("destination", Stream.ofNullable(request.getDestination())))
                .flatMap(paths -> paths)
                .toList();
    }

    private static Stream<WrittenPath> in(String field, Stream<String> paths) {
        return paths.map(text -> new WrittenPath(field, text));
    }
}
