package dev.slotgate.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    @ParameterizedTest
    @CsvSource({
        "/a/*.env, /a/.env, true",
        "/a/*.env, /a/b/c.env, false",
        "/a/*.env, /a/b.envy, false",
        "/a/x*x, /a/x, false",
        "/a/*b*b*, /a/abab, true",
        "/a/[b]?*, /a/[b]?, true",
        "/a/?*, /a/b, false",
        "/a/**, /a, true",
        "/a/**/k, /a/k, true",
        "/a/**/**/k, /a/b/k/c/k, true",
        "/a/b**/k, /a/b/c/k, false",
        "/a/**/k, /b/k, false"
    })
    void matches(String pattern, String path, boolean expected) {
        assertThat(PathPattern.of(AbsolutePath.ROOT, AbsolutePath.of(pattern)).matches(AbsolutePath.of(path)))
                .isEqualTo(expected);
    }

    @Test
    void starInTheRootIsAnOrdinaryCharacter() {
        assertThat(PathPattern.of(AbsolutePath.of("/a*"), AbsolutePath.of("/a*/b"))
                        .isPlain())
                .isTrue();
    }
}
