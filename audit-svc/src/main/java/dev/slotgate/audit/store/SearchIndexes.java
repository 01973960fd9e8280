package dev.slotgate.audit.store;

import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The indexes of denials that only searches need. A rebuild makes them last: sorting once is far cheaper than inserting
 * all over an index that has outgrown the cache.
 */
final class SearchIndexes {
    private static final String THOSE = "FROM sqlite_schema WHERE tbl_name = 'denials' AND sql LIKE 'CREATE INDEX %'";

    private SearchIndexes() {}

    static void defer(Handle sql) {
        sql.execute("INSERT INTO deferred_indexes SELECT sql " + THOSE);
        for (String name :
                sql.select("SELECT name " + THOSE).mapTo(String.class).list()) {
            sql.execute("DROP INDEX " + name);
        }
    }

    static boolean areDeferred(Handle sql) {
        return !deferred(sql).isEmpty();
    }

    static void restore(Handle sql) {
        for (String statement : deferred(sql)) {
            sql.execute(statement);
            sql.execute("DELETE FROM deferred_indexes WHERE statement = ?", statement);
        }
    }

    private static List<String> deferred(Handle sql) {
        return sql.select("SELECT statement FROM deferred_indexes")
                .mapTo(String.class)
                .list();
    }
}
