package dev.slotgate.gateway;

import dev.slotgate.keys.GatewayToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tokens that are valid now. One that cannot be read is not. */
final class Tokens {
    private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
    private static final String SCHEME = "Bearer ";

    record Bearer(GatewayToken token, TokenQuota quota) {}

    private final GatewaySettings settings;
    private volatile Map<String, Bearer> byHash = Map.of();
    private volatile Optional<String> fault = Optional.empty();
    private volatile CompletableFuture<Boolean> nextReload = new CompletableFuture<>();
    private Set<String> logged = Set.of();

    Tokens(GatewaySettings settings) {
        this.settings = settings;
        reload();
    }

    Bearer presentedBy(@Nullable String authorization) throws HttpError {
        return find(authorization).orElseThrow(this::unknown);
    }

    /** It is looked up by its hash, so timing tells nothing of a secret. */
    Optional<Bearer> find(@Nullable String authorization) {
        return Optional.ofNullable(authorization)
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> byHash.get(
                        GatewayToken.hashOf(header.substring(SCHEME.length()).strip())));
    }

    /** Completes when a reload that has not yet begun has ended. */
    CompletionStage<Boolean> nextReload() {
        return nextReload;
    }

    /** Callers give up on a 401, which would be wrong while no token at all can be read. */
    HttpError unknown() {
        return fault.isPresent()
                ? new HttpError(
                        503, "TOKENS_UNAVAILABLE", "the gateway cannot read its tokens; its health check says why")
                : HttpError.unauthorized();
    }

    boolean isStillValid(GatewayToken token) {
        Bearer now = byHash.get(token.sha256());
        return now != null && now.token().equals(token);
    }

    /** Why the folder cannot be read, if it cannot. */
    Optional<String> fault() {
        return fault;
    }

    /** For one thread at a time. */
    void reload() {
        CompletableFuture<Boolean> thisReload = nextReload;
        nextReload = new CompletableFuture<>();
        Map<String, Bearer> valid = new HashMap<>();
        Set<String> problems = new HashSet<>();
        for (String name : names()) {
            try {
                GatewayToken token = GatewayToken.read(settings.tokens(), name);
                Bearer known = byHash.get(token.sha256());
                valid.put(token.sha256(), new Bearer(token, known == null ? new TokenQuota(settings) : known.quota()));
            } catch (NoSuchFileException justRevoked) {
                // It is left out.
            } catch (IOException e) {
                problems.add(e.toString());
            }
        }
        byHash = valid;
        thisReload.complete(true);
        problems.stream()
                .filter(problem -> !logged.contains(problem))
                .forEach(problem -> LOG.warn("A token cannot be used cause={}", problem));
        logged = problems;
    }

    private List<String> names() {
        try {
            List<String> names = GatewayToken.namesIn(settings.tokens());
            fault = Optional.empty();
            return names;
        } catch (IOException | UncheckedIOException e) {
            fault = Optional.of("cannot list the tokens: " + e);
            return List.of();
        }
    }
}
