package dev.slotgate.policy.file;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.policy.Spelling;
import dev.slotgate.schemas.Text;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** A YAML mapping whose repeated, unknown and missing keys are reported. A key with no value counts as absent. */
public final class Mapping {
    private static final int MAX_KEY_SHOWN = 64;

    private final PolicyValue whole;
    private final Problems problems;
    private final Map<String, PolicyValue> entries = new LinkedHashMap<>();
    private final Set<String> misspelt = new HashSet<>();

    Mapping(PolicyValue whole, MappingNode node, Problems problems) {
        this.whole = whole;
        this.problems = problems;
        node.getValue().forEach(this::add);
    }

    public Optional<PolicyValue> optional(String key) {
        return Optional.ofNullable(entries.get(key)).filter(value -> !value.isNull());
    }

    public Optional<PolicyValue> required(String key) {
        PolicyValue value = entries.get(key);
        if (value == null && !misspelt.contains(key)) {
            whole.report("lacks the key " + key);
        }
        return Optional.ofNullable(value);
    }

    public Map<String, PolicyValue> entries() {
        return Collections.unmodifiableMap(entries);
    }

    Mapping restrictTo(List<String> valid) {
        entries.forEach((key, value) -> {
            if (!valid.contains(key)) {
                String nearest = Spelling.nearest(key, valid);
                misspelt.add(nearest);
                problems.add(value.line(), "unknown key " + quote(key) + "; the nearest valid key is " + nearest);
            }
        });
        return this;
    }

    private void add(NodeTuple entry) {
        int line = PolicyValue.lineOf(entry.getKeyNode());
        if (!(entry.getKeyNode() instanceof ScalarNode scalar)) {
            problems.add(line, "a key must be a name, not a list or a mapping");
            return;
        }
        String key = scalar.getValue();
        String shown = Text.printable(Text.shorten(key, MAX_KEY_SHOWN));
        PolicyValue first = entries.putIfAbsent(key, whole.child(shown, line, entry.getValueNode()));
        if (first != null) {
            problems.add(line, "repeated key " + quote(key) + ", first set on line " + first.line());
        }
    }
}
