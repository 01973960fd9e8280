package dev.slotgate.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers whose files each slot's folders hold, in one file for each slot. A slot passes to another user only once
 * its folders are empty and no step of the last one is running. A slot seen for the first time is its present user's.
 */
public final class SlotHolders {
    /** Its folder's name in the launcher's state. */
    public static final String FOLDER = "slots";

    private static final Logger LOG = LoggerFactory.getLogger(SlotHolders.class);

    /** A request's use of its owner's slot, during which the slot cannot change hands. */
    public interface Use extends AutoCloseable {
        @Override
        void close();
    }

    private final Path folder;
    private final Map<String, String> holders = new HashMap<>();
    private final Map<String, Integer> uses = new HashMap<>();

    public SlotHolders(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    /**
     * Hands over each slot that can be. Done as the policy changes and not only at the new user's first request, by when
     * the folders may hold files that were put there for that user.
     */
    public synchronized void follow(Policy policy) {
        for (Slot slot : policy.slots()) {
            try {
                handOver(policy, slot);
            } catch (RefusedException e) {
                LOG.debug("Slot cannot change hands yet slot={}", slot.name());
            }
        }
    }

    public synchronized Use use(Policy policy, @Nullable String owner) throws RefusedException {
        Slot slot = owner == null ? null : policy.slotOf(owner).orElse(null);
        if (slot == null) {
            return () -> {};
        }
        handOver(policy, slot);
        uses.merge(slot.name(), 1, Integer::sum);
        return () -> release(slot);
    }

    /** Refuses as {@link #use} would, but hands nothing over. */
    public synchronized void check(Policy policy, Slot slot) throws IOException, RefusedException {
        Optional<String> last = holder(slot).filter(user -> !user.equals(slot.user()));
        if (last.isPresent()) {
            requireClean(policy, slot, last.get());
        }
    }

    private synchronized void release(Slot slot) {
        uses.merge(slot.name(), -1, Integer::sum);
    }

    private void handOver(Policy policy, Slot slot) throws RefusedException {
        try {
            Optional<String> last = holder(slot);
            if (last.equals(Optional.of(slot.user()))) {
                return;
            }
            if (last.isPresent()) {
                requireClean(policy, slot, last.get());
            }
            Path draft = Files.writeString(
                    folder.resolve(".draft"),
                    slot.user(),
                    UTF_8,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, folder.resolve(slot.name()), StandardCopyOption.ATOMIC_MOVE);
            holders.put(slot.name(), slot.user());
        } catch (IOException e) {
            throw Refusal.of(
                            Code.SLOT_NOT_CLEAN,
                            "cannot tell whose files " + slot.name() + " holds: " + e,
                            "make " + folder + " and the slot's folders usable for the launcher")
                    .exception();
        }
    }

    private Optional<String> holder(Slot slot) throws IOException {
        Path file = folder.resolve(slot.name());
        if (!holders.containsKey(slot.name()) && !Files.notExists(file)) {
            holders.put(slot.name(), Files.readString(file));
        }
        return Optional.ofNullable(holders.get(slot.name()));
    }

    private void requireClean(Policy policy, Slot slot, String last) throws IOException, RefusedException {
        String change = slot.name() + " has passed from " + last + " to " + slot.user();
        if (uses.getOrDefault(slot.name(), 0) > 0) {
            throw Refusal.of(
                            Code.SLOT_NOT_CLEAN,
                            change + ", and a step of " + last + " still runs",
                            "let it finish, or cancel it")
                    .exception();
        }
        for (AbsolutePath area : List.of(policy.homeFolder(slot), policy.stateFolder(slot), policy.runFolder(slot))) {
            if (!isEmpty(area)) {
                throw Refusal.of(
                                Code.SLOT_NOT_CLEAN,
                                change + ", and " + area + " still holds files",
                                "empty the slot's home, state and run folders, or give " + slot.user()
                                        + " another slot")
                        .at(area.toString(), area)
                        .exception();
            }
        }
    }

    private static boolean isEmpty(AbsolutePath area) throws IOException {
        Optional<Descriptor> found = Descriptor.openRoot(area);
        if (found.isEmpty()) {
            return true;
        }
        try (Descriptor descriptor = found.get()) {
            return !Folders.anyChild(descriptor, child -> true);
        }
    }
}
