package dev.slotgate.audit.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection, which prepares each statement once. For one thread at a time. */
final class Sql implements AutoCloseable {
    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(Connection connection) {
        this.connection = connection;
    }

    /** Returns how many rows changed. */
    int update(String statement, @Nullable Object... arguments) throws SQLException {
        return bind(statement, Arrays.asList(arguments)).executeUpdate();
    }

    <T> List<T> list(String query, Row<T> reader, Object... arguments) throws SQLException {
        try (ResultSet rows = rows(query, List.of(arguments))) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        }
    }

    <T> Optional<T> first(String query, Row<T> reader, Object... arguments) throws SQLException {
        return list(query + " LIMIT 1", reader, arguments).stream().findFirst();
    }

    ResultSet rows(String query, List<?> arguments) throws SQLException {
        return bind(query, arguments).executeQuery();
    }

    private PreparedStatement bind(String text, List<?> arguments) throws SQLException {
        PreparedStatement statement = prepared.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            prepared.put(text, statement);
        }
        for (int i = 0; i < arguments.size(); i++) {
            statement.setObject(i + 1, arguments.get(i));
        }
        return statement;
    }

    /** Rolls back whatever was not committed. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
