package dev.slotgate.cli.browser;

import dev.slotgate.cli.Exchange;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "publish",
        sortOptions = false,
        description = {"Validate a staged screenshot, and move it into place.", "Readers never see a part of it.%n"},
        footer = {
            "%nExample:",
            "  slotgate publish --user alice --connection tab-1 --source page.png \\",
            "    --write Workflow/shots --destination Workflow/shots/page.png"
        })
public final class PublishCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--source",
            required = true,
            paramLabel = "FILE",
            description = "A name in the scope's staging folder, or its absolute path.")
    String source = "";

    @Option(names = "--destination", required = true, paramLabel = "PATH", description = "Where the image goes.")
    String destination = "";

    @Option(names = "--write", paramLabel = "PATH", description = "A grant. One must cover the destination.")
    List<String> write = new ArrayList<>();

    @Option(names = "--blocked", paramLabel = "PATH", description = "Forbid this, whatever the grants.")
    List<String> blocked = new ArrayList<>();

    @Option(
            names = {"--read-only", "--readOnly"},
            paramLabel = "PATH",
            description = "Forbid writing, whatever the grants.")
    List<String> readOnly = new ArrayList<>();

    @Option(
            names = "--overwrite",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Replace a file that is there. Default: true.")
    boolean overwrite = true;

    @Mixin
    ScopeFlags scope = new ScopeFlags();

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        Request request = scope.request(Kind.PUBLISH, cli)
                .setSource(source)
                .setDestination(destination)
                .setWrite(write)
                .setBlocked(blocked)
                .setReadOnly(readOnly)
                .setOverwrite(overwrite)
                .build();
        return Exchange.run(cli, request, scope.json, (result, out) -> {
            Artifact image = Objects.requireNonNull(result.getArtifact(), "the result names no image");
            out.changes(result);
            out.line("published " + image.getPath());
            out.fact(
                    "image",
                    "%s, %d x %d, %d bytes"
                            .formatted(image.getFormat(), image.getWidth(), image.getHeight(), image.getBytes()));
            out.fact("sha256", image.getSha256());
        });
    }
}
