package dev.slotgate.policy.file;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.policy.Slot;
import dev.slotgate.schemas.Requests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads {@code slots}. Slots keep users apart only if no user, uid or gid is shared, so each may appear once. */
public final class SlotTable {
    /** A slot's name is a folder's name and a login name in the step's /etc/passwd. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,31}");

    private final Problems problems;
    private final Map<String, Located<String>> users = new HashMap<>();
    private final Map<Long, Located<Long>> uids = new HashMap<>();
    private final Map<Long, Located<Long>> gids = new HashMap<>();

    public SlotTable(Problems problems) {
        this.problems = problems;
    }

    public void reserveUid(Located<Long> uid) {
        uids.putIfAbsent(uid.value(), uid);
    }

    public void reserveGid(Located<Long> gid) {
        gids.putIfAbsent(gid.value(), gid);
    }

    public List<Slot> read(PolicyValue table) {
        List<Slot> slots = new ArrayList<>();
        table.mapping().map(Mapping::entries).orElse(Map.of()).forEach((name, value) -> {
            checkName(name, value.line());
            value.mapping(List.of("user", "uid", "gid"))
                    .flatMap(keys -> slot(name, keys))
                    .ifPresent(slots::add);
        });
        return slots;
    }

    private void checkName(String name, int line) {
        if (name.equalsIgnoreCase(Requests.APP_ACCOUNT) || name.equals("root")) {
            problems.add(line, "a slot cannot be named " + quote(name) + ", which is another account's name");
        } else if (!NAME.matcher(name).matches()) {
            problems.add(
                    line,
                    quote(name) + " cannot name a slot: use up to 32 letters, digits, underscores, dots and dashes,"
                            + " the first no dot or dash");
        }
    }

    private Optional<Slot> slot(String name, Mapping keys) {
        Optional<String> user = keys.required("user").flatMap(PolicyValue::user).map(found -> claim(users, found));
        Optional<Long> uid = keys.required("uid").flatMap(PolicyValue::id).map(found -> claim(uids, found));
        Optional<Long> gid = keys.required("gid").flatMap(PolicyValue::id).map(found -> claim(gids, found));
        return user.isPresent() && uid.isPresent() && gid.isPresent()
                ? Optional.of(new Slot(name, user.get(), uid.get(), gid.get()))
                : Optional.empty();
    }

    private <T> T claim(Map<T, Located<T>> taken, Located<T> wanted) {
        Located<T> first = taken.putIfAbsent(wanted.value(), wanted);
        if (first != null) {
            problems.add(
                    wanted.line(),
                    "%s repeats %s, which is %s on line %d; each slot needs its own"
                            .formatted(wanted.key(), wanted.value(), first.key(), first.line()));
        }
        return wanted.value();
    }
}
