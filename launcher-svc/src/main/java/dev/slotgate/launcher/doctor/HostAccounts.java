package dev.slotgate.launcher.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Finds slots that would share files with an account or group of the host. One that has the slot's name is the slot. */
final class HostAccounts {
    private static final String CHECK = "ids";

    private HostAccounts() {}

    static List<Finding> examine(Policy policy) throws InterruptedException {
        if (policy.slots().isEmpty()) {
            return List.of();
        }
        List<Slot> withOwnGroup = policy.slots().stream()
                .filter(slot -> slot.gid() != policy.sharedGid())
                .toList();
        try {
            List<Finding> findings = new ArrayList<>(clashes(policy.slots(), "passwd", "uid", Slot::uid));
            findings.addAll(clashes(withOwnGroup, "group", "gid", Slot::gid));
            return findings.isEmpty()
                    ? List.of(Finding.ok(CHECK, "no slot has the uid or gid of a host account"))
                    : findings;
        } catch (IOException e) {
            return List.of(
                    Finding.warning(CHECK, "cannot look up the host's accounts: " + e.getMessage(), "install getent"));
        }
    }

    private static List<Finding> clashes(List<Slot> slots, String database, String kind, ToLongFunction<Slot> id)
            throws IOException, InterruptedException {
        if (slots.isEmpty()) {
            return List.of();
        }
        Map<String, String> names = names(
                database,
                slots.stream().map(slot -> Long.toString(id.applyAsLong(slot))).toList());
        List<Finding> findings = new ArrayList<>();
        for (Slot slot : slots) {
            long number = id.applyAsLong(slot);
            String name = names.getOrDefault(Long.toString(number), slot.name());
            if (!name.equals(slot.name())) {
                findings.add(Finding.fault(
                        CHECK,
                        "%s has %s %d, which on this host is %s's, so each can use the other's files"
                                .formatted(slot.name(), kind, number, name),
                        "give %s a %s for which 'getent %s NUMBER' prints nothing"
                                .formatted(slot.name(), kind, database)));
            }
        }
        return findings;
    }

    /** Asks getent, so that accounts from LDAP and the like count too. */
    private static Map<String, String> names(String database, List<String> ids)
            throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder("getent", database).redirectError(ProcessBuilder.Redirect.INHERIT);
        command.command().addAll(ids);
        Process getent = command.start();
        try (InputStream entries = getent.getInputStream()) {
            return new String(entries.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split(":", -1))
                    .filter(fields -> fields.length > 2)
                    .collect(Collectors.toMap(fields -> fields[2], fields -> fields[0], (first, second) -> first));
        } finally {
            getent.waitFor();
        }
    }
}
