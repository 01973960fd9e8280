package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern BLOCK = Pattern.compile("```(\\w+)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ (.*)\n((?:[^$].*\n)*)");

    @Test
    void everyLinkLeadsSomewhereAndEveryPageIsListed() throws IOException {
        Path index = Checkout.ROOT.resolve("docs/README.md");
        List<Path> pages;
        try (Stream<Path> files = Files.walk(index.getParent())) {
            pages = Stream.concat(files, Stream.of(Checkout.ROOT.resolve("README.md")))
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
        for (Path page : pages) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
            if (page.startsWith(index.getParent()) && !page.equals(index)) {
                assertThat(index).content().contains("(" + index.getParent().relativize(page) + ")");
            }
        }
    }

    @Test
    @NeedsRoot
    void theTenMinuteGuideWorksAsWritten() throws IOException {
        Path folder = Tree.temporary();
        String guide = Files.readString(Checkout.ROOT.resolve("docs/guides/getting-started.md"))
                .replace("/srv/guide", folder.toString());
        List<Child> background = new ArrayList<>();
        try {
            for (MatchResult block : BLOCK.matcher(guide).results().toList()) {
                if (block.group(1).equals("yaml")) {
                    Files.writeString(folder.resolve("policy.yaml"), block.group(2));
                }
                for (MatchResult example :
                        EXAMPLE.matcher(block.group(2)).results().toList()) {
                    String line = example.group(1);
                    Pattern shown = shown(example.group(2));
                    if (line.endsWith("&")) {
                        background.add(
                                shell("exec " + line.replace("&", ""), folder).start());
                        background.get(0).awaitOutput(shown);
                    } else {
                        assertThat(shell(line, folder).run().orFail().stdout())
                                .as(line)
                                .containsPattern(shown);
                    }
                }
            }
            assertThat(background).hasSize(1);
        } finally {
            background.forEach(Child::close);
            Tree.delete(folder);
        }
    }

    private static Command shell(String line, Path folder) {
        return Command.of("bash", "-c", "exec 2>&1; PATH=$0:$PATH; " + line, Checkout.ROOT)
                .env("SLOTGATE_HOME", folder.resolve("state"))
                .env("SLOTGATE_NO_BUILD", 1)
                .in(folder);
    }

    /** Three dots stand for any text. */
    private static Pattern shown(String output) {
        return Pattern.compile(
                Stream.of(output.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                Pattern.DOTALL);
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }
}
