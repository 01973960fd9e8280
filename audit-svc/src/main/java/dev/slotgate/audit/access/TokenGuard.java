package dev.slotgate.audit.access;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * Demands the token before any route is chosen. It lists what is open and not what is closed, so neither a new route
 * nor another spelling of an old one can slip past.
 */
@Singleton
final class TokenGuard {
    private static final Pattern OPEN = Pattern.compile(
            "/q/(health(/(live|ready|started))?|metrics|openapi)/?|/sign-(in|out)|/assets/[a-z]+\\.(css|js|svg)");
    private static final Pattern OPEN_TO_A_PASS = Pattern.compile("/(requests?|hosts|changes)?");

    /** Pages show text from hostile steps. Were any of it ever taken for markup, it could still run and load nothing. */
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private static final String NO_TOKEN =
            "{\"error\":\"send \\\"Authorization: Bearer TOKEN\\\" with the token that slotgate token prints\"}";
    private static final int BEFORE_ROUTES = 1000;

    private final Provider<BearerToken> token;

    TokenGuard(Provider<BearerToken> token) {
        this.token = token;
    }

    void register(@Observes Filters filters) {
        filters.register(this::guard, BEFORE_ROUTES);
    }

    private void guard(RoutingContext call) {
        HttpServerRequest request = call.request();
        call.response()
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("Content-Security-Policy", CONTENT_POLICY)
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader("X-Content-Type-Options", "nosniff");
        boolean reads = request.method().equals(HttpMethod.GET);
        boolean page = reads && OPEN_TO_A_PASS.matcher(request.path()).matches();
        boolean forPeople = reads && !request.path().startsWith("/api");
        if (OPEN.matcher(request.path()).matches()
                || token.get().isPresentedBy(request.getHeader(HttpHeaders.AUTHORIZATION))
                || (page && hasPass(request))) {
            call.next();
        } else if (forPeople && hasPass(request)) {
            call.response()
                    .setStatusCode(404)
                    .putHeader(HttpHeaders.CONTENT_TYPE, SignIn.HTML)
                    .end(SignIn.noSuchPage());
        } else {
            call.response()
                    .setStatusCode(401)
                    .putHeader("WWW-Authenticate", "Bearer")
                    .putHeader(HttpHeaders.CONTENT_TYPE, forPeople ? SignIn.HTML : "application/json")
                    .end(forPeople ? SignIn.form(request.uri(), "") : NO_TOKEN);
        }
    }

    private boolean hasPass(HttpServerRequest request) {
        Cookie cookie = request.getCookie(token.get().passes().cookieName());
        return cookie != null && token.get().passes().admits(cookie.getValue(), Instant.now());
    }
}
