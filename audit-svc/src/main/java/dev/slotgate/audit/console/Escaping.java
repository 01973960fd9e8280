package dev.slotgate.audit.console;

import dev.slotgate.schemas.Text;
import io.quarkus.qute.EngineBuilder;
import io.quarkus.qute.Expression;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ResultMapper;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Makes every value in every template plain, visible text. Escaping markup is not enough: a control character or a
 * change of writing direction could make one path look like another.
 */
@Singleton
final class Escaping {
    void register(@Observes EngineBuilder engine) {
        HtmlEscaper markup = new HtmlEscaper(List.of("text/html"));
        engine.addResultMapper(new ResultMapper() {
            @Override
            public int getPriority() {
                return Integer.MAX_VALUE;
            }

            @Override
            public String map(Object value, Expression expression) {
                return markup.map(Text.printable(value.toString()), expression);
            }
        });
    }
}
