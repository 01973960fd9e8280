package dev.slotgate.policy.format;

import static dev.slotgate.policy.Names.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The limits past which a request is {@code TOO_LARGE}. */
public final class Sizes {
    private static final int MAX_PATHS = 1000;
    private static final int MAX_PATH_BYTES = 4096;

    /** Every denial repeats the labels. */
    private static final int MAX_LABEL_BYTES = 16 * 1024;

    /** The kernel's MAX_ARG_STRLEN, less the closing NUL. */
    private static final int MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

    /** A decision holds the request too, and must fit one event. */
    private static final int MAX_APPROVAL_BYTES = 600 * 1024;

    private Sizes() {}

    public static void check(Approved approved) throws RefusedException {
        checkBytes(
                "the approval, with every path made absolute,",
                Codec.encode(approved).length,
                MAX_APPROVAL_BYTES,
                "grant a few folders in place of many long paths");
    }

    public static void checkPath(String what, String path) throws RefusedException {
        checkBytes(what, bytes(path), MAX_PATH_BYTES, "use a shorter path");
    }

    static void check(Request request) throws RefusedException {
        checkBytes("the request", Codec.encode(request).length, Requests.MAX_BYTES, "pass large input in a file");
        checkPaths(WrittenPath.allIn(request));
        int labels = request.getLabels().entrySet().stream()
                .mapToInt(label -> bytes(label.getKey()) + bytes(label.getValue()))
                .sum();
        checkBytes("labels", labels, MAX_LABEL_BYTES, "use fewer or shorter labels");
        for (String argument : request.getCommand()) {
            checkBytes("an argument in command", bytes(argument), MAX_ARGUMENT_BYTES, "pass it on stdin or in a file");
        }
        for (Map.Entry<String, String> variable : new TreeMap<>(request.getEnv()).entrySet()) {
            checkBytes(
                    quote(variable.getKey()) + " in env",
                    bytes(variable.getKey() + "=" + variable.getValue()),
                    MAX_ARGUMENT_BYTES,
                    "pass it on stdin or in a file");
        }
    }

    private static void checkPaths(List<WrittenPath> paths) throws RefusedException {
        if (paths.size() > MAX_PATHS) {
            throw Refusal.of(
                            Code.TOO_LARGE,
                            "the request holds " + paths.size() + " paths, and the limit is " + MAX_PATHS,
                            "grant the folders that hold them")
                    .exception();
        }
        for (WrittenPath path : paths) {
            checkPath("a path in " + path.field(), path.text());
        }
    }

    private static void checkBytes(String what, int size, int limit, String fix) throws RefusedException {
        if (size > limit) {
            throw Refusal.of(Code.TOO_LARGE, what + " takes " + size + " bytes, and the limit is " + limit, fix)
                    .exception();
        }
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
