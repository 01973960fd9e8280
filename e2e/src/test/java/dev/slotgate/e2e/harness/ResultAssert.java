package dev.slotgate.e2e.harness;

import dev.slotgate.events.Notice;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Text;
import java.util.Arrays;
import org.assertj.core.api.AbstractObjectAssert;
import org.assertj.core.api.Assertions;

/** Assertions on a result, each of which shows the result when it fails. */
public final class ResultAssert extends AbstractObjectAssert<ResultAssert, Result> {
    private static final int SHOWN_CHARS = 4000;

    private ResultAssert(Result result) {
        super(result, ResultAssert.class);
    }

    public static ResultAssert assertResult(Result result) {
        return new ResultAssert(result).as("%s", Text.shorten(EventJson.of(result), SHOWN_CHARS));
    }

    public ResultAssert succeeded() {
        return returns(Status.SUCCEEDED, Result::getStatus);
    }

    public ResultAssert failed(Code code) {
        return returns(Status.FAILED, Result::getStatus).returns(code.name(), Result::getCode);
    }

    public ResultAssert refused(Code code) {
        return returns(Status.REFUSED, Result::getStatus)
                .returns(code.name(), Result::getCode)
                .exited(126)
                .printed("");
    }

    public ResultAssert exited(int code) {
        return returns(code, Result::getExitCode);
    }

    public ResultAssert ranAs(String account) {
        return returns(account, Result::getAccount);
    }

    public ResultAssert printed(String stdout) {
        return returns(stdout, Result::getStdout);
    }

    public ResultAssert says(Object... parts) {
        Assertions.assertThat(actual.getMessage()).as(info.description()).contains(Command.strings(parts));
        return this;
    }

    public ResultAssert complained(String part) {
        Assertions.assertThat(actual.getStderr()).as(info.description()).contains(part);
        return this;
    }

    /** These notices and no others. */
    public ResultAssert noticed(NoticeCode... codes) {
        Assertions.assertThat(actual.getNotices())
                .as(info.description())
                .extracting(Notice::getCode)
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(codes).map(NoticeCode::name).toList());
        return this;
    }
}
