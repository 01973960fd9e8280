package dev.slotgate.policy.reading;

import dev.slotgate.policy.PolicyProblem;
import dev.slotgate.policy.YamlPitfalls;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads YAML documents as plain data. Aliases and merge keys are expanded, within a budget. */
final class YamlSyntax {
    private static final int ALIAS_ALLOWANCE = 1_000_000;

    /** Counts values and their characters. A text without aliases spends less than twice its length. */
    private long budget;

    private YamlSyntax(long budget) {
        this.budget = budget;
    }

    static List<RequestValue> parse(String text) throws SyntaxException {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(RequestValue.MAX_DEPTH);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setCodePointLimit(Integer.MAX_VALUE);
        YamlSyntax syntax = new YamlSyntax(2L * text.length() + ALIAS_ALLOWANCE);
        List<RequestValue> documents = new ArrayList<>();
        try {
            for (Node document : new Yaml(options).composeAll(new StringReader(text))) {
                if (!document.getTag().equals(Tag.NULL)) {
                    documents.add(syntax.value(document, 0));
                }
            }
            requireNone(YamlPitfalls.droppedWord(text, options));
            return documents;
        } catch (MarkedYAMLException e) {
            requireNone(YamlPitfalls.noBreakSpace(text));
            int line = e.getProblemMark().getLine() + 1;
            throw new SyntaxException("line " + line + ": not valid YAML: " + e.getProblem(), null, e);
        } catch (YAMLException e) {
            throw new SyntaxException("not valid YAML: " + e.getMessage(), null, e);
        }
    }

    private static void requireNone(Optional<PolicyProblem> pitfall) throws SyntaxException {
        if (pitfall.isPresent()) {
            throw new SyntaxException(
                    "line " + pitfall.get().line() + ": " + pitfall.get().message(), null, null);
        }
    }

    private RequestValue value(Node node, int depth) {
        budget -= node instanceof ScalarNode scalar ? 1 + scalar.getValue().length() : 1;
        if (depth > RequestValue.MAX_DEPTH || budget < 0) {
            throw new YAMLException("the aliases at line " + line(node) + " expand too far");
        }
        if (node instanceof MappingNode mapping) {
            return mapping(mapping, depth);
        }
        if (node instanceof SequenceNode sequence) {
            return new RequestValue.Sequence(sequence.getValue().stream()
                    .map(item -> value(item, depth + 1))
                    .toList());
        }
        ScalarNode scalar = (ScalarNode) node;
        return new RequestValue.Scalar(
                node.getTag().equals(Tag.NULL) ? RequestValue.Type.NULL : RequestValue.Type.TEXT, scalar.getValue());
    }

    private RequestValue mapping(MappingNode node, int depth) {
        List<RequestValue.Field> fields = new ArrayList<>();
        List<RequestValue> merged = new ArrayList<>();
        for (NodeTuple tuple : node.getValue()) {
            Node key = tuple.getKeyNode();
            RequestValue value = value(tuple.getValueNode(), depth + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                merged.addAll(value instanceof RequestValue.Sequence several ? several.items() : List.of(value));
            } else if (value(key, depth + 1) instanceof RequestValue.Scalar name) {
                fields.add(new RequestValue.Field(name.text(), line(key), value));
            } else {
                throw new YAMLException("the key at line " + line(key) + " is not a name");
            }
        }
        Set<String> taken =
                new HashSet<>(fields.stream().map(RequestValue.Field::name).toList());
        for (RequestValue source : merged) {
            if (!(source instanceof RequestValue.Mapping defaults)) {
                throw new YAMLException("the << in the mapping at line " + line(node) + " needs a mapping");
            }
            defaults.fields().stream().filter(field -> taken.add(field.name())).forEach(fields::add);
        }
        return new RequestValue.Mapping(fields);
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
