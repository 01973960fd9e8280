package dev.slotgate.audit.api;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;

/**
 * Demands the token before any route is chosen. It lists what is open and not what is closed, so neither a new route
 * nor another spelling of an old one can slip past.
 */
@Singleton
final class TokenGuard {
    private static final Pattern OPEN = Pattern.compile("/q/(health(/(live|ready|started))?|metrics|openapi)/?");
    private static final int BEFORE_ROUTES = 1000;

    private final Provider<BearerToken> token;

    TokenGuard(Provider<BearerToken> token) {
        this.token = token;
    }

    void register(@Observes Filters filters) {
        filters.register(this::guard, BEFORE_ROUTES);
    }

    private void guard(RoutingContext call) {
        call.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store").putHeader("X-Content-Type-Options", "nosniff");
        if (OPEN.matcher(call.request().path()).matches()
                || token.get().isPresentedBy(call.request().getHeader(HttpHeaders.AUTHORIZATION))) {
            call.next();
        } else {
            call.response()
                    .setStatusCode(401)
                    .putHeader("WWW-Authenticate", "Bearer")
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .end(Answers.error(
                            "send \"Authorization: Bearer TOKEN\" with the token that slotgate token prints"));
        }
    }
}
