package dev.slotgate.cli.audit;

import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.SlotgateHome;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Which audit-svc to ask: the running instance's, unless another is named. */
final class ServiceFlags {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "${env:SLOTGATE_AUDIT_URL}",
            description = "A remote audit-svc. Default: SLOTGATE_AUDIT_URL, else the running instance.")
    @Nullable
    String url;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            defaultValue = "${env:SLOTGATE_AUDIT_TOKEN_FILE}",
            description = "Its bearer token. Default: SLOTGATE_AUDIT_TOKEN_FILE, else the state folder's.")
    @Nullable
    Path tokenFile;

    AuditClient connect() {
        URI service = service(url == null ? ownUrl() : url);
        Path file = tokenFile == null ? SlotgateHome.locate().token() : tokenFile;
        return AuditClient.at(service, file, spec.commandLine().getErr());
    }

    private static String ownUrl() {
        SlotgateHome home = SlotgateHome.locate();
        // A state folder that only points at a remote audit-svc has no broker settings and no lock.
        boolean pointsAway = Files.notExists(home.instanceLock()) && Files.exists(home.consoleUrl());
        return AuditClient.urlIn(pointsAway ? home : Instance.require().home());
    }

    private URI service(String written) {
        return parse(written.replaceFirst("/*$", "/"))
                .filter(uri -> uri.getHost() != null && uri.getQuery() == null)
                .filter(uri -> "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
                .orElseThrow(() -> new ParameterException(
                        spec.commandLine(), "\"" + written + "\" is not a URL such as https://audit.example:8080"));
    }

    private static Optional<URI> parse(String text) {
        try {
            return Optional.of(URI.create(text));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
