package dev.slotgate.audit.api;

import dev.slotgate.audit.feed.Feed;
import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.audit.store.DenialFilter;
import dev.slotgate.audit.store.Page;
import dev.slotgate.audit.store.Paging;
import dev.slotgate.audit.store.RequestFilter;
import dev.slotgate.audit.store.StoreException;
import dev.slotgate.schemas.EventJson;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Each search first lets the store catch up with the topic, and a header of the answer says whether it did. */
@Path("/api")
public final class AuditApi {
    private static final String CURRENT_HEADER = "Slotgate-Current";

    private final AuditStore store;
    private final Feed feed;

    AuditApi(AuditStore store, Feed feed) {
        this.store = store;
        this.feed = feed;
    }

    @GET
    @Path("/denials")
    public Response denials(UriInfo uri) {
        Parameters parameters = new Parameters(uri.getQueryParameters());
        DenialFilter filter = parameters.denialFilter();
        Paging paging = parameters.paging();
        return search(parameters, () -> ok(Answers.denials(store.denials(filter, paging))));
    }

    @GET
    @Path("/requests")
    public Response requests(UriInfo uri) {
        return attempts(uri, Answers::requests);
    }

    @GET
    @Path("/decisions")
    public Response decisions(UriInfo uri) {
        return attempts(uri, Answers::decisions);
    }

    @GET
    @Path("/requests/{id}")
    public Response request(@PathParam("id") String id, UriInfo uri) {
        return trace(id, new Parameters(uri.getQueryParameters()));
    }

    /** The same as {@link #request}, and also for the ids that a URL's path cannot hold, such as two dots. */
    @GET
    @Path("/trace")
    public Response trace(UriInfo uri) {
        Parameters parameters = new Parameters(uri.getQueryParameters());
        return trace(parameters.required("request"), parameters);
    }

    @POST
    @Path("/rebuild")
    public CompletionStage<Response> rebuild() {
        return feed.rebuild().handle((damaged, failure) -> {
            if (failure == null) {
                return damaged.map(AuditApi::damaged)
                        .orElseGet(Response::noContent)
                        .build();
            }
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            return error(Response.Status.SERVICE_UNAVAILABLE, "the rebuild did not finish: " + cause)
                    .build();
        });
    }

    private static Response.ResponseBuilder damaged(java.nio.file.Path old) {
        String warning =
                "a part of the old store could not be read, so rows that the topic no longer has may be missing;"
                        + " it is kept as " + old;
        return Response.ok(EventJson.of(Map.of("warning", warning)), "application/json");
    }

    @ServerExceptionMapper
    public Response badParameter(Parameters.BadParameterException e) {
        return error(Response.Status.BAD_REQUEST, String.valueOf(e.getMessage()))
                .build();
    }

    @ServerExceptionMapper
    public Response storeFault(StoreException e) {
        return error(Response.Status.INTERNAL_SERVER_ERROR, String.valueOf(e.getMessage()))
                .build();
    }

    private Response attempts(UriInfo uri, Function<Page<Attempt>, String> answer) {
        Parameters parameters = new Parameters(uri.getQueryParameters());
        RequestFilter filter = parameters.requestFilter();
        Paging paging = parameters.paging();
        return search(parameters, () -> ok(answer.apply(store.requests(filter, paging))));
    }

    private Response trace(String id, Parameters parameters) {
        boolean noise = parameters.noise();
        return search(
                parameters,
                () -> store.trace(id, noise)
                        .map(trace -> ok(Answers.trace(trace)))
                        .orElseGet(() ->
                                error(Response.Status.NOT_FOUND, "the audit trail has no request \"" + id + "\"")));
    }

    private Response search(Parameters parameters, Supplier<Response.ResponseBuilder> answer) {
        parameters.rejectOthers();
        boolean current = feed.catchUp();
        return answer.get().header(CURRENT_HEADER, current).build();
    }

    private static Response.ResponseBuilder ok(String json) {
        return Response.ok(json, MediaType.APPLICATION_JSON_TYPE);
    }

    private static Response.ResponseBuilder error(Response.Status status, String message) {
        return ok(Answers.error(message)).status(status);
    }
}
