package dev.slotgate.audit.console;

import dev.slotgate.audit.access.SignIn;
import dev.slotgate.audit.api.Parameters;
import dev.slotgate.audit.feed.Feed;
import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.audit.store.DenialFilter;
import dev.slotgate.audit.store.Page;
import dev.slotgate.audit.store.Paging;
import dev.slotgate.audit.store.RequestFilter;
import dev.slotgate.audit.store.StoreException;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.hosts.Fleet;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Code;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The console's pages. They take the API's filters, and never wait for the store: a page renews itself instead. */
@Path("/")
public final class Console {
    private static final int ROWS = 50;
    private static final long RENEWAL_SECONDS = 10;
    private static final int BROKER_MILLIS = 5000;

    /**
     * What every page knows.
     *
     * @param version what {@link #changes} said before the page was made
     * @param behind the store cannot follow the topic at present
     */
    public record Frame(Address address, String version, boolean behind) {
        public List<Code> codes() {
            return List.of(Code.values());
        }

        public List<String> statuses() {
            return Parameters.STATUSES;
        }
    }

    @CheckedTemplate(basePath = "console")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance denials(Frame frame, Overview overview, Page<Denial> page);

        static native TemplateInstance requests(Frame frame, Page<Attempt> page);

        static native TemplateInstance request(Frame frame, Story story);

        static native TemplateInstance hosts(Frame frame, Fleet fleet);

        static native TemplateInstance problem(Frame frame, String title, String detail);
    }

    private final AuditStore store;
    private final Feed feed;
    private final Bus bus;

    Console(AuditStore store, Feed feed, Bus bus) {
        this.store = store;
        this.feed = feed;
        this.bus = bus.withDefaults(Map.of("default.api.timeout.ms", BROKER_MILLIS));
    }

    @GET
    public Response denials(UriInfo uri) {
        return page(uri, frame -> {
            Parameters parameters = new Parameters(frame.address().search());
            DenialFilter filter = parameters.denialFilter();
            Paging paging = parameters.newestFirst(ROWS);
            parameters.rejectOthers();
            Overview overview = Overview.of(store.sightings(filter, Overview.LIMIT + 1), filter, Instant.now());
            return orTidied(
                    frame,
                    overview.total() == 0,
                    Templates.denials(frame, overview, store.denialsByTime(filter, paging)));
        });
    }

    @GET
    @Path("requests")
    public Response requests(UriInfo uri) {
        return page(uri, frame -> {
            Parameters parameters = new Parameters(frame.address().search());
            RequestFilter filter = parameters.requestFilter();
            Paging paging = parameters.newestFirst(ROWS);
            parameters.rejectOthers();
            Page<Attempt> found = store.requests(filter, paging);
            return orTidied(frame, found.items().isEmpty(), Templates.requests(frame, found));
        });
    }

    /** The id is a parameter because a URL's path cannot hold every id, such as two dots. */
    @GET
    @Path("request")
    public Response request(UriInfo uri) {
        return page(uri, frame -> {
            Parameters parameters = new Parameters(frame.address().search());
            String id = parameters.required("id");
            boolean noise = parameters.noise();
            parameters.rejectOthers();
            return store.trace(id, noise)
                    .map(trace -> ok(Templates.request(frame, Story.of(trace))))
                    .orElseGet(() -> problem(
                            frame,
                            Response.Status.NOT_FOUND,
                            "No such request",
                            "The audit trail has nothing on \"" + id + "\". It will appear here if it arrives."));
        });
    }

    @GET
    @Path("hosts")
    public Response hosts(UriInfo uri) {
        return page(uri, frame -> ok(Templates.hosts(frame, Fleet.read(bus))));
    }

    /** Differs whenever a page might: with each audit event, and every few seconds for ages and heartbeats. */
    @GET
    @Path("changes")
    @Produces(MediaType.TEXT_PLAIN)
    public String changes() {
        return feed.position().hashCode() + "-" + feed.isFollowing() + "-"
                + Instant.now().getEpochSecond() / RENEWAL_SECONDS;
    }

    private Response page(UriInfo uri, Function<Frame, Response> content) {
        Frame frame = new Frame(Address.of(uri.getPath(), uri.getQueryParameters()), changes(), !feed.isFollowing());
        try {
            return content.apply(frame);
        } catch (Parameters.BadParameterException e) {
            return problem(frame, Response.Status.BAD_REQUEST, "That search cannot be read", e.getMessage());
        } catch (StoreException e) {
            return problem(frame, Response.Status.INTERNAL_SERVER_ERROR, "The store failed", e.getMessage());
        } catch (KafkaException e) {
            return problem(frame, Response.Status.SERVICE_UNAVAILABLE, "The broker cannot be read", e.getMessage());
        }
    }

    /** A label or a path may really end in a space, so the filters are first taken as they are. */
    private static Response orTidied(Frame frame, boolean foundNothing, TemplateInstance page) {
        Address tidied = frame.address().tidied();
        return foundNothing && !tidied.equals(frame.address())
                ? Response.status(Response.Status.SEE_OTHER)
                        .header("Location", tidied)
                        .build()
                : ok(page);
    }

    private static Response ok(TemplateInstance page) {
        return Response.ok(page.render(), SignIn.HTML).build();
    }

    private static Response problem(Frame frame, Response.Status status, String title, @Nullable String detail) {
        return Response.ok(
                        Templates.problem(frame, title, String.valueOf(detail)).render(), SignIn.HTML)
                .status(status)
                .build();
    }
}
