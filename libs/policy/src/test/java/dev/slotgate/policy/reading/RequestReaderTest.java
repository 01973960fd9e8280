package dev.slotgate.policy.reading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Requests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestReaderTest {
    private static final String JSON = """
            {"kind": "LAUNCH", "id": 1, "user": "007", "command": ["sleep", 5, "é"], "limits": {"processes": 9}}
            """;
    private static final String YAML = """
            # A comment.
            kind: Launch
            id: 1
            user: 007

            command: [sleep, 5, é]
            limits: {processes: 9}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void everySyntaxAndEncodingGivesTheSameRequest(String encoding) throws IOException {
        Request wanted = Request.newBuilder()
                .setKind("launch")
                .setId("1")
                .setUser("007")
                .setCommand(List.of("sleep", "5", "é"))
                .setLimits(new dev.slotgate.events.Limits(9L, null, null, null, null, null))
                .build();
        Map<String, String> files =
                Map.of("a.json", JSON, "b.JSON", "[" + JSON + "]", "c.jsonl", "\n" + JSON, "d.YML", YAML, "e", YAML);
        for (var file : files.entrySet()) {
            for (String text :
                    List.of(file.getValue(), (char) 0xFEFF + file.getValue().replace("\n", "\r\n"))) {
                assertThat(read(file.getKey(), text.getBytes(Charset.forName(encoding))))
                        .as(file.getKey())
                        .singleElement()
                        .extracting(entry -> Requests.fingerprint(sendable(entry)))
                        .isEqualTo(Requests.fingerprint(wanted));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "blokced": []              | unknown field "blokced" (the nearest is "blocked")
            "timeout": 1               | the nearest is "timeoutSeconds"
            "limits": {"procs": 1}     | unknown field "limits.procs" (the nearest is "processes")
            "read": [], "read": []     | the field "read" is repeated
            "env": {"A": "", "A": ""}  | the field "env.A" is repeated
            "command": "ls"            | "command" must be a list, not text
            "read": [null]             | "read[0]" must be text, not null
            "timeoutSeconds": 1.5      | "timeoutSeconds" must be a whole number
            "failOnDenial": "maybe"    | "failOnDenial" must be true or false
            "cwd": "\\ud800"           | "cwd" is not valid Unicode
            "read": [                  | not valid JSON
            """)
    void badLineIsRefusedByIdAndTheNextIsRead(String fields, String problem) throws IOException {
        List<Entry> entries = read("requests", "{\"kind\": \"launch\", \"id\": \"bad\", " + fields + "}\n" + JSON);

        assertThat(entries).hasSize(2);
        Result result = refused(entries.get(0));
        assertThat(result.getId()).isEqualTo("bad");
        assertThat(result.getMessage()).startsWith("line 1: ").contains(problem);
        assertThat(sendable(entries.get(1)).getId()).isEqualTo("1");
    }

    @Test
    void bytesThatAreNotUtf8AreRefusedAndNotReplaced() throws IOException {
        assertThat(refused(read("a.jsonl", JSON.getBytes(ISO_8859_1)).get(0)).getMessage())
                .contains("\"command[2]\" is not valid Unicode");
    }

    @Test
    void mergeKeysShareFieldsAndEachRequestGetsAnId() throws IOException {
        List<Entry> entries = read("a.yaml", "- &a {kind: prepare, user: no, write: [x]}\n- {<<: *a, write: [y]}\n");

        assertThat(sendable(entries.get(1)).getUser()).isEqualTo("no");
        assertThat(sendable(entries.get(1)).getWrite()).containsExactly("y");
        assertThat(entries).extracting(entry -> sendable(entry).getId()).doesNotHaveDuplicates();
    }

    @Test
    void bombsGetOneRefusal() throws IOException {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 16; i++) {
            laughs.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
        }
        for (String bomb : List.of(laughs.toString(), "&a [*a]", "[".repeat(100_000))) {
            for (String name : List.of("a.yaml", "a.json")) {
                assertThat(read(name, bomb)).singleElement().satisfies(RequestReaderTest::refused);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"! grep -q ERROR log", "!true", "!!str 5", "&x run", "! [a]"})
    void wordThatYamlWouldDropIsRefusedByItsLine(String item) throws IOException {
        List<Entry> entries = read("a.yaml", "kind: launch\ncommand:\n  - sh\n  - " + item + "\n");

        assertThat(refused(entries.get(0)).getMessage()).startsWith("line 4: ").contains("quotes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[\nA,\nA\n]\nA",
                "[A,\r\nA]\r\nA",
                "A\n[\n{\"kind\": \"launch\", \"read\": [\n  \"x\"\n  ]\n},\nA\n]"
            })
    void arrayThatSpansLinesGivesAllItsRequests(String layout) throws IOException {
        assertThat(read("a.jsonl", layout.replace("A", JSON.strip())))
                .hasSize(3)
                .allSatisfy(RequestReaderTest::sendable);
    }

    @Test
    void arrayThatIsCutShortGivesNone() throws IOException {
        assertThat(read("a.jsonl", "[\n" + JSON.strip() + ",\n" + JSON))
                .singleElement()
                .satisfies(RequestReaderTest::refused);
    }

    @Test
    void valuesAreTakenAsPeopleTypeThem() throws IOException {
        Request request = sendable(read("a.yaml", """
                kind: " launch "
                timeoutSeconds: "1200"
                failOnDenial: "true"
                env:
                  EMPTY:
                """).get(0));

        assertThat(request)
                .extracting(Request::getKind, Request::getTimeoutSeconds, Request::getFailOnDenial, Request::getEnv)
                .containsExactly("launch", 1200L, true, Map.of("EMPTY", ""));
    }

    @Test
    void noBreakSpaceIsBlamedOnItsOwnLine() throws IOException {
        List<Entry> entries = read("a.yaml", "kind: launch\nuser:\u00A0alice\ncommand: [id]\n");

        assertThat(refused(entries.get(0)).getMessage()).startsWith("line 2: ").contains("no-break space");
    }

    private static Request sendable(Entry entry) {
        assertThat(entry).isInstanceOf(Entry.Sendable.class);
        return ((Entry.Sendable) entry).request();
    }

    private static Result refused(Entry entry) {
        assertThat(entry).isInstanceOf(Entry.Refused.class);
        Result result = ((Entry.Refused) entry).result();
        assertThat(result.getStatus()).isEqualTo(Status.REFUSED);
        assertThat(result.getCode()).isEqualTo("INVALID_REQUEST");
        return result;
    }

    private static List<Entry> read(String name, String text) throws IOException {
        return read(name, text.getBytes(UTF_8));
    }

    private static List<Entry> read(String name, byte[] bytes) throws IOException {
        List<Entry> entries = new ArrayList<>();
        new RequestReader(entries::add).read(name, new ByteArrayInputStream(bytes));
        return entries;
    }
}
