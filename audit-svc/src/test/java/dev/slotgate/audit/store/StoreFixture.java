package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real store in a temporary folder. */
abstract class StoreFixture {
    @TempDir
    Path folder;

    AuditStore store;

    @BeforeEach
    void open() {
        store = new AuditStore(folder);
    }

    @AfterEach
    void close() {
        store.close();
    }

    void append(AuditEvent... events) {
        store.append(List.of(events), Events.SOMEWHERE);
    }

    List<Denial> denials(DenialFilter filter) {
        return Events.allPages(Paging.MAX_LIMIT, false, paging -> store.denials(filter, paging));
    }

    List<Attempt> requests(RequestFilter filter) {
        return Events.allPages(Paging.MAX_LIMIT, false, paging -> store.requests(filter, paging));
    }

    Attempt shown(String requestId) {
        return store.trace(requestId, false).orElseThrow().attempt();
    }
}
