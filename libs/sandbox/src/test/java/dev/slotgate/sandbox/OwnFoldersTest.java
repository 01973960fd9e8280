package dev.slotgate.sandbox;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.schemas.AbsolutePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnFoldersTest {
    @TempDir
    Path host;

    @Test
    void aGrantInsideTheStateFolderIsRefusedUnderAnySpellingOfItsRoot() throws Exception {
        Path alias = Files.createSymbolicLink(host.resolve("alias"), host);

        for (Path root : List.of(host, alias)) {
            assertThatThrownBy(() -> steps().requireOutsideOwnFolders(reading(root, "state/keys")))
                    .hasMessageContaining("PATH_OUTSIDE_ROOTS");
        }
    }

    @Test
    void aRootInsideItAndAGrantBesideItAreAllowed() {
        assertThatNoException().isThrownBy(() -> {
            steps().requireOutsideOwnFolders(reading(host.resolve("state/workspace"), "in"));
            steps().requireOutsideOwnFolders(reading(host, "statement"));
        });
    }

    private StepFactory steps() {
        return new StepFactory(
                new OwnFolders(List.of(AbsolutePath.of(host.resolve("state").toString()))));
    }

    private static Approved reading(Path root, String name) {
        return Approved.newBuilder()
                .setAccount(new Account("app", 61000L, 61000L, List.of()))
                .setRead(List.of(new Place(name, root.resolve(name).toString(), root.toString(), Area.HOST)))
                .build();
    }
}
