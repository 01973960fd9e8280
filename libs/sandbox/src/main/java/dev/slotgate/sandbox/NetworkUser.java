package dev.slotgate.sandbox;

import dev.slotgate.events.Notice;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.egress.EgressEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One command's side of its step's network: its lookups, and where its denials go. */
final class NetworkUser {
    private static final int MOST_NOTICES = 20;

    private final NameTable names;
    private final Map<String, Notice> unreachable = new LinkedHashMap<>();
    private final List<Notice> losses = new ArrayList<>();
    private volatile Optional<DenialLog> denials = Optional.empty();

    NetworkUser(NameTable names) {
        this.names = names;
    }

    NameTable names() {
        return names;
    }

    /** Before the command starts. */
    void reportTo(DenialLog log) {
        denials = Optional.of(log);
    }

    void reportLookups(Duration connectionWait) {
        denials.ifPresent(log -> names.takeLookups(connectionWait).forEach(log::lookedUp));
    }

    void rejected(EgressEvent.Rejected rejected) {
        denials.ifPresent(log -> log.rejected(rejected));
    }

    void unreachable(String destination, String message) {
        if (unreachable.size() < MOST_NOTICES) {
            unreachable.putIfAbsent(destination, NoticeCode.UNREACHABLE.notice(message));
        }
    }

    void lost(IOException cause) {
        losses.add(NoticeCode.UNREACHABLE.notice(
                "egress-svc was lost while the step ran, so connections may have been cut or not counted: "
                        + cause.getMessage()));
    }

    /** Once the command has ended. */
    List<Notice> notices() {
        return Stream.concat(unreachable.values().stream(), losses.stream()).toList();
    }
}
