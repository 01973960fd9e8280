package dev.slotgate.audit.store;

import java.sql.SQLException;
import java.util.List;

/**
 * The indexes of denials that only searches need. A rebuild makes them last: sorting once is far cheaper than inserting
 * all over an index that has outgrown the cache.
 */
final class SearchIndexes {
    private static final String THOSE = "FROM sqlite_schema WHERE tbl_name = 'denials' AND sql LIKE 'CREATE INDEX %'";

    private SearchIndexes() {}

    static void defer(Sql sql) throws SQLException {
        sql.update("INSERT INTO deferred_indexes SELECT sql " + THOSE);
        for (String name : sql.list("SELECT name " + THOSE, row -> row.getString(1))) {
            sql.update("DROP INDEX " + name);
        }
    }

    static boolean areDeferred(Sql sql) throws SQLException {
        return !deferred(sql).isEmpty();
    }

    static void restore(Sql sql) throws SQLException {
        for (String statement : deferred(sql)) {
            sql.update(statement);
            sql.update("DELETE FROM deferred_indexes WHERE statement = ?", statement);
        }
    }

    private static List<String> deferred(Sql sql) throws SQLException {
        return sql.list("SELECT statement FROM deferred_indexes", row -> row.getString(1));
    }
}
