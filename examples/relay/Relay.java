import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.UndecodableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A browser relay at its smallest: it prints a line for each published screenshot, until Ctrl-C. From the checkout:
 *
 * <pre>java -cp 'cli/target/lib/*' examples/relay/Relay.java [GROUP]</pre>
 */
public final class Relay implements ArtifactSubscription.Listener {

    public static void main(String[] args) throws IOException {
        Path settings = SlotgateHome.locate().clientProperties();
        if (!Files.isReadable(settings)) {
            System.err.println("relay: cannot read " + settings + ": run ./slotgate up, or set SLOTGATE_HOME");
            System.exit(1);
        }
        String group = args.length > 0 ? args[0] : "example-relay";
        ArtifactSubscription subscription = ArtifactSubscription.open(Bus.load(settings), group, new Relay());
        Runtime.getRuntime().addShutdownHook(new Thread(subscription::close));
        subscription.join();
    }

    /** A real relay would hand the image to whoever asked for it here, and throw if it could not. */
    @Override
    public void published(ArtifactEvent event) {
        Artifact image = event.getArtifact();
        System.out.println(Text.printable("%s  %s/%s  %s %dx%d  %s"
                .formatted(
                        event.getRequestId(),
                        event.getUser(),
                        event.getConnection(),
                        image.getFormat(),
                        image.getWidth(),
                        image.getHeight(),
                        image.getPath())));
    }

    @Override
    public void unreadable(int partition, long offset, UndecodableException why) {
        System.err.println(Text.printable("relay: passed over offset " + offset + ": " + why.getMessage()));
    }
}
