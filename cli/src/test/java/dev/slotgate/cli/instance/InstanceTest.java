package dev.slotgate.cli.instance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.client.SlotgateHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstanceTest {
    @Test
    void homeThatTheCallerCannotEnterHoldsNoInstance(@TempDir Path folder) throws IOException {
        assumeTrue(Caller.process().uid() != 0, "no folder is closed to root");
        Path closed = Files.createDirectory(folder.resolve("home"));
        Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("r--------"));

        assertThat(Instance.find(new SlotgateHome(closed.resolve(".local/state/slotgate"))))
                .isEmpty();
    }
}
