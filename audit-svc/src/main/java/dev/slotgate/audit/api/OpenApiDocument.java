package dev.slotgate.audit.api;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.io.InputStream;
import java.util.Objects;

/** Describes the API. The document is a plain file, because annotation scanning cannot see JSON made from Avro. */
@Path("/q/openapi")
public final class OpenApiDocument {
    @GET
    @Produces("application/yaml")
    public InputStream read() {
        return Objects.requireNonNull(OpenApiDocument.class.getResourceAsStream("openapi.yaml"));
    }
}
