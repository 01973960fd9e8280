package dev.slotgate.e2e.corpus;

/**
 * Real work. {@code input} is a script that lays out a folder, which the step may read as {@code $IN}. The step runs
 * {@code command} in an output folder of its own, and must print "ok" last. {@code $TOOLS} is a host root.
 */
public enum Workload {
    GCC("""
            echo '#define WORD "ok"' > word.h; echo '#include "word.h"' > all.h
            printf '#include <stdio.h>\\n#include "all.h"\\nint main(void) { puts(WORD); }' > main.c
            """, "gcc $IN/main.c && ./a.out"),
    MAKE("""
            echo 'int puts(const char *); int main(void) { puts("ok"); }' > main.c; echo 'main: main.o' > Makefile
            """, "make -s -f $IN/Makefile VPATH=$IN && ./main"),
    CMAKE("""
            echo 'int puts(const char *); int main(void) { puts("ok"); }' > main.c
            printf 'cmake_minimum_required(VERSION 3.13)\\nproject(p C)\\nadd_executable(main main.c)' > CMakeLists.txt
            """, "cmake -S $IN -B . && cmake --build . && ./main"),
    JAVAC("""
            echo 'class Main { public static void main(String[] a) { System.out.println(Word.OK); } }' > Main.java
            echo 'class Word { static String OK = "ok"; }' > Word.java
            """, "javac -d . -sourcepath $IN $IN/Main.java && java Main"),
    CARGO(
            """
            mkdir src; printf '[package]\\nname="p"\\nversion="1.0.0"\\nedition="2021"\\n[workspace]' > Cargo.toml
            echo 'fn main() { println!("ok"); }' > src/main.rs; printf 'version = 3\\n[[package]]\\nname="p"\\nversion="1.0.0"' > Cargo.lock
            """,
            "PATH=$TOOLS/rust/bin:$PATH cargo run -q --locked --offline --manifest-path $IN/Cargo.toml --target-dir ."),
    UNITTEST("""
            echo 'WORD = "ok"' > word.py
            printf 'import unittest, word\\nclass T(unittest.TestCase):\\n def test(self): print(word.WORD)' > test_word.py
            """, "/usr/bin/python3 -m unittest discover -s $IN"),
    PIP(
            """
            mkdir w-1.dist-info; echo 'print("ok")' > w.py; touch w-1.dist-info/RECORD
            printf 'Metadata-Version: 2.1\\nName: w\\nVersion: 1\\n' > w-1.dist-info/METADATA
            printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > w-1.dist-info/WHEEL
            /usr/bin/python3 -m zipfile -c w-1-py3-none-any.whl w.py w-1.dist-info
            """,
            "/usr/bin/python3 -m pip install -q --no-index --find-links $IN --target lib w && /usr/bin/python3 lib/w.py"),
    NPM("""
            mkdir package; echo '{"name": "w", "version": "1.0.0"}' > package/package.json
            echo 'console.log("ok")' > package/index.js; tar czf w.tgz package
            """, """
            echo '{"scripts": {"test": "node node_modules/w"}}' > package.json
            npm install --no-audit $IN/w.tgz && npm test
            """),
    NODE_TEST("""
            echo 'module.exports = "ok"' > word.js
            echo 'require("node:test")("word", () => require("assert").equal(require("./word"), "ok"))' > word.test.js
            """, "node --test $IN/word.test.js && echo ok"),
    ESBUILD("""
            echo 'export const word: string = "ok"' > word.ts; echo 'import {word} from "./word"; console.log(word)' > main.ts
            """, "$TOOLS/node_modules/.bin/esbuild $IN/main.ts --bundle --outfile=out.js && node out.js"),
    BUN("""
            echo 'export const word: string = "ok"' > word.ts; echo 'import {word} from "./word"; console.log(word)' > main.ts
            """, "$TOOLS/node_modules/.bin/bun run $IN/main.ts"),
    GIT_STATUS(Workload.REPOSITORY, "git -C $IN status -s && git -C $IN diff && git -C $IN log --format=%s"),
    GIT_CLONE(Workload.REPOSITORY, "git clone -q $IN clone && cat clone/f"),
    COPY(
            "mkdir d; echo ok > d/f; ln -s d/f link",
            "cp -a $IN/. . && tar cf /tmp/a.tar -C $IN . && tar xf /tmp/a.tar && cat link"),
    SQLITE("sqlite3 words.db \"create table w as select 'ok'\"", "sqlite3 $IN/words.db 'select * from w'"),
    PERL("echo 'print \"ok\\n\"; 1' > Word.pm", "perl -I $IN -e 'use Word'"),
    CHROMIUM("""
            echo '<p id=p></p><script src=word.js></script>' > page.html; echo 'p.textContent = "o" + "k"' > word.js
            """, """
            chromium --headless --no-sandbox --disable-gpu --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom file://$IN/page.html |
                grep -o '>ok<' | tr -d '<>' | grep ok
            """),
    CODEX("echo ok > task", """
            export CODEX_HOME=/tmp/codex; mkdir $CODEX_HOME
            node $TOOLS/responses-api.js "cat $IN/task" $CODEX_HOME/config.toml \\
                $TOOLS/node_modules/.bin/codex exec --skip-git-repo-check --sandbox danger-full-access 'Read the task' | grep -x ok
            """);

    private static final String REPOSITORY = """
            git init -q; echo ok > f; git add f; git -c user.name=a -c user.email=a@b commit -qm ok; touch -d yesterday f
            """;

    final String input;
    final String command;

    Workload(String input, String command) {
        this.input = input;
        this.command = command;
    }
}
