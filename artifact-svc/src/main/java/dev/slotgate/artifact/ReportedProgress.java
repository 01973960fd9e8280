package dev.slotgate.artifact;

import dev.slotgate.artifact.publishing.PublishProgress;
import dev.slotgate.events.Approved;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.hostagent.Job;
import java.util.List;
import java.util.stream.Stream;

/** Passes what a publish does on to its result and the audit trail. */
record ReportedProgress(Job job) implements PublishProgress {
    @Override
    public void changed(ModeChange change) {
        job.report().changed(change);
    }

    @Override
    public void prepared() {
        Approved approved = job.approved();
        job.report()
                .enforcing(Stream.of(
                                grants(approved.getWrite(), "write"),
                                grants(approved.getBlocked(), "blocked"),
                                grants(approved.getReadOnly(), "readOnly"))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public void notice(Notice notice) {
        job.report().notice(List.of(notice));
    }

    private static List<EnforcedGrant> grants(List<Place> places, String access) {
        return places.stream()
                .map(place -> new EnforcedGrant(place.getPath(), access))
                .toList();
    }
}
