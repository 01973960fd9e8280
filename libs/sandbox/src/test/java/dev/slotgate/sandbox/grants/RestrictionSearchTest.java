package dev.slotgate.sandbox.grants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.TreeSearch;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestrictionSearchTest {
    @TempDir
    Path root;

    private Host host;

    @BeforeEach
    void makeProject() throws IOException {
        host = Host.personal(root);
        for (String name :
                List.of("app/.env", "app/a.env", "app/notes", "app/x/b.env", "app/x/y/c.env", "other/d.env")) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), name);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "app/*.env, app/.env app/a.env",
        "app/*/*.env, app/x/b.env",
        "**/*.env, app/.env app/a.env app/x/b.env app/x/y/c.env",
        "app/**/y, app/x/y",
        "app/x/**, app/x"
    })
    void patternRestrictsWhatItMatchesInTheGrants(String pattern, String matches) throws Exception {
        assertThat(blocked(blocking(pattern))).containsExactly(matches.split(" "));
        try (OpenGrants grants = open(writing().setReadOnly(List.of(host.path(pattern))))) {
            assertThat(names(grants.readOnly())).containsExactly(matches.split(" "));
        }
    }

    @Test
    void patternWithNoMatchIsANotice() throws Exception {
        try (OpenGrants grants = open(blocking("app/*.pem"))) {
            assertThat(grants.notices()).extracting(Notice::getCode).containsExactly("BLOCK_MISSING");
        }
        assertThat(host.openDescriptors()).isEmpty();
    }

    @Test
    void linkPassesOnlyIfWhatItLeadsToIsCovered() throws Exception {
        Files.createSymbolicLink(root.resolve("app/current"), Path.of("x"));
        Files.createSymbolicLink(root.resolve("app/same.env"), Path.of("a.env"));
        assertThat(blocked(blocking("app/*/*.env"))).containsExactly("app/x/b.env");
        assertThat(blocked(blocking("app/*.env"))).containsExactly("app/.env", "app/a.env");

        Files.createSymbolicLink(root.resolve("app/deep"), Path.of("x/y"));
        Files.createSymbolicLink(root.resolve("app/open.env"), Path.of("notes"));
        assertThatThrownBy(() -> open(blocking("app/*/*.env"))).hasMessageContaining("deep is a symbolic link");
        assertThatThrownBy(() -> open(blocking("app/*.env"))).hasMessageContaining("open.env is a symbolic link");
    }

    @Test
    void linkedFolderDoesNotLeadPastAnyDepth() throws Exception {
        Files.createSymbolicLink(root.resolve("app/loop"), Path.of("loop"));
        Files.createSymbolicLink(root.resolve("app/settings"), Path.of("../other"));
        Request.Builder request = blocking("app/**/d.env");
        assertThat(blocked(request)).as("while the folder is out of reach").isEmpty();
        assertThat(blocked(blocking("app/*/b.env"))).containsExactly("app/x/b.env");

        assertThatThrownBy(() -> open(request.setRead(List.of(host.path("other")))))
                .hasMessageContaining("settings is a symbolic link");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app/x/y/c.env", "app/x/y", "app/**/c.env"})
    void otherHardLinksInTheGrantsAreRestrictedToo(String restricted) throws Exception {
        Files.createLink(root.resolve("app/copy"), root.resolve("app/x/y/c.env"));
        Files.createLink(root.resolve("other/copy"), root.resolve("app/x/y/c.env"));

        assertThat(blocked(blocking(restricted))).hasSize(2).contains("app/copy");
        try (OpenGrants grants = open(writing().setReadOnly(List.of(host.path(restricted))))) {
            assertThat(names(grants.readOnly())).hasSize(2).contains("app/copy");
        }
    }

    @Test
    void hardLinkToABlockedFileOutsideTheGrantsIsBlocked() throws Exception {
        Files.createLink(root.resolve("app/copy"), root.resolve("other/d.env"));

        assertThat(blocked(blocking("other"))).containsExactly("app/copy", "other");
    }

    @Test
    void matchThatCannotBeNamedIsRefused() throws Exception {
        Files.createFile(Path.of(URI.create(root.toUri() + "app/%FF.env")));

        assertThatThrownBy(() -> open(blocking("app/*.env"))).hasMessageContaining("not UTF-8");
    }

    @Test
    void tooManyMatchesAreRefused() throws Exception {
        for (int i = 0; i <= RestrictionSearch.MOST_FOUND; i++) {
            Files.createFile(root.resolve("app/" + i + ".key"));
        }

        assertThatThrownBy(() -> open(blocking("app/*.key"))).hasMessageContaining("more than 1024 paths");
    }

    @Test
    void searchEndsAtItsBound() throws Exception {
        try (Descriptor folder =
                Descriptor.openRoot(AbsolutePath.of(root.toString())).orElseThrow()) {
            assertThatThrownBy(() -> new TreeSearch(5).below(folder, entry -> true))
                    .hasMessageContaining("more than 5 names");
        }
    }

    private Request.Builder writing() {
        return Host.launch().setWrite(List.of(host.path("app")));
    }

    private Request.Builder blocking(String path) {
        return writing().setBlocked(List.of(host.path(path)));
    }

    private List<String> blocked(Request.Builder request) throws RefusedException {
        try (OpenGrants grants = open(request)) {
            return names(grants.blocked());
        }
    }

    private OpenGrants open(Request.Builder request) throws RefusedException {
        return new Workspace().openUnchanged(host.approve(request), host.policy());
    }

    private List<String> names(List<CheckedPath> paths) {
        return paths.stream()
                .map(path -> root.relativize(Path.of(path.path().toString())).toString())
                .toList();
    }
}
