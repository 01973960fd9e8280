package dev.slotgate.cli.tmux;

import static java.util.Objects.requireNonNullElse;

import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Digests;
import dev.slotgate.terminal.Message;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The sessions that a caller sees: those of one {@code -L} or {@code -S} and, if its flags name an owner, only that owner's.
 *
 * @param flagged what the flags of {@code run} make
 */
record SessionDirectory(LocalLauncher launcher, String server, Request flagged) {
    /** Oldest first. Where a session is ending and its name has been taken again, only the new one. */
    List<TmuxSession> all() {
        Map<String, TmuxSession> sessions = new LinkedHashMap<>();
        launcher.launches().stream()
                .filter(this::isVisible)
                .map(TmuxSession::new)
                .forEach(session -> {
                    String key = session.launch().user() + "/" + session.name();
                    sessions.remove(key);
                    sessions.put(key, session);
                });
        return List.copyOf(sessions.values());
    }

    private boolean isVisible(Message.Running launch) {
        return launch.within() == null
                && launch.labels().containsKey(TmuxSession.NAME_LABEL)
                && launch.labels().getOrDefault(TmuxSession.SERVER_LABEL, "").equals(server)
                && (flagged.getUser() == null || flagged.getUser().equals(launch.user()))
                && (flagged.getSlot() == null
                        || flagged.getSlot()
                                .equals(launch.labels().getOrDefault(TmuxSession.SLOT_LABEL, launch.account())));
    }

    /** Equal for callers who see the same sessions. */
    String scope() {
        return Digests.id(server, requireNonNullElse(flagged.getUser(), ""), requireNonNullElse(flagged.getSlot(), ""));
    }

    List<TmuxSession> atLeastOne() throws TmuxError {
        List<TmuxSession> sessions = all();
        if (sessions.isEmpty()) {
            throw noServer();
        }
        return sessions;
    }

    TmuxError noServer() {
        return new TmuxError("no server running on " + (server.isEmpty() ? "default" : server));
    }

    /** As tmux looks: for the name, then for one name that starts so, then for one that matches it as a pattern. */
    TmuxSession find(TmuxCall call, SharedState shared) throws TmuxError, IOException {
        List<TmuxSession> sessions = atLeastOne();
        TmuxSession newest = sessions.get(sessions.size() - 1);
        String target = call.target().orElse(null);
        if (target == null) {
            if (sessions.size() > 1 && !call.onlyAsks()) {
                throw TmuxError.unsupported(
                        call.name() + " without a session, while there are several", "add -t SESSION");
            }
            return newest;
        }
        if (target.matches("[$@%][0-9].*")) {
            if (sessions.size() > 1 || !shared.hasBeenAlone(newest)) {
                throw TmuxError.unsupported(
                        "the target " + target + " among several sessions",
                        "each has such an id; write SESSION:@1 or SESSION:.%1");
            }
            return newest;
        }
        String name = sessionIn(target);
        for (Predicate<String> rule : rules(name)) {
            List<TmuxSession> found = sessions.stream()
                    .filter(session -> rule.test(session.name()))
                    .toList();
            if (found.size() == 1) {
                return found.get(0);
            }
            if (found.size() > 1
                    && found.stream().map(TmuxSession::name).distinct().count() == 1) {
                throw new TmuxError(
                        "several users have a session " + found.get(0).name() + ": add --user");
            }
            if (found.size() > 1) {
                break;
            }
        }
        // A bare number is a window or a pane too.
        if (sessions.size() == 1
                && !target.contains(":")
                && name.matches("[0-9]+")
                && !call.syntax().targetKind().equals("session")) {
            return newest;
        }
        throw notFound(call);
    }

    static String sessionIn(String target) {
        return target.split("[:.]", 2)[0];
    }

    TmuxError notFound(TmuxCall call) {
        String target = call.target().orElse(null);
        if (target == null) {
            return noServer();
        }
        String kind = target.contains(":")
                ? "session"
                : target.contains(".") ? "window" : call.syntax().targetKind();
        return new TmuxError("can't find " + kind + ": " + sessionIn(target).replaceFirst("^=", ""));
    }

    private static List<Predicate<String>> rules(String name) {
        if (name.startsWith("=")) {
            return List.of(name.substring(1)::equals);
        }
        String pattern = Pattern.quote(name).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return List.of(name::equals, each -> each.startsWith(name), each -> each.matches(pattern));
    }
}
