package dev.slotgate.audit.console;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A grant as it was asked for, beside what the host enforced. Either side may be empty.
 *
 * @param remark why the two differ, or what else the host noticed
 */
public record GrantRow(String access, String asked, String enforced, String remark) {

    static List<GrantRow> of(Attempt attempt) {
        List<GrantRow> rows = new ArrayList<>();
        List<EnforcedGrant> unasked = new ArrayList<>(attempt.grants());
        Decision decision = attempt.decision().orElse(null);
        if (decision != null && decision.getVerdict() instanceof Approved approved) {
            match("read", approved.getRead(), attempt, unasked, rows);
            match("write", approved.getWrite(), attempt, unasked, rows);
            match("blocked", approved.getBlocked(), attempt, unasked, rows);
            match("readOnly", approved.getReadOnly(), attempt, unasked, rows);
        } else if (decision != null) {
            rows.addAll(refused(decision.getRequest()));
        }
        unasked.forEach(grant -> rows.add(new GrantRow(grant.getAccess(), "", grant.getPath(), "")));
        return rows;
    }

    private static void match(
            String access, List<Place> places, Attempt attempt, List<EnforcedGrant> unasked, List<GrantRow> rows) {
        for (Place place : places) {
            EnforcedGrant grant = new EnforcedGrant(place.getPath(), access);
            unasked.remove(grant);
            String notices = attempt.result().map(Result::getNotices).orElse(List.of()).stream()
                    .filter(notice -> place.getPath().equals(notice.getPath()))
                    .map(Notice::getCode)
                    .collect(Collectors.joining(", "));
            String enforced = attempt.grants().contains(grant) ? place.getPath() : "";
            rows.add(new GrantRow(access, place.getWritten(), enforced, notices));
        }
    }

    private static List<GrantRow> refused(Request request) {
        return Stream.of(
                        unenforced("read", request.getRead()),
                        unenforced("write", request.getWrite()),
                        unenforced(
                                "write",
                                Stream.ofNullable(request.getOutputDir()).toList()),
                        unenforced("blocked", request.getBlocked()),
                        unenforced("readOnly", request.getReadOnly()))
                .flatMap(rows -> rows)
                .toList();
    }

    private static Stream<GrantRow> unenforced(String access, List<String> paths) {
        return paths.stream().map(path -> new GrantRow(access, path, "", ""));
    }
}
