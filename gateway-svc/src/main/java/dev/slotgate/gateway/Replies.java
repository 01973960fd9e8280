package dev.slotgate.gateway;

import dev.slotgate.service.Meters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;

/** Answers that are one JSON document. */
final class Replies {
    private Replies() {}

    static Future<Void> json(RoutingContext http, int status, String json) {
        Meters.gatewayAnswered(status);
        HttpServerResponse response = http.response();
        if (response.closed()) {
            return Future.succeededFuture();
        }
        if (status == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        } else if (status == 405) {
            response.putHeader("Allow", "POST");
        } else if (status == 429 || status == 503) {
            response.putHeader("Retry-After", "1");
        }
        return response.setStatusCode(status)
                .putHeader("Content-Type", "application/json")
                .end(json);
    }
}
