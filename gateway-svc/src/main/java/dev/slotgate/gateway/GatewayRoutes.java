package dev.slotgate.gateway;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** All that is under {@code /v1}. It comes before any other filter, since under {@code up} the console's guard shares the port. */
@Singleton
final class GatewayRoutes {
    private static final String PREFIX = "/v1/";
    private static final int BEFORE_OTHER_FILTERS = 2000;
    private static final Duration BODY_TIME = Duration.ofSeconds(30);

    private final Provider<Gateway> gateway;

    GatewayRoutes(Provider<Gateway> gateway) {
        this.gateway = gateway;
    }

    void register(@Observes Filters filters) {
        filters.register(underPrefix(http -> gateway.get().awaitNewToken(http)), BEFORE_OTHER_FILTERS + 1);
        filters.register(underPrefix(this::route), BEFORE_OTHER_FILTERS);
    }

    private static Handler<RoutingContext> underPrefix(Handler<RoutingContext> filter) {
        return http -> {
            if (String.valueOf(http.request().path()).startsWith(PREFIX)) {
                filter.handle(http);
            } else {
                http.next();
            }
        };
    }

    /** The plain port stays open, for health checks and metrics. */
    void requireTls(@Observes @Priority(1) StartupEvent startup, Config config) throws UnknownHostException {
        String host = config.getValue("quarkus.http.host", String.class);
        boolean hasCertificate = Stream.of("files", "key-store-file")
                .anyMatch(setting -> config.getOptionalValue("quarkus.http.ssl.certificate." + setting, String.class)
                        .isPresent());
        if (!hasCertificate && !Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress)) {
            throw new IllegalStateException(
                    "tokens would reach " + host + " in the clear: set QUARKUS_HTTP_SSL_CERTIFICATE_FILES and"
                            + " QUARKUS_HTTP_SSL_CERTIFICATE_KEY_FILES, or set QUARKUS_HTTP_HOST to 127.0.0.1");
        }
    }

    private void route(RoutingContext http) {
        HttpServerRequest request = http.request();
        http.response().putHeader("Cache-Control", "no-store").putHeader("X-Content-Type-Options", "nosniff");
        // A body that has been refused is still read, or its sender would see a reset and not the answer.
        long deadline = http.vertx()
                .setTimer(BODY_TIME.toMillis(), late -> request.connection().close());
        request.end().onComplete(ended -> http.vertx().cancelTimer(deadline));
        try {
            serve(http, request.path().substring(PREFIX.length()));
        } catch (HttpError e) {
            Replies.json(http, e.status(), e.json(null));
        }
        request.resume();
    }

    private void serve(RoutingContext http, String route) throws HttpError {
        HttpServerRequest request = http.request();
        if (route.equals("openapi.json") && request.method().equals(HttpMethod.GET)) {
            Replies.json(http, 200, ApiDescription.json());
        } else if (!route.equals("requests")) {
            throw new HttpError(404, "NOT_FOUND", "the routes are POST /v1/requests and GET /v1/openapi.json");
        } else if (!request.method().equals(HttpMethod.POST)) {
            throw new HttpError(
                    405, "METHOD_NOT_ALLOWED", "post a request here; to get its result again, post it again");
        } else if (!request.isSSL() && !isLoopback(request.localAddress().hostAddress())) {
            throw new HttpError(
                    403, "TLS_REQUIRED", "beyond loopback, the gateway takes requests only on its TLS port");
        } else {
            gateway.get().post(http);
        }
    }

    private static boolean isLoopback(String address) {
        return address.startsWith("127.") || address.equals("0:0:0:0:0:0:0:1");
    }
}
