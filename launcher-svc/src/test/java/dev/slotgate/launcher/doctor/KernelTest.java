package dev.slotgate.launcher.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.hosts.Finding.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said of kernels that a test cannot boot, and of settings that it must not change. */
class KernelTest {
    @Test
    void landlockMustHaveAbi2() {
        assertThat(Kernel.landlock(1).level()).isEqualTo(Level.FAULT);
        assertThat(Kernel.landlock(2).level()).isEqualTo(Level.OK);
        assertThat(Kernel.landlock(8).message()).contains("PID 1 makes its connections");
        assertThat(Kernel.landlock(9).message()).isEqualTo("Landlock ABI 9");
    }

    @ParameterizedTest
    @CsvSource({
        "user, max_user_namespaces, 0, 16384",
        "kernel, unprivileged_userns_clone, 0, 1",
        "kernel, apparmor_restrict_unprivileged_userns, 1, 0"
    })
    void theSettingThatRestrictsUserNamespacesIsNamed(
            String group, String name, String closed, String open, @TempDir Path root) throws IOException {
        Path file = Files.writeString(Files.createDirectory(root.resolve(group)).resolve(name), closed + "\n");
        Sysctls sysctls = new Sysctls(root);

        assertThat(sysctls.againstUserNamespaces(false))
                .singleElement()
                .satisfies(fault -> assertThat(fault.fix()).contains(group + "." + name + "=" + open));

        Files.writeString(file, open + "\n");
        assertThat(sysctls.againstUserNamespaces(false)).isEmpty();
    }
}
