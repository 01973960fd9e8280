package dev.slotgate.policy;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whom a setting applies to. Only "everyone" takes in a request that has no owner. */
record Users(boolean everyone, List<String> names) {
    static final Users EVERYONE = new Users(true, List.of());
    static final Users NOBODY = new Users(false, List.of());

    static Users named(Collection<String> names) {
        return new Users(false, names.stream().distinct().sorted().toList());
    }

    boolean include(@Nullable String user) {
        return everyone || (user != null && names.contains(user));
    }
}
