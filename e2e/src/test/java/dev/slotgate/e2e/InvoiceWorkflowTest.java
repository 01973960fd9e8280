package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A real two-step workflow, as a slot, from folders that the slot could not write to begin with. */
@NeedsRoot
@OnSharedInstance
class InvoiceWorkflowTest {
    private static final String EXTRACT = """
            import json, os, subprocess, sys
            text = subprocess.run(["pdftotext", sys.argv[1], "-"], check=True, capture_output=True, text=True).stdout
            with open(os.path.join(os.environ["STEP_OUTPUT_DIR"], "result.json"), "w") as out:
                json.dump({"text": text.strip()}, out)
            """;
    private static final String TOTAL = """
            import json, sys
            with open(sys.argv[1]) as extracted, open("total.txt", "w") as out:
                out.write(json.load(extracted)["text"].split("Total: ")[1])
            """;

    @Test
    void secondStepReadsWhatTheFirstExtractedAndNothingElse(Scenario scenario) {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/pdftotext")), "pdftotext is missing: install poppler-utils");
        Path inbox = scenario.folder("inbox");
        Path extracted = scenario.folder("extract");
        Path summed = scenario.folder("total");
        Path invoice = scenario.file("inbox/invoice.pdf", pdf("Invoice 1042 Total: 318.50 EUR"));
        Path json = extracted.resolve("result.json");

        Result first = scenario.launch("python3", "-c", EXTRACT, invoice)
                .user("alice")
                .read(inbox)
                .outputs(extracted, "result.json")
                .send();
        assertResult(first).succeeded().ranAs("slot08");
        assertThat(json).hasContent("{\"text\": \"Invoice 1042 Total: 318.50 EUR\"}");
        assertThat(Tree.entry(json)).isEqualTo(new Tree.Entry(Owner.SLOT08.inGroup(Owner.SHARED_GID), "0660"));

        Result second = scenario.launch("python3", "-c", TOTAL, json)
                .user("alice")
                .read(extracted)
                .outputs(summed, "total.txt")
                .send();
        assertResult(second).succeeded().ranAs("slot08");
        assertThat(second.getOutputs()).extracting(OutputFile::getText).containsExactly("318.50 EUR");

        Result ungranted =
                scenario.launch("cat", invoice).user("alice").read(extracted).send();
        assertResult(ungranted).failed(Code.EXIT_NONZERO).printed("").complained("Permission denied");
        assertThat(Tree.entry(inbox)).isEqualTo(new Tree.Entry(Owner.SHARED, "2750"));
    }

    /** A one-page PDF. It is all ASCII, so an offset in the text is an offset in the file. */
    private static String pdf(String line) {
        String page = "BT /F1 12 Tf 72 720 Td (" + line + ") Tj ET";
        List<String> objects = List.of(
                "<< /Type /Catalog /Pages 2 0 R >>",
                "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
                "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
                        + " /Resources << /Font << /F1 5 0 R >> >> >>",
                "<< /Length " + page.length() + " >>\nstream\n" + page + "\nendstream",
                "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>");
        StringBuilder body = new StringBuilder("%PDF-1.4\n");
        StringBuilder index = new StringBuilder("xref\n0 6\n0000000000 65535 f \n");
        for (int i = 0; i < objects.size(); i++) {
            index.append("%010d 00000 n \n".formatted(body.length()));
            body.append("%d 0 obj\n%s\nendobj\n".formatted(i + 1, objects.get(i)));
        }
        return "%s%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n".formatted(body, index, body.length());
    }
}
